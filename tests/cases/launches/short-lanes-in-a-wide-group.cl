/*!
[config]
name: short-lanes-in-a-wide-group

[test]
name: three groups
kernel_name: mix_shorts
global_size: 384 0 0
local_size: 128 0 0
arg_in: 0 buffer ushort[1152] repeat 0
arg_out: 0 buffer ushort[1152] repeat 0 0 0 0 0 0 30279 0 0
arg_in: 1 buffer ushort[384] repeat 3 4 9
arg_in: 2 int 3
!*/

/* Four 512-bit vectors of shorts would fit in this group, but have more lanes than a mask has bits. */

__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void mix_shorts(global ushort *out, global const ushort *in, int times)
{
    int i = get_group_id(0) * 128 + get_local_id(0) + get_num_groups(1) - 1;
    ushort v = in[i], w = v;
    for (int k = 0; k < times; k++) {
        v = (ushort)(v * w) ^ (ushort)(v >> 3);
        v += w;
        v = (uint)v * v + 7;
    }
    if (v & 1)
        out[3 * i] = v;
}
