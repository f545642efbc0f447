/* Runs anycl_element for every index, with a work-item for each. */

kernel void anycl_evaluate(PARAMETERS)
{
    const long count = extents.count;
    long index = get_global_id(0);
    if (index < count)
        ELEMENT(index);
}
