/* Runs anycl_element for every index, with however few work-items. A GPU takes two instructions for each step of
 * 64-bit arithmetic, so the index has 32 bits where they suffice. Unrolling would cost a division. */

kernel void anycl_evaluate(PARAMETERS)
{
    const long count = extents.count;
    if (count <= INT_MAX) {
#pragma unroll 1
        for (uint index = get_global_id(0); index < (uint)count; index += (uint)get_global_size(0))
            ELEMENT(index);
    } else {
#pragma unroll 1
        for (long index = get_global_id(0); index < count; index += get_global_size(0))
            ELEMENT(index);
    }
}
