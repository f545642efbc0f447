/*!
# The launches of extensions.spvasm, and their results.
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: bit fields
kernel_name: bits
arg_in: 1 int 0x10000f83
arg_out: 0 buffer int[4] 0x10000013 -8 248 -1041235960

[test]
name: dot products of (-1, 2, 0, 0) and (-2, 3, 0, 0)
kernel_name: dots
arg_in: 1 int 0x02ff
arg_in: 2 int 0x03fe
arg_in: 3 int 2147483645
arg_out: 0 buffer int[8] 8 64776 -248 -248 2147483647 -2147418875 2147483397 8

[test]
name: sub-groups
kernel_name: lanes
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[16] 6 1 1 2  6 0 2 2  6 3 3 2  6 2 0 2
!*/
