/* A dot product in which each work-item strides over the whole range, and each group then leaves one sum. */
#define GROUP 256

kernel void dot_product(global const float *x, global const float *y, global float *sums, int n)
{
    local float partial[GROUP];
    int_id lid = get_local_id(0);
    float sum = 0.0f;
    for (int_id i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[i] * y[i];
    partial[lid] = sum;
    for (int s = GROUP / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < s)
            partial[lid] += partial[lid + s];
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
