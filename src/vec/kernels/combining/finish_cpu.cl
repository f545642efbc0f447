/* Combines the parts of each output, in order. By key, it adds to the output, and only if no key was out of range. */

kernel void anycl_finish(TARGET, long parts, global const long *mistake, long width)
{
    long index = get_global_id(0);
    if (index >= outputs)
        return;
    TOTAL total = partials[index];
    for (long part = 1; part < parts; part++)
        total = COMBINE(total, partials[part * outputs + index]);
#ifdef BY_KEY
    if (*mistake)
        return;
    total = COMBINE(output[output_offset + index], total);
#endif
    output[output_offset + index] = RESULT_OF(total);
}
