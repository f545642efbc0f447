/* Gravity between all pairs of bodies, whose w is their mass. A group shares each tile of bodies in local memory. */
kernel void accelerate(global const float4 *bodies, global float4 *accelerations, local float4 *tile, float softening,
                       int n)
{
    int_id i = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
    float3 position = bodies[i].xyz, sum = 0.0f;
    for (int_id start = 0; start < n; start += size) {
        tile[lid] = bodies[start + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; j++) {
            float3 r = tile[j].xyz - position;
            float inverse = rsqrt(dot(r, r) + softening);
            sum += r * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[i] = (float4)(sum, 0.0f);
}
