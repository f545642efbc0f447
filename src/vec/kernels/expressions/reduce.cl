/* The sum, minimum or maximum of anycl_element over each group's chunk; the host combines the groups' totals.
 * A group reads its chunk in rows of neighbouring elements. The barrier after each tile of rows keeps a CPU, which
 * runs the work-items in turn, from making several passes over the chunk. On a GPU the tile is the whole chunk. */

#if defined(MINIMUM)
#define COMBINE(total, value) ((value) < (total) ? (value) : (total))
#elif defined(MAXIMUM)
#define COMBINE(total, value) ((value) > (total) ? (value) : (total))
#else
#define COMBINE(total, value) ((total) + (value))
#endif

kernel void anycl_reduce(global TOTAL *totals, long chunk, long tile, PARAMETERS)
{
    const long count = extents.count;
    local TOTAL shared[GROUP_LIMIT];
    long item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    TOTAL total = IDENTITY;

    for (long first = begin; first < end; first += tile) {
        long stop = min(first + tile, end);
        for (long row = first; row < stop; row += size) {
            if (row + item < stop) {
                TOTAL value = ELEMENT(row + item);
                total = COMBINE(total, value);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    shared[item] = total;
    for (long active = size / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            shared[item] = COMBINE(shared[item], shared[item + active]);
    }
    if (item == 0)
        totals[get_group_id(0)] = shared[0];
}
