/* The strength of edges in a grey picture, whose border is repeated outwards. */
kernel void sobel(global const uchar *in, global uchar *out, int width, int height)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int_id left = max(x - 1, (int_id)0), right = min(x + 1, (int_id)width - 1);
    int_id up = max(y - 1, (int_id)0) * width, row = y * width, down = min(y + 1, (int_id)height - 1) * width;
    int gx = in[up + right] + 2 * in[row + right] + in[down + right] - in[up + left] - 2 * in[row + left] - in[down + left];
    int gy = in[down + left] + 2 * in[down + x] + in[down + right] - in[up + left] - 2 * in[up + x] - in[up + right];
    out[row + x] = convert_uchar_sat(sqrt((float)(gx * gx + gy * gy)));
}
