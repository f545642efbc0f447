/* A sparse matrix in column-major ELLPACK form times a vector. A column of -1 is padding. */
kernel void spmv(global const int *restrict columns, global const float *restrict values,
                 global const float *restrict x, global float *restrict y, int rows, int width)
{
    int_id row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int k = 0; k < width; k++) {
        int column = columns[k * rows + row];
        if (column >= 0)
            sum += values[k * rows + row] * x[column];
    }
    y[row] = sum;
}
