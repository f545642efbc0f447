/*!
[config]
name: undefined-component

[test]
name: the upper half of a char3
kernel_name: upper_half
global_size: 256 0 0
arg_in: 0 buffer char[1024] repeat 1 2 3 0 4 5 6 0
arg_out: 1 buffer char[512] repeat 3 0 6 0
!*/

/* Storing a vector with one undefined component must still store the others. The barrier keeps the second store,
 * which makes the result checkable, from replacing the first. */
kernel void upper_half(global const char3 *in, global char2 *out)
{
    int i = get_global_id(0);
    out[i] = in[i].hi;
    barrier(CLK_GLOBAL_MEM_FENCE);
    ((global char *)out)[2 * i + 1] = 0;
}
