/*!
[config]
name: argument-kinds
build_options: -DBIAS=3
require_device_extensions: cl_khr_fp64

[test]
name: scalars of every size
kernel_name: scalars
arg_out: 0 buffer long[8] -125 258 -32765 65538 -2147483645 4294967298 -9000000000000000000 0x7ffffffffffffff3
arg_in: 1 char -128
arg_in: 2 uchar 255
arg_in: 3 short -32768
arg_in: 4 ushort 0xffff
arg_in: 5 int -2147483648
arg_in: 6 uint 4294967295
arg_in: 7 long -9000000000000000003
arg_in: 8 ulong 0x7ffffffffffffff0

[test]
name: vectors and local memory
kernel_name: reverse
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer float3[4] 1 2 3  4 5 6  7 8 9  10 11 inf
arg_out: 0 buffer float3[4] 2 -5 12  0.5 -2 6  5 -11 inf  3.5 -8 18
arg_in: 1 char 1
arg_in: 2 buffer float3[2] NULL
arg_in: 3 float3 0.5 -1 2

[test]
name: tolerances
kernel_name: roots
global_size: 4 0 0
arg_in: 0 buffer float[4] 2 3 -1 1e10
arg_out: 0 buffer float[4] 1.41421356 1.73205081 nan 100000 tolerance 3 ulp
arg_out: 1 buffer double2[4] repeat 1.414 1.732 tolerance 0.001
arg_in: 2 double16 repeat 2 3
!*/

/* Every kind of argument that a case can have reaches the kernel with its value and alignment. */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void scalars(global long *out, char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h)
{
    vstore8((long8)(a, b, c, d, e, f, g, h) + BIAS, 0, out);
}

kernel void reverse(global float3 *values, char last, local float3 *group, float3 scale)
{
    group[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = group[last - get_local_id(0)] * scale;
}

kernel void roots(global float *narrow, global double2 *wide, double16 squares)
{
    size_t i = get_global_id(0);
    narrow[i] = sqrt(narrow[i]);
    wide[i] = sqrt(squares.sef);
}
