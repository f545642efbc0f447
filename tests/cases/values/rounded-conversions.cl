/*!
# A conversion rounds first and then saturates, and makes 0 of a NaN. Each line has one value's eight integers.
[config]
dimensions: 1
global_size: 11 0 0

[test]
name: to nearest
kernel_name: nearest
arg_in: 0 buffer float[11] 2.5 -1.5 -0.25 127.5 255.5 -40000.5 65535.5 3000000000.0 -1e+19 inf nan
arg_out: 1 buffer long[88] \
    2 2 2 2 2 2 2 2 \
    -2 0 -2 0 -2 0 -2 0 \
    0 0 0 0 0 0 0 0 \
    127 128 128 128 128 128 128 128 \
    127 255 256 256 256 256 256 256 \
    -128 0 -32768 0 -40000 0 -40000 0 \
    127 255 32767 65535 65536 65536 65536 65536 \
    127 255 32767 65535 2147483647 3000000000 3000000000 3000000000 \
    -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 \
    127 255 32767 65535 2147483647 4294967295 9223372036854775807 -1 \
    0 0 0 0 0 0 0 0
arg_out: 2 buffer int[11] repeat 1

[test]
name: down
kernel_name: down
arg_in: 0 buffer float[11] 2.5 -1.5 -0.25 127.5 255.5 -40000.5 65535.5 3000000000.0 -1e+19 inf nan
arg_out: 1 buffer long[88] \
    2 2 2 2 2 2 2 2 \
    -2 0 -2 0 -2 0 -2 0 \
    -1 0 -1 0 -1 0 -1 0 \
    127 127 127 127 127 127 127 127 \
    127 255 255 255 255 255 255 255 \
    -128 0 -32768 0 -40001 0 -40001 0 \
    127 255 32767 65535 65535 65535 65535 65535 \
    127 255 32767 65535 2147483647 3000000000 3000000000 3000000000 \
    -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 \
    127 255 32767 65535 2147483647 4294967295 9223372036854775807 -1 \
    0 0 0 0 0 0 0 0
arg_out: 2 buffer int[11] repeat 1

[test]
name: up
kernel_name: up
arg_in: 0 buffer float[11] 2.5 -1.5 -0.25 127.5 255.5 -40000.5 65535.5 3000000000.0 -1e+19 inf nan
arg_out: 1 buffer long[88] \
    3 3 3 3 3 3 3 3 \
    -1 0 -1 0 -1 0 -1 0 \
    0 0 0 0 0 0 0 0 \
    127 128 128 128 128 128 128 128 \
    127 255 256 256 256 256 256 256 \
    -128 0 -32768 0 -40000 0 -40000 0 \
    127 255 32767 65535 65536 65536 65536 65536 \
    127 255 32767 65535 2147483647 3000000000 3000000000 3000000000 \
    -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 \
    127 255 32767 65535 2147483647 4294967295 9223372036854775807 -1 \
    0 0 0 0 0 0 0 0
arg_out: 2 buffer int[11] repeat 1
!*/
#define EACH_INTEGER(mode, x)                                                                          \
    (long8)(convert_char_sat##mode(x), convert_uchar_sat##mode(x), convert_short_sat##mode(x),         \
            convert_ushort_sat##mode(x), convert_int_sat##mode(x), convert_uint_sat##mode(x),          \
            convert_long_sat##mode(x), convert_ulong_sat##mode(x))

#ifdef cl_khr_fp64
typedef double widest;
#else
typedef float widest;
#endif

#define KERNEL(name, mode)                                                            \
    kernel void name(global const float *in, global long *out, global int *agrees)    \
    {                                                                                 \
        size_t i = get_global_id(0);                                                  \
        volatile widest wide = in[i];                                                 \
        long8 integers = EACH_INTEGER(mode, in[i]);                                   \
        vstore8(integers, i, out);                                                    \
        agrees[i] = all(EACH_INTEGER(mode, wide) == integers);                        \
    }

KERNEL(nearest, _rte)
KERNEL(down, _rtn)
KERNEL(up, _rtp)
