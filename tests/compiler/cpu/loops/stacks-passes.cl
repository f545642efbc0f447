/* Four rows share each vector of `b`. */
// after stack-rows for x86-64-v4, in in_step:
//   4 load <16 x float>
//   16 call .*v16f32
kernel void product(global const float *a, global const float *b, global float *c, int n)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum = fma(a[y * n + k], b[k * n + x], sum);
    c[y * n + x] = sum;
}
