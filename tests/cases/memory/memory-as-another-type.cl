/*!
[config]
name: memory-as-another-type

[test]
name: test
kernel_name: test
global_size: 64 0 0
arg_out: 0 buffer uint[64] repeat 1819044978 1819044970 1819044978 1819044970
arg_in: 1 buffer uint[256] repeat 0
!*/

/* A state in a buffer is written as words, padded through a ulong pointer, and read as words again. */

kernel void test(global uint *out, global uint *states)
{
    uint i = get_global_id(0);
    global uint *state = states + 4 * i;
    for (uint k = 0; k < 4; k++)
        state[k] = i % 4 + k;
    ((global ulong *)state)[i & 1] ^= 0x3636363636363636ul;
    out[i] = state[0] + state[1] + state[2] + state[3];
}
