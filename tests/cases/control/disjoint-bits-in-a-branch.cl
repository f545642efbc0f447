/*!
[config]
name: disjoint-bits-in-a-branch

[test]
name: from an odd offset
kernel_name: next_of_even
global_size: 32 0 0
local_size: 32 0 0
global_offset: 1 0 0
arg_in: 0 buffer int[32] repeat 0
arg_out: 0 buffer int[32] 0 6666 0 10400 0 284 0 4222 0 8180 0 12152 0 2132 0 6116 0 10104 0 94 0 4086 0 8080 0 \
  12074 0 2068 0 6064 0 10060
arg_in: 1 buffer int[34] repeat 0 1 2 3 4 5 6
arg_in: 2 int 2
!*/

/* Where i is even, LLVM writes i + 1 as i | 1. A vector whose first lane is odd, and so inactive, must still count on
 * from that lane's i + 1. */

kernel void next_of_even(global int *out, global const int *in, int times)
{
    int i = get_global_id(0), at = i - get_global_offset(0);
    if (i % 2 == 0)
        for (int k = 0; k < times; k++)
            out[at] += 1000 / (i + 1) + 1000 * in[i + 1];
}
