/* A sparse matrix in CSR form times a vector, with a work-item for each row. */
kernel void spmv(global const int *row_starts, global const int *columns, global const float *values,
                 global const float *x, global float *y, int rows)
{
    int_id row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (int i = row_starts[row]; i < row_starts[row + 1]; i++)
            sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}
