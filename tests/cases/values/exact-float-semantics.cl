/*!
[config]
name: exact-float-semantics

[test]
name: Kahan summation
kernel_name: compensated_sum
global_size: 24 0 0
arg_out: 0 buffer int[24] 16777218 16777220 16777222 16777224 16777228 16777230 16777232 16777234 16777236 \
  16777238 16777240 16777242 16777244 16777248 16777250 16777252 16777254 16777256 16777258 16777260 16777264 \
  16777266 16777268 16777270
arg_in: 1 float 0.25

[test]
name: special values
kernel_name: compare_pairs
dimensions: 2
global_size: 7 7 0
arg_in: 0 buffer float[7] nan inf -inf 0 -0.0 1 -1
arg_out: 1 buffer int[49] 30 14 14 14 14 14 14 6 0 7 7 7 7 7 38 4 32 4 36 4 36 6 4 7 0 0 4 7 38 4 39 32 32 4 39 6 \
  4 7 7 7 0 7 38 4 39 4 36 4 32

[test]
name: saturation and halves
kernel_name: narrow
global_size: 36 0 0
arg_in: 0 buffer float[36] repeat -300.5 -0.5 0.5 1.5 2.5 254.5 255.5 3000000000.0 -3000000000.0 nan 65519.0 1e-07
arg_out: 1 buffer int4[36] repeat 0 -300 -301 56498 0 0 -1 47104 0 0 0 14336 2 1 1 15872 2 2 2 16640 254 254 254 \
  23540 255 255 255 23548 255 2147483647 32767 31744 0 -2147483648 -32768 64512 0 0 0 -1 255 65519 32767 31743 0 0 0 \
  2
!*/

/* Without relaxed maths, no rewriting may change a result: not of order, NaNs, signed zeros or rounding. */

kernel void compensated_sum(global int *out, float term)
{
    int i = get_global_id(0);
    float sum = 16777216.0f + 2 * i, lost = 0;
    for (int k = 0; k < 8 + i; k++) {
        float corrected = term - lost, next = sum + corrected;
        lost = next - sum - corrected;
        sum = next;
    }
    out[i] = sum;
}

kernel void compare_pairs(global const float *values, global int *out)
{
    float x = values[get_global_id(0)], y = values[get_global_id(1)], larger = x > y ? x : y;
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        (x < y) | !(x >= y) << 1 | (x != y) << 2 | isnan(x < y ? x : y) << 3 | isnan(fmin(x, y)) << 4 |
        (signbit(larger) && !isnan(larger)) << 5;
}

kernel void narrow(global const float *values, global int4 *out)
{
    float x = values[get_global_id(0)];
    ushort bits;
    vstore_half(x, 0, (half *)&bits);
    out[get_global_id(0)] = (int4)(convert_uchar_sat_rte(x), convert_int_sat(x), convert_short_sat_rtn(x), isnan(x) ? -1 : bits);
}
