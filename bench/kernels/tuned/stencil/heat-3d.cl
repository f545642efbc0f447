/* A step of the heat equation in a cube with insulated faces. */
kernel void heat(global const float *in, global float *out, float alpha, int n)
{
    int_id x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int_id i = (z * n + y) * n + x;
    int_id west = x == 0 ? i : i - 1, east = x == n - 1 ? i : i + 1;
    int_id north = y == 0 ? i : i - n, south = y == n - 1 ? i : i + n;
    int_id below = z == 0 ? i : i - n * n, above = z == n - 1 ? i : i + n * n;
    out[i] = in[i] + alpha * (in[west] + in[east] + in[north] + in[south] + in[below] + in[above] - 6.0f * in[i]);
}
