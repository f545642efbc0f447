/* Counts the points in each cell of a grid, with global atomics. */
kernel void count_points(global const float *x, global const float *y, global int *cells, float scale, int side, int n)
{
    int_id i = get_global_id(0);
    if (i < n) {
        int column = (int)floor(x[i] * scale), row = (int)floor(y[i] * scale);
        if (column >= 0 && column < side && row >= 0 && row < side)
            atomic_inc(&cells[row * side + column]);
    }
}
