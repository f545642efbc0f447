/* The running sum along each row, as for a summed-area table. A group scans its row piece by piece, by doubling. */
#define GROUP 128

kernel void scan_rows(global const uint *in, global uint *out, uint width)
{
    local uint sums[GROUP];
    uint_id lid = get_local_id(0), row = get_group_id(0);
    uint carry = 0;
    for (uint start = 0; start < width; start += GROUP) {
        uint_id x = start + lid;
        sums[lid] = x < width ? in[row * width + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint distance = 1; distance < GROUP; distance <<= 1) {
            uint earlier = lid >= distance ? sums[lid - distance] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            sums[lid] += earlier;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (x < width)
            out[row * width + x] = carry + sums[lid];
        carry += sums[GROUP - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
