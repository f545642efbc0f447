/*!
# The launches of atomics.spvasm, and their results.
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: halves, as the bits of the numbers below
kernel_name: halves
arg_in: 0 buffer ushort[1] 0x3e00
arg_in: 1 buffer ushort[1] NULL
arg_in: 3 ushort 0x4000
arg_out: 0 buffer ushort[1] 0x4000
arg_out: 2 buffer ushort[4] 0x4300 0x3e00 0x4000 0x4300

[test]
name: floats
kernel_name: floats
arg_in: 0 buffer float[1] 1.5
arg_in: 1 buffer float[1] NULL
arg_in: 3 float 2
arg_out: 0 buffer float[1] 2
arg_out: 2 buffer float[4] 3.5 1.5 2 3.5

[test]
name: doubles
kernel_name: doubles
arg_in: 0 buffer double[1] 1.5
arg_in: 1 buffer double[1] NULL
arg_in: 3 double 2
arg_out: 0 buffer double[1] 2
arg_out: 2 buffer double[4] 3.5 1.5 2 3.5
!*/
