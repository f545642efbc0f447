/* The softmax of each row. A group finds its row's maximum and then its sum. */
#define GROUP 128

float reduce(local float *scratch, float value, bool wants_maximum)
{
    uint_id lid = get_local_id(0);
    scratch[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = GROUP / 2; s > 0; s >>= 1) {
        if (lid < s)
            scratch[lid] = wants_maximum ? fmax(scratch[lid], scratch[lid + s]) : scratch[lid] + scratch[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float result = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return result;
}

kernel void softmax(global const float *in, global float *out, uint width)
{
    local float scratch[GROUP];
    uint_id lid = get_local_id(0), start = get_group_id(0) * width;
    float greatest = -INFINITY, sum = 0.0f;
    for (uint_id x = lid; x < width; x += GROUP)
        greatest = fmax(greatest, in[start + x]);
    greatest = reduce(scratch, greatest, true);
    for (uint_id x = lid; x < width; x += GROUP) {
        float e = exp(in[start + x] - greatest);
        out[start + x] = e;
        sum += e;
    }
    float scale = 1.0f / reduce(scratch, sum, false);
    for (uint_id x = lid; x < width; x += GROUP)
        out[start + x] *= scale;
}
