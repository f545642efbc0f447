/* The product of square matrices, written for CPUs: a work-item keeps four rows of 16 columns in vectors. */
kernel void gemm(global const float *a, global const float *b, global float *c, int n)
{
    int_id column = get_global_id(0) * 16, row = get_global_id(1) * 4;
    float16 sum[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int k = 0; k < n; k++) {
        float16 strip = vload16(0, b + k * n + column);
        for (int r = 0; r < 4; r++)
            sum[r] = mad((float16)a[(row + r) * n + k], strip, sum[r]);
    }
    for (int r = 0; r < 4; r++)
        vstore16(sum[r], 0, c + (row + r) * n + column);
}
