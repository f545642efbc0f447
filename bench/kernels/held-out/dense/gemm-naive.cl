/* The product of square matrices, with a work-item for each element. */
kernel void gemm(global const float *a, global const float *b, global float *c, int n)
{
    int_id column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = sum;
    }
}
