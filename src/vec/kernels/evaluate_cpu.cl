/* Runs anycl_element for every index. */

kernel void anycl_evaluate(PARAMETERS)
{
    const long count = extents.count;
    long index = get_global_id(0);
    if (index < count)
        ELEMENT(index);
}
