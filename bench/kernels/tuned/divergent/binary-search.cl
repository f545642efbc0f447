/* Finds each query in a sorted table, or gives -1. */
kernel void search(global const int *table, global const int *queries, global int *found, int size, uint n)
{
    uint_id i = get_global_id(0);
    if (i >= n)
        return;
    int query = queries[i], low = 0, high = size - 1, position = -1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        int value = table[middle];
        if (value == query) {
            position = middle;
            break;
        }
        if (value < query)
            low = middle + 1;
        else
            high = middle - 1;
    }
    found[i] = position;
}
