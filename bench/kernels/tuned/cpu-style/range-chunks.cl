/* The least, the greatest and the sum of a long run of integers for each work-item, written for groups of one. */
kernel void summarise(global const int *values, global int *summaries, uint n)
{
    uint_id id = get_global_id(0);
    uint_id chunk = (n + get_global_size(0) - 1) / get_global_size(0);
    uint_id begin = id * chunk, end = min(begin + chunk, (uint_id)n);
    int least = INT_MAX, greatest = INT_MIN, sum = 0;
    for (uint_id i = begin; i < end; i++) {
        least = min(least, values[i]);
        greatest = max(greatest, values[i]);
        sum += values[i];
    }
    vstore3((int3)(least, greatest, sum), id, summaries);
}
