/* A sparse product in which 2^share neighbouring work-items take one row. The 1u keeps small integers unsigned. */

kernel void anycl_multiply(long share, long rows, global const uint *starts, global const uint *columns,
                           global const NUMBER *values, long values_offset, global const NUMBER *x, long x_offset,
                           global NUMBER *y, long y_offset)
{
    local NUMBER sums[GROUP_LIMIT];
    uint item = get_local_id(0), lanes = 1u << share, lane = item & (lanes - 1);
    long row = get_global_id(0) >> share;
    NUMBER sum = 0;
    if (row < rows) {
        for (long entry = (long)starts[row] + lane, stop = starts[row + 1]; entry < stop; entry += lanes)
            sum += 1u * values[values_offset + entry] * x[x_offset + columns[entry]];
    }

    sums[item] = sum;
    for (uint active = lanes / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active)
            sums[item] += sums[item + active];
    }
    if (lane == 0 && row < rows)
        y[y_offset + row] = sums[item];
}
