/* Sums each group's elements with a tree in local memory. A second launch sums the sums. */
kernel void reduce(global const float *in, global float *sums, local float *scratch, uint n)
{
    uint_id lid = get_local_id(0);
    uint_id i = get_global_id(0);
    scratch[lid] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint_id s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            scratch[lid] += scratch[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        sums[get_group_id(0)] = scratch[0];
}
