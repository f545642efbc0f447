/* A sparse product in which each work-item takes `share` whole rows. The 1u keeps small integers unsigned. */

CHUNK_KERNEL void anycl_multiply(long share, long rows, global const uint *starts, global const uint *columns,
                                 global const NUMBER *values, long values_offset, global const NUMBER *x, long x_offset,
                                 global NUMBER *y, long y_offset)
{
    long begin = OWN_CHUNK * share, end = min(begin + share, rows);
    for (long row = begin; row < end; row++) {
        NUMBER sum = 0;
        for (long entry = starts[row], stop = starts[row + 1]; entry < stop; entry++)
            sum += 1u * values[values_offset + entry] * x[x_offset + columns[entry]];
        y[y_offset + row] = sum;
    }
}
