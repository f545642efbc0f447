/* One Jacobi sweep of the five-point Laplace stencil over a grid's interior. */
kernel void jacobi(global const float *in, global float *out, int width, int height)
{
    int_id x = get_global_id(0);
    int_id y = get_global_id(1);
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        int_id i = y * width + x;
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }
}
