/*!
[config]
name: unreached-row-division
clc_version_min: 12
kernel_name: test

[test]
name: a divisor of 0
dimensions: 2
global_size: 70 2 0
arg_in: 1 int 0
arg_in: 2 int 5
arg_out: 0 buffer int[140] repeat 7

[test]
name: the least number over -1
dimensions: 2
global_size: 70 2 0
arg_in: 1 int -1
arg_in: 2 int -2147483648
arg_out: 0 buffer int[140] repeat 7

[test]
name: a divisor of 4
dimensions: 2
global_size: 70 2 0
arg_in: 1 int 4
arg_in: 2 int 40
arg_out: 0 buffer int[140] repeat 10
!*/
/* The division is moved out of the loop over a row, and so runs even where the test would have kept it from that. */
kernel void test(global int *out, int divisor, int first)
{
    int y = get_global_id(1), i = y * get_global_size(0) + get_global_id(0);
    out[i] = 7;
    if (divisor > 0)
        out[i] = (first + y) / divisor;
}
