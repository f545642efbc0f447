/*!
[config]
name: independent-turns
global_size: 1 0 0

[test]
name: a sum keeps its order
kernel_name: sum_some
arg_in: 0 buffer float[21] repeat 16777216 1 1 -16777216 1 3 1
arg_in: 1 int 21
arg_out: 2 buffer float[2] 10 20

[test]
name: stores that no turn reads
kernel_name: shift
arg_in: 0 buffer uint[40] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 \
    20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
arg_in: 1 int 20
arg_in: 2 int 20
arg_out: 0 buffer uint[40] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 \
    0 20 1 89 32 83 54 12 15 54 2 77 0 21 32 34 30 18 94 19

[test]
name: stores that a later turn reads
kernel_name: shift
arg_in: 0 buffer uint[40] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 \
    20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
arg_in: 1 int 20
arg_in: 2 int 3
arg_out: 0 buffer uint[40] 0 1 2 0 20 1 0 0 20 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
    23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
!*/

uint scramble(uint x)
{
    x = (x ^ x >> 15) * 0x2c1b3c6d;
    x = (x ^ x >> 15) * 0x297a2d39;
    return (x ^ x >> 15) * 0x5bd1e995;
}

/* In any other order, fewer of the ones would be lost to rounding. */
kernel void sum_some(global const float *values, int count, global float *out)
{
    float sum = 0;
    int last = -1;
    for (int i = 0; i < count; i++) {
        if (scramble(scramble(as_uint(values[i]))) != scramble(scramble(as_uint(3.0f)))) {
            sum += values[i];
            last = i;
        }
    }
    out[0] = sum;
    out[1] = last;
}

kernel void shift(global uint *words, int count, int distance)
{
    for (int i = 0; i < count; i++)
        words[i + distance] = (scramble(words[i]) % (uint2)(97, 5)).x;
}
