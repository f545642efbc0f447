/* Reduces each row. A team of `members` work-items takes a piece of one. They read neighbouring elements, unless the
 * values must be met in order. */

kernel void anycl_reduce(TARGET, long length, long piece, long parts, long members, PARAMETERS)
{
    const long count = extents.count;
    local TOTAL shared[GROUP_LIMIT];
    long team = get_global_id(0) >> (31 - clz((uint)members)), member = get_local_id(0) & (members - 1);
    long row = parts > 1 ? (uint)team / (uint)parts : team, part = team - row * parts;
    long begin = part * piece, end = row < outputs ? min(begin + piece, length) : 0, step = members;
#ifdef IN_ORDER
    long share = (piece + members - 1) / members;
    begin += member * share;
    end = min(end, begin + share);
    step = 1;
#else
    begin += member;
#endif
    TOTAL total = IDENTITY;
    for (long column = begin; column < end; column += step)
        total = COMBINE(total, TOTAL_OF(ELEMENT_AT(row * length + column, row, column, false), column));
    total = combine_team(total, shared, member, members, 1);
    if (member == 0 && row < outputs) {
        DELIVER(total, row, part, parts);
    }
}
