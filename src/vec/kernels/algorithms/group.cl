/* What the GPU algorithms share. */

/* The sum of the earlier work-items' values, and in *total the sum of all. Every work-item must call it. */
static inline NUMBER sum_before(NUMBER value, local NUMBER *sums, NUMBER *total)
{
    uint item = get_local_id(0), size = get_local_size(0);
    sums[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < size; distance *= 2) {
        if (item >= distance)
            value += sums[item - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    NUMBER before = item > 0 ? sums[item - 1] : 0;
    *total = sums[size - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}
