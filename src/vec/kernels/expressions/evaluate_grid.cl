/* Runs anycl_element for every place in a grid. */

kernel void anycl_evaluate(PARAMETERS)
{
    const long count = extents.count;
    long column = get_global_id(0);
    FOR_OWN_LINES(line, extents.layers * extents.rows) {
        if (column < extents.columns)
            ELEMENT_AT(line * extents.columns + column, line, column, false);
    }
}
