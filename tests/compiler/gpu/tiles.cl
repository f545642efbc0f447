/* Kernels whose private arrays belong in registers. */

/* The loop over a tile's depth is better left rolled: unrolled, it takes 155 registers where 96 will do. */
kernel void product(local const float *a, local const float *b, global float *c)
{
    float sums[8][8] = {{0}};
    for (int k = 0; k < 8; k++)
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 8; j++)
                sums[i][j] += a[k * 8 + i] * b[k * 8 + j];
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            c[i * 8 + j] = sums[i][j];
}

/* The tile is cut short at the matrix's edge. */
kernel void edge(global const float *a, global float *c, int n)
{
    int row = get_global_id(0) * 4, height = min(4, n - row);
    float sums[4] = {0};
    for (int k = 0; k < n; k++)
        for (int i = 0; i < height; i++)
            sums[i] += a[(row + i) * n + k];
    for (int i = 0; i < height; i++)
        c[row + i] = sums[i];
}

#define FOUR(i) (i) * 7 % 64, ((i) + 1) * 7 % 64, ((i) + 2) * 7 % 64, ((i) + 3) * 7 % 64
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)
constant uchar order[64] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};

/* A table gives the indices. */
kernel void permute(global int *x, int n)
{
    int values[64];
    for (int i = 0; i < 64; i++)
        values[i] = x[i * n];
    for (int i = 0; i < 64; i++)
        x[i] = (values[order[i]] * n + i) / 3 + clz(values[order[i]] ^ n) + (values[order[i]] >> n) % 7 + values[i] / n;
}
