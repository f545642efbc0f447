/* A sparse matrix in CSR form times a vector, with 32 work-items for each row. */
#define TEAM 32

kernel void spmv(global const int *row_starts, global const int *columns, global const float *values,
                 global const float *x, global float *y, local float *partial, int rows)
{
    int_id lid = get_local_id(0), lane = lid % TEAM;
    int_id row = get_global_id(0) / TEAM;
    float sum = 0.0f;
    if (row < rows)
        for (int_id i = row_starts[row] + lane; i < row_starts[row + 1]; i += TEAM)
            sum += values[i] * x[columns[i]];
    partial[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = TEAM / 2; s > 0; s >>= 1) {
        if (lane < s)
            partial[lid] += partial[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0 && row < rows)
        y[row] = partial[lid];
}
