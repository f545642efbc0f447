/* The row's remainder is taken once for the row, and not once for each step along it. */
// after clean-up for x86-64-v3, in wrapped_rows.shown:
//   2 srem
// after hoist-divisions for x86-64-v3, in wrapped_rows.shown:
//   1 srem
kernel void wrapped_rows(global const float *in, global float *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width)
        out[y * width + x] = in[(y + 1) % height * width + x];
}
