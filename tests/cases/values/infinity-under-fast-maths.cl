/*!
[config]
name: infinity-under-fast-maths
build_options: -cl-fast-relaxed-math -w

[test]
name: least
kernel_name: least
global_size: 64 0 0
arg_in: 0 buffer float[64] repeat 3 2 5 4
arg_in: 1 int 4
arg_out: 2 buffer float[64] repeat 2

[test]
name: none is found
kernel_name: least
global_size: 64 0 0
arg_in: 0 buffer float[64] repeat 3 2 5 4
arg_in: 1 int 0
arg_out: 2 buffer float[64] repeat -1
!*/

/* Programs promise finite numbers, and still start a search from infinity. */

float far_away(void)
{
    return INFINITY;
}

kernel void least(global const float *in, int count, global float *out)
{
    float best = far_away();
    for (int k = 0; k < count; k++)
        if (in[k] < best)
            best = in[k];
    out[get_global_id(0)] = best == INFINITY ? -1 : best;
}
