/*!
[config]
name: open-values
build_options: -w

[test]
name: casts
kernel_name: casts
global_size: 256 0 0
arg_in: 0 buffer float[256] repeat 300.0 -300.0 1000000000.0 -1000000000.0 3000000000.0 -3000000000.0 1e+19 -1e+19 2e+19 inf -inf nan -0.9 127.9 2147483648.0 -2147483648.0
arg_out: 1 buffer long[2048] repeat \
 127 255 300 300 300 300 300 300 -128 0 -300 0 -300 0 -300 0 127 255 32767 65535 1000000000 1000000000 \
 1000000000 1000000000 -128 0 -32768 0 -1000000000 0 -1000000000 0 127 255 32767 65535 2147483647 3000000000 \
 3000000000 3000000000 -128 0 -32768 0 -2147483648 0 -3000000000 0 127 255 32767 65535 2147483647 4294967295 \
 9223372036854775807 -8446744093203103744 -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 127 255 32767 \
 65535 2147483647 4294967295 9223372036854775807 -1 127 255 32767 65535 2147483647 4294967295 \
 9223372036854775807 -1 -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
 127 127 127 127 127 127 127 127 127 255 32767 65535 2147483647 2147483648 2147483648 2147483648 -128 0 -32768 \
 0 -2147483648 0 -2147483648 0

[test]
name: conversions
kernel_name: conversions
global_size: 256 0 0
arg_in: 0 buffer float[256] repeat 300.0 -300.0 1000000000.0 -1000000000.0 3000000000.0 -3000000000.0 1e+19 -1e+19 2e+19 inf -inf nan -0.9 127.9 2147483648.0 -2147483648.0
arg_out: 1 buffer long[2048] repeat \
 127 255 300 300 300 300 300 300 -128 0 -300 0 -300 0 -300 0 127 255 32767 65535 1000000000 1000000000 \
 1000000000 1000000000 -128 0 -32768 0 -1000000000 0 -1000000000 0 127 255 32767 65535 2147483647 3000000000 \
 3000000000 3000000000 -128 0 -32768 0 -2147483648 0 -3000000000 0 127 255 32767 65535 2147483647 4294967295 \
 9223372036854775807 -8446744093203103744 -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 127 255 32767 \
 65535 2147483647 4294967295 9223372036854775807 -1 127 255 32767 65535 2147483647 4294967295 \
 9223372036854775807 -1 -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
 127 127 127 127 127 127 127 127 127 255 32767 65535 2147483647 2147483648 2147483648 2147483648 -128 0 -32768 \
 0 -2147483648 0 -2147483648 0

[test]
name: constant casts
kernel_name: constant_casts
global_size: 1 0 0
arg_out: 0 buffer long[6] 255 -32768 0 2147483647 0 32767

[test]
name: short index
kernel_name: short_index
global_size: 256 0 0
arg_in: 0 buffer float[256] repeat 1e9 -1e9 nan 2
arg_in: 1 buffer char[65536] repeat 10 11 12 13
arg_out: 2 buffer int[256] repeat 13 10 10 12

[test]
name: divisions
kernel_name: divisions
global_size: 256 0 0
arg_in: 0 buffer int[512] repeat 7 0 -2147483648 0 -2147483648 -1 7 -1 -7 2 7 1 0 0 -2147483648 -2147483648
arg_out: 1 buffer int[1024] repeat \
 0 0 0 0 0 0 0 0 -2147483648 0 0 -2147483648 -7 0 0 7 -3 -1 2147483644 1 7 0 7 0 0 0 0 0 1 0 1 0

[test]
name: a uniform divisor of 0
kernel_name: uniform_divisor
global_size: 256 0 0
arg_in: 0 buffer int[256] repeat -2147483648 5
arg_in: 1 int 0
arg_out: 0 buffer int[256] repeat 0 0

[test]
name: a uniform divisor of -1
kernel_name: uniform_divisor
global_size: 256 0 0
arg_in: 0 buffer int[256] repeat -2147483648 5
arg_in: 1 int -1
arg_out: 0 buffer int[256] repeat -2147483648 -5

[test]
name: constant divisor
kernel_name: constant_divisor
global_size: 256 0 0
arg_in: 0 buffer int[1024] repeat 1
arg_out: 0 buffer int[1024] repeat 7 2 0 0

[test]
name: unset variables
kernel_name: unset_variables
global_size: 256 0 0
arg_in: 0 buffer int[1024] repeat 9
arg_out: 0 buffer int[1024] repeat 0 0 0 7 5 0 5 7

[test]
name: overflow
kernel_name: overflow
global_size: 256 0 0
arg_in: 0 buffer int[256] repeat 2147483647 65536 46341 3
arg_out: 1 buffer long[512] repeat -2147483648 0 65537 0 46342 1 4 0

[test]
name: subscripts
kernel_name: subscripts
global_size: 256 0 0
arg_in: 0 buffer int[256] repeat 1 4 -1 1000000
arg_out: 0 buffer int[256] repeat 20 40 40 40

[test]
name: three components
kernel_name: three_components
global_size: 256 0 0
arg_in: 0 buffer uchar[1024] repeat 1 2 3 4
arg_out: 1 buffer uint[256] repeat 0x040302

[test]
name: any truth
kernel_name: any_truth
global_size: 256 0 0
arg_in: 0 buffer uchar[256] repeat 0 1 2 255
arg_out: 1 buffer int[256] repeat 0 1 1 1
!*/

