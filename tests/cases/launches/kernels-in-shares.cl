/*!
[config]
name: kernels-in-shares
dimensions: 1
global_size: 4 0 0

[test]
name: first
kernel_name: k10
arg_out: 0 buffer uint[4] 4200752644 2017274025 1303223188 742405601

[test]
name: the twin of one in the middle
kernel_name: by_group
local_size: 1 0 0
arg_out: 0 buffer uint[4] 503364547 1028745863 750157527 4109362060

[test]
name: that one itself
kernel_name: by_group
local_size: 2 0 0
arg_out: 0 buffer uint[4] 503364547 503364547 1028745863 1028745863

[test]
name: last
kernel_name: k22
arg_out: 0 buffer uint[4] 3758378382 1778388651 1146664552 2607681369
!*/

/* Enough kernels to be compiled in several shares, whose tables the linker joins. */
constant uint table[] = {3, 1, 4, 1, 5, 9, 2, 6};

#define FOUR_TIMES(x) x x x x
#define KERNEL(name, start)                                                      \
    kernel void name(global uint *out)                                           \
    {                                                                            \
        uint a = start;                                                          \
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(a = (a ^ a >> 3) * 5 + table[a & 7];))) \
        out[get_global_id(0)] = a;                                               \
    }

KERNEL(k10, 10 + get_global_id(0))
KERNEL(k11, 11 + get_global_id(0))
KERNEL(by_group, 15 + get_group_id(0))
KERNEL(k22, 22 + get_global_id(0))
