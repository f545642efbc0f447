/*!
[config]
name: very-long-block
clc_version_min: 12
kernel_name: test

[test]
name: two rounds
dimensions: 1
global_size: 19 0 0
arg_in: 1 uint 2
arg_out: 0 buffer uint[19] \
 2259487270 822575072 1568072470 1550643212 3093570531 3495115561 1642342648 3175792405 \
 3883157363 2550607332 35235329 2895325869 847817325 647829064 1212966335 1684399659 \
 4281866697 2137654825 4199115325
!*/

/* A loop whose body is one run of over 4,000 instructions. */

#define FOUR(step) step step step step

kernel void test(global uint *out, uint rounds)
{
    uint x = get_global_id(0);
    for (uint round = 0; round < rounds; round++) {
        FOUR(FOUR(FOUR(FOUR(FOUR(x = (x ^ x >> 7) * 5 + round;)))))
    }
    out[get_global_id(0)] = x;
}
