/* Combines the parts of each output, in order. By key, it adds to the output, and only if no key was out of range. */

/* Combines the totals of `members` work-items that are `spacing` apart, for the first of them. All must call it. */
static inline TOTAL combine_team(TOTAL total, local TOTAL *shared, uint member, uint members, uint spacing)
{
    uint item = get_local_id(0);
    for (uint distance = 1; distance < members; distance *= 2) {
        if ((member & (2 * distance - 1)) == distance)
            shared[item] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((member & (2 * distance - 1)) == 0)
            total = COMBINE(total, shared[item + distance * spacing]);
    }
    return total;
}

/* A group has `width` outputs. */
kernel void anycl_finish(TARGET, long parts, global const long *mistake, long width)
{
    local TOTAL shared[GROUP_LIMIT];
    uint item = get_local_id(0), member = item / (uint)width, members = (uint)get_local_size(0) / (uint)width;
    long index = get_group_id(0) * width + item % (uint)width, share = ((uint)parts + members - 1) / members;
    TOTAL total = IDENTITY;
    for (long part = member * share; part < min((member + 1) * share, parts) && index < outputs; part++)
        total = COMBINE(total, partials[part * outputs + index]);
    total = combine_team(total, shared, member, members, width);
    if (member > 0 || index >= outputs)
        return;
#ifdef BY_KEY
    if (*mistake)
        return;
    total = COMBINE(output[output_offset + index], total);
#endif
    output[output_offset + index] = RESULT_OF(total);
}
