/* A scan with any operator, in two passes with a group for each chunk. Each work-item has a run of each tile. */

/* The join of the earlier work-items' stretches, and in *all that of all. Every work-item must call it. */
static inline stretch join_before(stretch own, stretch none, local stretch *shared, stretch *all)
{
    uint item = get_local_id(0), size = get_local_size(0);
    shared[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < size; distance *= 2) {
        if (item >= distance)
            own = join(shared[item - distance], own);
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item > 0)
        none = shared[item - 1];
    *all = shared[size - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return none;
}

kernel void anycl_sum_chunks(TARGET, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    local stretch shared[GROUP_LIMIT];
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    stretch none = stretch_of(IDENTITY, 0), carry = none;
    for (long tile = begin; tile < end; tile += get_local_size(0) * RUN) {
        long first = tile + get_local_id(0) * RUN;
        stretch own = none, all;
        for (long index = first; index < min(first + RUN, end); index++)
            own = join(own, stretch_of(ELEMENT(index), RESTARTS(index)));
        join_before(own, none, shared, &all);
        carry = join(carry, all);
    }
    if (get_local_id(0) == 0)
        STRETCHES[get_group_id(0)] = carry;
}

kernel void anycl_scan_chunks(TARGET, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    local stretch shared[GROUP_LIMIT];
    uint item = get_local_id(0), size = get_local_size(0), group = get_group_id(0), share = group / size + 1;
    stretch none = stretch_of(IDENTITY, 0), earlier = none, carry;
    for (uint other = item * share; other < min(item * share + share, group); other++)
        earlier = join(earlier, STRETCHES[other]);
    join_before(earlier, none, shared, &carry);

    long begin = group * chunk, end = min(begin + chunk, count);
    for (long tile = begin; tile < end; tile += size * RUN) {
        long first = tile + item * RUN;
        stretch own = none, all;
        for (long index = first; index < min(first + RUN, end); index++)
            own = join(own, stretch_of(ELEMENT(index), RESTARTS(index)));
        TOTAL total = join(carry, join_before(own, none, shared, &all)).total;
        carry = join(carry, all);
        for (long index = first; index < min(first + RUN, end); index++) {
            TOTAL before = RESTARTS(index) ? IDENTITY : total;
            total = COMBINE(before, ELEMENT(index));
            output[output_offset + index] = INCLUSIVE ? total : before;
        }
    }
}
