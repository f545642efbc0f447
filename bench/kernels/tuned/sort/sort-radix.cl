/* One pass of a radix sort on four bits: count the digits in each work-item's run of keys, scan the counts, scatter. */
#define RADIX 16

kernel void count_digits(global const uint *keys, global uint *counts, int run, int shift)
{
    int_id id = get_global_id(0), items = get_global_size(0);
    uint count[RADIX] = {0};
    for (int i = 0; i < run; i++)
        count[keys[id * run + i] >> shift & (RADIX - 1)]++;
    for (int digit = 0; digit < RADIX; digit++)
        counts[digit * items + id] = count[digit];
}

/* Runs as one group. */
kernel void scan_counts(global uint *counts, local uint *totals, int run)
{
    int_id lid = get_local_id(0);
    uint sum = 0;
    for (int i = 0; i < run; i++)
        sum += counts[lid * run + i];
    totals[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (int_id i = 0; i < lid; i++)
        sum += totals[i];
    for (int i = 0; i < run; i++) {
        uint count = counts[lid * run + i];
        counts[lid * run + i] = sum;
        sum += count;
    }
}

kernel void scatter_keys(global const uint *keys, global uint *sorted, global const uint *starts, int run, int shift)
{
    int_id id = get_global_id(0), items = get_global_size(0);
    uint next[RADIX];
    for (int digit = 0; digit < RADIX; digit++)
        next[digit] = starts[digit * items + id];
    for (int i = 0; i < run; i++) {
        uint key = keys[id * run + i];
        sorted[next[key >> shift & (RADIX - 1)]++] = key;
    }
}
