/* An exclusive prefix sum: blocks are scanned by an up-sweep and a down-sweep, then their totals, which are added back. */
kernel void scan_blocks(global const int *in, global int *out, global int *totals, local int *tree)
{
    int_id lid = get_local_id(0), gid = get_global_id(0);
    int_id n = 2 * get_local_size(0), offset = 1;
    tree[2 * lid] = in[2 * gid];
    tree[2 * lid + 1] = in[2 * gid + 1];
    for (int_id active = n / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active)
            tree[offset * (2 * lid + 2) - 1] += tree[offset * (2 * lid + 1) - 1];
        offset *= 2;
    }
    if (lid == 0) {
        totals[get_group_id(0)] = tree[n - 1];
        tree[n - 1] = 0;
    }
    for (int_id active = 1; active < n; active *= 2) {
        offset /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active) {
            int_id left = offset * (2 * lid + 1) - 1, right = left + offset;
            int carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * gid] = tree[2 * lid];
    out[2 * gid + 1] = tree[2 * lid + 1];
}

kernel void add_totals(global int *out, global const int *totals)
{
    int_id gid = get_global_id(0);
    int before = totals[get_group_id(0)];
    out[2 * gid] += before;
    out[2 * gid + 1] += before;
}
