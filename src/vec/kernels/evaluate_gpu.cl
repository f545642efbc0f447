/* Runs anycl_element for every index, with however few work-items. Unrolling would cost a division of longs. */

kernel void anycl_evaluate(long count PARAMETERS)
{
#pragma unroll 1
    for (long index = get_global_id(0); index < count; index += get_global_size(0))
        ELEMENT(index);
}