/* Values that OpenCL leaves to the implementation, as docs/kernel-language.md gives them. */

#define EACH_TYPE(convert) \
    {convert(char), convert(uchar), convert(short), convert(ushort), convert(int), convert(uint), convert(long), convert(ulong)}
#define CAST(type) (type)x
#define CONVERT(type) convert_##type##2((float2)x).y

kernel void casts(global const float *in, global long8 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = (long8)EACH_TYPE(CAST);
}

kernel void conversions(global const float *in, global long8 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = (long8)EACH_TYPE(CONVERT);
}

constant short folded = 1e9f;

kernel void constant_casts(global long *out)
{
    out[0] = (uchar)300.0f;
    out[1] = (short)-1e9f;
    out[2] = (uint)-5.0f;
    out[3] = convert_int(INFINITY);
    out[4] = (int)NAN;
    out[5] = folded;
}

kernel void short_index(global const float *in, global const char *table, global int *out)
{
    short sample = in[get_global_id(0)];
    out[get_global_id(0)] = table[32768 + sample];
}

kernel void divisions(global const int2 *in, global int4 *out)
{
    int a = in[get_global_id(0)].x, b = in[get_global_id(0)].y;
    out[get_global_id(0)] = (int4)(a / b, a % b, (uint)a / b, (uint)a % b);
}

kernel void uniform_divisor(global int *values, int divisor)
{
    int a = values[get_global_id(0)];
    values[get_global_id(0)] = a / divisor + a % divisor;
}

#define NEVER 0

kernel void constant_divisor(global int *out)
{
    int i = get_global_id(0);
    if (i % NEVER == 0)
        out[4 * i + 1]++;
    out[4 * i + 2] = 9 / NEVER;
    out[4 * i + 3] = ((int2)(i, 3) / (int2)(1, NEVER)).y;
    out[4 * i] = 7;
}

int five_if_odd(int i)
{
    if (i & 1)
        return 5;
}

kernel void unset_variables(global int4 *out)
{
    int i = get_global_id(0), sometimes, never, few[4];
    if (i & 1)
        sometimes = 5;
    few[i & 3] = 1;
    if (never)
        return;
    out[i] = (int4)(sometimes, few[(i + 1) & 3], five_if_odd(i), 7);
}

kernel void overflow(global const int *in, global long2 *out)
{
    int x = in[get_global_id(0)];
    out[get_global_id(0)] = (long2)(x + 1, x * x < 0);
}

kernel void subscripts(global int *values)
{
    int4 tens = (int4)(10, 20, 30, 40);
    values[get_global_id(0)] = tens[values[get_global_id(0)]];
}

kernel void three_components(global const uchar3 *in, global uint *out)
{
    out[get_global_id(0)] = as_uint(in[get_global_id(0)] + (uchar)1);
}

typedef struct {
    bool is_set;
} flag;

kernel void any_truth(global const uchar *in, global int *out)
{
    out[get_global_id(0)] = ((global const flag *)in)[get_global_id(0)].is_set;
}
