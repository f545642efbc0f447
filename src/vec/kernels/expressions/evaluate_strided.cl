/* Runs anycl_element for every index: at once if their updates are apart, and otherwise in order, on one work-item. */

kernel void anycl_evaluate(PARAMETERS)
{
    const long count = extents.count;
    long index = get_global_id(0);
    if (!anycl_updates_are_apart(count ARGUMENTS)) {
        for (long next = 0; next < count && get_global_id(0) == 0; next++)
            ELEMENT(next);
    } else if (index < count) {
        ELEMENT(index);
    }
}
