/* The ends of a stencil's rows run as scalar code, which is a third call beside the two variants. */
// after add-loops for x86-64-v3, in rows:
//   3 call .*@smooth
// after add-loops for x86-64-v3 without peeled-edges, in rows:
//   2 call .*@smooth
kernel void smooth(global const float *in, global float *out, int width)
{
    int x = get_global_id(0), row = get_global_id(1) * width;
    out[row + x] = in[row + max(x - 1, 0)] + in[row + x] + in[row + min(x + 1, width - 1)];
}
