/* Reduces each column. A work-item takes a part of one. The parts take the rows in turn, so that a narrow matrix is read
 * in order too, unless the values must be met in order. */

kernel void anycl_reduce(TARGET, long length, long piece, long parts, long unused, PARAMETERS)
{
    const long count = extents.count;
    long part = get_global_id(0) / outputs, column = get_global_id(0) - part * outputs;
    if (part >= parts)
        return;
    TOTAL total = IDENTITY;
#ifdef IN_ORDER
    for (long row = part * piece; row < min((part + 1) * piece, length); row++)
#else
    for (long row = part; row < length; row += parts)
#endif
        total = COMBINE(total, TOTAL_OF(ELEMENT_AT(row * outputs + column, row, column, false), row));
    DELIVER(total, column, part, parts);
}
