/* After a barrier the id is computed again, and only the loaded value waits in the context memory. */
// after widen for x86-64-v3, in live_values.unmasked:
//   + store <8 x float> .*addrspace\(5\)
//   0 store <8 x i(32|64)> .*addrspace\(5\)
kernel void live_values(global float *values)
{
    int i = 3 * get_global_id(0) + 1;
    float kept = values[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[i] = kept;
}

/* An element of a private array lies beside those of the neighbouring work-items. */
// after widen for x86-64-v3, in interleaved.unmasked:
//   + load <8 x float>, ptr addrspace\(7\)
//   0 load float, ptr addrspace\(7\)
// after widen for x86-64-v3 without interleave-private, in interleaved.unmasked:
//   0 load <8 x float>, ptr addrspace\(7\)
kernel void interleaved(global float *values, int count, int chosen)
{
    float powers[100], x = values[get_global_id(0)];
    for (int k = 0; k < count; k++)
        powers[k] = x = exp(x);
    values[get_global_id(0)] = powers[chosen];
}

/* Each field of a local array of structs is an array of its own, so neighbours' fields are a whole vector. */
// after widen for x86-64-v3, in by_field.unmasked:
//   + store <8 x float>
//   0 shufflevector.*<8 x float>|scatter
kernel void by_field(global float *values)
{
    local struct {
        float x, y, z, mass, charge;
    } bodies[64];
    bodies[get_local_id(0)].mass = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = bodies[0].mass;
}
