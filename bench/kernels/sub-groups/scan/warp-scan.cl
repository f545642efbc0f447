/* The running sums of each row. A group takes its row a tile at a time: each sub-group scans its part, and the first
 * scans their totals. */
#define GROUP 256

kernel void scan_rows(global const int *in, global int *out, int width)
{
    local int totals[GROUP / 4];
    uint lane = get_sub_group_local_id(), part = get_sub_group_id(), parts = get_num_sub_groups();
    uint size = get_max_sub_group_size();
    int_id row = get_group_id(0) * width;
    int carry = 0;
    for (int start = 0; start < width; start += GROUP) {
        int_id x = start + get_local_id(0);
        int sum = sub_group_scan_inclusive_add(x < width ? in[row + x] : 0);
        if (lane == size - 1)
            totals[part] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);

        if (part == 0) {
            int before = 0;
            for (uint first = 0; first < parts; first += size) {
                int total = before + sub_group_scan_inclusive_add(first + lane < parts ? totals[first + lane] : 0);
                if (first + lane < parts)
                    totals[first + lane] = total;
                before = sub_group_broadcast(total, size - 1);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (x < width)
            out[row + x] = carry + sum + (part > 0 ? totals[part - 1] : 0);
        carry += totals[parts - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
