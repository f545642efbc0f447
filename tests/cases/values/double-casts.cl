/*!
[config]
name: double-casts
require_device_extensions: cl_khr_fp64
dimensions: 1
global_size: 12 0 0

[test]
name: out of range
kernel_name: casts
arg_in: 0 buffer double[12] 300.5 -300.5 3000000000.5 -3000000000.5 1e+19 -1e+19 2e+19 inf -inf nan -0.9 \
 2147483647.9
arg_out: 1 buffer long[48] 300 300 300 300 -300 0 -300 0 2147483647 3000000000 3000000000 3000000000 -2147483648 0 \
 -3000000000 0 2147483647 4294967295 9223372036854775807 -8446744073709551616 -2147483648 0 -9223372036854775808 0 \
 2147483647 4294967295 9223372036854775807 -1 2147483647 4294967295 9223372036854775807 -1 -2147483648 0 \
 -9223372036854775808 0 0 0 0 0 0 0 0 0 2147483647 2147483647 2147483647 2147483647
!*/

/* A double that is out of range converts to the nearest integer in range, and a NaN to 0. */

kernel void casts(global const double *in, global long4 *out)
{
    double x = in[get_global_id(0)];
    out[get_global_id(0)] = (long4)((int)x, (uint)x, (long)x, (ulong)x);
}
