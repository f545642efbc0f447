/* A row-major matrix times a vector, with a work-item for each row. */
kernel void gemv(global const float *matrix, global const float *x, global float *y, uint rows, uint columns)
{
    uint_id row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (uint k = 0; k < columns; k++)
            sum += matrix[row * columns + k] * x[k];
        y[row] = sum;
    }
}
