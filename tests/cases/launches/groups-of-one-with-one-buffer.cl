/*!
[config]
name: groups-of-one-with-one-buffer
kernel_name: sums
global_size: 16384 0 0
local_size: 1 0 0

[test]
name: the input is part of the output's buffer
arg_in: 0 buffer int[163840] repeat 1 0
arg_in: 1 alias 0
arg_in: 2 int 5
arg_out: 0 buffer int[163840] repeat 1 0
!*/

/* The code for distinct buffers hoists the narrow work out of the loop, and so has fewer lanes than the code for this
 * launch would. A lane beyond those that have local memory would overwrite the private array. */
kernel void sums(global const int *in, global ulong *out, int count)
{
    local int table[1024];
    int kept[64];
    size_t group = get_group_id(0);
    kept[in[1]] = in[0];
    table[256 + in[1]] = 7;
    for (int k = 0; k < count; k++) {
        int x = in[group];
        x = (x * x + 1) * (x ^ 5) * (x + 7) * (x >> 1 | 1) * (x | 8) * (x - 1) * (x & 77);
#pragma unroll
        for (int j = 1; j < 4; j++)
            out[16384 * j + group] = out[16384 * j + group] * 3 - 2 + x;
    }
    out[65536 + group] = kept[in[3]] + table[256 + in[5]] - 7;
}
