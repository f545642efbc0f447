/* Keeps the values above a threshold, in order: rank them within groups, scan the groups' counts, and scatter. */
#define GROUP 256

kernel void rank_values(global const float *values, global int *ranks, global int *counts, float threshold)
{
    local int sums[2][GROUP];
    int_id lid = get_local_id(0), i = get_global_id(0);
    int is_kept = values[i] > threshold, side = 0;
    sums[0][lid] = is_kept;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 1; offset < GROUP; offset *= 2) {
        if (lid >= offset)
            sums[1 - side][lid] = sums[side][lid] + sums[side][lid - offset];
        else
            sums[1 - side][lid] = sums[side][lid];
        side = 1 - side;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    ranks[i] = sums[side][lid] - is_kept;
    if (lid == GROUP - 1)
        counts[get_group_id(0)] = sums[side][lid];
}

/* Runs as one work-item. */
kernel void scan_counts(global int *counts, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        int count = counts[i];
        counts[i] = sum;
        sum += count;
    }
}

kernel void scatter_values(global const float *values, global const int *ranks, global const int *starts,
                           global float *kept, float threshold)
{
    int_id i = get_global_id(0);
    if (values[i] > threshold)
        kept[starts[get_group_id(0)] + ranks[i]] = values[i];
}
