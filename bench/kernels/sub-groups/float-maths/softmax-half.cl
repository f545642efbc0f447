/* The softmax of each row of scaled halves, as in attention. A sub-group takes a row. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void softmax(global const half *in, global half *out, float scale, int width, int rows)
{
    int size = get_max_sub_group_size(), lane = get_sub_group_local_id();
    int_id first = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
    for (int_id row = first; row < rows; row += get_num_groups(0) * get_num_sub_groups()) {
        global const half *x = in + row * width;
        global half *y = out + row * width;
        float most = -INFINITY, sum = 0.0f;
        for (int i = lane; i < width; i += size)
            most = fmax(most, x[i] * scale);
        most = sub_group_reduce_max(most);
        for (int i = lane; i < width; i += size)
            sum += exp(x[i] * scale - most);
        float share = 1.0f / sub_group_reduce_add(sum);
        for (int i = lane; i < width; i += size)
            y[i] = exp(x[i] * scale - most) * share;
    }
}
