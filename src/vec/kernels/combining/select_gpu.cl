/* Selection in two passes, with a group for each chunk: it counts, and then moves what it keeps. */

kernel void anycl_count_kept(global long *counts, long chunk, PARAMETERS)
{
    const long count = extents.count;
    local long sums[GROUP_LIMIT];
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count), kept = 0, total;
    for (long index = begin + get_local_id(0); index < end; index += get_local_size(0))
        kept += ELEMENT(index).is_kept;
    sum_before(kept, sums, &total);
    if (get_local_id(0) == 0)
        counts[get_group_id(0)] = total;
}

kernel void anycl_move_kept(global const long *counts, long chunk, global OUTPUT *output, long output_offset, PARAMETERS)
{
    const long count = extents.count;
    local long sums[GROUP_LIMIT];
    uint item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count), earlier = 0, next;
    for (uint group = item; group < get_group_id(0); group += size)
        earlier += counts[group];
    sum_before(earlier, sums, &next);
    long limit = next + counts[get_group_id(0)];

    for (long tile = begin; tile < end; tile += size * RUN) {
        anycl_choice choices[RUN];
        long first = tile + item * RUN, kept = 0, total;
#pragma unroll
        for (int place = 0; place < RUN; place++) {
            choices[place].is_kept = 0;
            if (first + place < end)
                choices[place] = ELEMENT(first + place);
            kept += choices[place].is_kept;
        }
        long to = next + sum_before(kept, sums, &total);
        next += total;
#pragma unroll
        for (int place = 0; place < RUN; place++) {
            if (choices[place].is_kept && to < limit)
                output[output_offset + to++] = choices[place].value;
        }
    }
}
