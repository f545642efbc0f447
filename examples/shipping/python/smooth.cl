kernel void smooth(global float *output, global const float *input)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    output[i] = 0.25f * input[max(i - 1, 0)] + 0.5f * input[i] + 0.25f * input[min(i + 1, last)];
}
