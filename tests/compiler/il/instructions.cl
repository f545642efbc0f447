/*!
# The launch of instructions.spvasm, and its results.
[config]
kernel_name: instructions
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: with a carry and a borrow
arg_in: 1 int -2
arg_in: 2 int 5
arg_out: 0 buffer int[16] 0 1 -3 24  3 1 7 1  -10 4 -1 2  3 1 7 1

[test]
name: with neither
arg_in: 1 int 2
arg_in: 2 int 5
arg_out: 0 buffer int[16] 0 1 -3 24  7 0 3 0  10 0 0 2  7 0 3 0
!*/
