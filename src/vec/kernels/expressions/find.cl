/* The least rank that anycl_element gives in each group's chunk, and the first index that has it. The chunk is read
 * as in a reduction. */

kernel void anycl_reduce(global long *totals, long chunk, long tile, PARAMETERS)
{
    const long count = extents.count;
    local long ranks[GROUP_LIMIT], indices[GROUP_LIMIT];
    long item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    anycl_ranks least = {INT_MAX, LONG_MAX};
    uint row_number = 0, least_row = 0;

    for (long first = begin; first < end; first += tile) {
        long stop = min(first + tile, end);
        for (long row = first; row < stop; row += size, row_number++) {
            if (row + item < stop) {
                anycl_ranks rank = ELEMENT(row + item);
                least_row = rank.narrow < least.narrow || rank.wide < least.wide ? row_number : least_row;
                least.narrow = min(rank.narrow, least.narrow);
                least.wide = min(rank.wide, least.wide);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    ranks[item] = least.narrow < INT_MAX ? least.narrow : least.wide;
    indices[item] = begin + least_row * size + item;
    for (long active = size / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active) {
            long rank = ranks[item + active], index = indices[item + active];
            if (rank < ranks[item] || (rank == ranks[item] && index < indices[item])) {
                ranks[item] = rank;
                indices[item] = index;
            }
        }
    }
    if (item == 0) {
        totals[2 * get_group_id(0)] = ranks[0];
        totals[2 * get_group_id(0) + 1] = indices[0];
    }
}
