/* The product of square matrices, a tile of each at a time in local memory. */
#define TILE 16

kernel void gemm(global const float *a, global const float *b, global float *c, int n)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int_id lx = get_local_id(0), ly = get_local_id(1);
    int_id column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        a_tile[ly][lx] = a[row * n + t + lx];
        b_tile[ly][lx] = b[(t + ly) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ly][k] * b_tile[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
