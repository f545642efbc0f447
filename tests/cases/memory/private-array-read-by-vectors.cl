/* LLVM loads this array with a masked intrinsic, which must not be hoisted above the stores that fill it. */
/*!
[config]
build_options: -w -cl-std=CL1.2

[test]
name: private_array_read_by_vectors
kernel_name: private_array_read_by_vectors
dimensions: 1
global_size: 4 1 1
global_offset: 11 0 0
local_size: 4 1 1
arg_in: 0 buffer uint[60] repeat 0
arg_out: 0 buffer uint[60] 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
  0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 919568721 3197 431 2147484111
arg_in: 1 buffer uint[4096] repeat 579 0 4294967294 4294967285 2890367250 2147483649 221817281 2701425670 2 \
  2754 4136 919568341 2789 4294967291 2147483647 3 4294967294 2532 3738079520 2474160084 919 2147483649 \
  6 2147483647 71868678 11 4 13 2147483646 2255110684 2147483646 4294967282 14 1698326270 4294967282 7 19
arg_in: 2 int 15
arg_in: 3 int 15
!*/

#pragma OPENCL FP_CONTRACT OFF

kernel void private_array_read_by_vectors(global uint *out, global const int *ints, int n, int count) {
    uint i = get_global_id(0);
    uint array[8] = {(uint)ints[i], 1u, 3, (uint)(i * 7 + n)};
    if (i < n) {
        for (int k0 = 0; k0 < (uint)get_global_size(1) % 5; k0++) {
            array[k0 & 7] += 1u;
        }
    }
    for (int at = 0; at < 8; at++) {
        out[3 * count + i] += array[at] * (at + 1);
    }
}
