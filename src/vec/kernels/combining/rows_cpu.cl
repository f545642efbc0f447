/* Reduces each row. A work-item takes a piece of each of `share` rows. Unless the values must be met in order, it keeps
 * a total for each lane of a vector. */

#define LANES 16
#define VALUE(column, fits) TOTAL_OF(ELEMENT_AT(row * length + (column), row, column, fits), column)

CHUNK_KERNEL void anycl_reduce(TARGET, long length, long piece, long parts, long share, PARAMETERS)
{
    const long count = extents.count;
    long part = OWN_CHUNK % parts, first = OWN_CHUNK / parts * share;
    long begin = part * piece, end = min(begin + piece, length);
    for (long row = first; row < min(first + share, outputs); row++) {
        TOTAL total = IDENTITY;
        long column = begin;
#ifndef IN_ORDER
        if (end - begin >= LANES && COLUMNS_FIT) {
            TOTAL lanes[LANES];
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] = IDENTITY;
            for (; column + LANES <= end; column += LANES) {
                for (int lane = 0; lane < LANES; lane++)
                    lanes[lane] = COMBINE(lanes[lane], VALUE(column + lane, true));
            }
#pragma unroll
            for (int active = LANES / 2; active > 0; active /= 2) {
#pragma unroll
                for (int lane = 0; lane < active; lane++)
                    lanes[lane] = COMBINE(lanes[lane], lanes[lane + active]);
            }
            total = lanes[0];
        }
#endif
        for (; column < end; column++)
            total = COMBINE(total, VALUE(column, false));
        DELIVER(total, row, part, parts);
    }
}
