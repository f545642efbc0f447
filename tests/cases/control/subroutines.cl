/*!
[config]
name: subroutines

[test]
name: private pointers
kernel_name: private_pointers
global_size: 72 0 0
arg_out: 0 buffer uint[72] repeat 28730 7104063 1815485340 905974853 43495 10689375 2724988282 1811944981

[test]
name: across barriers
kernel_name: across_barriers
global_size: 72 0 0
local_size: 24 0 0
arg_out: 0 buffer uint[72] repeat 28730 7104063 1815485340 905974853 43495 10689375 2724988282 1811944981

[test]
name: structs
kernel_name: structs
global_size: 72 0 0
arg_out: 0 buffer uint[72] repeat 235 678 1774 295 846 2266 355 1014

[test]
name: call tree
kernel_name: call_tree
global_size: 72 0 0
arg_out: 0 buffer uint[72] repeat 2008968213 2701066874 360781466 1689154832

[test]
name: own ids
kernel_name: own_ids
global_size: 72 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[72] repeat 0
arg_out: 0 buffer uint[72] repeat 6 2 30 6
!*/

/* Functions that are not inlined, and that some work-items of a vector call while others do not. */
#define APART __attribute__((noinline))

APART void stir(uint *words, uint length, uint key)
{
    for (uint at = 1; at < length; at++) {
        words[at] = (words[at] ^ key) * 3 + words[at - 1];
        if (words[at] % 7 == 0)
            return;
    }
}

APART void pad(uint *words, uint at)
{
    for (uint byte = 0; byte < 16; byte++)
        if (byte == at % 16)
            ((uchar *)words)[byte] ^= 0x36;
    *(ulong *)words += 0x1ffffffff;
}

#define PRIVATE_POINTERS(between)               \
    uint key = get_global_id(0) % 8, sum = 0;   \
    uint words[8] __attribute__((aligned(8)));  \
    for (uint at = 0; at < 8; at++)             \
        words[at] = key * 5 + at;               \
    stir(words, 8, key);                        \
    between;                                    \
    if (key & 1)                                \
        stir(words + 2, 4, 9);                  \
    pad(words, key);                            \
    between;                                    \
    pad(words, key + 5);                        \
    for (uint at = 0; at < 8; at++)             \
        sum += words[at] * (at + 1);            \
    out[get_global_id(0)] = sum

kernel void private_pointers(global uint *out)
{
    PRIVATE_POINTERS();
}

kernel void across_barriers(global uint *out)
{
    PRIVATE_POINTERS(barrier(CLK_LOCAL_MEM_FENCE));
}

typedef struct {
    uint count;
    uchar tag;
    float weights[2];
} record;

APART record advanced(record from, uint turns)
{
    if (turns == 0)
        return from;
    for (uint turn = 0; turn < turns; turn++) {
        from.count = from.count * 3 + from.tag;
        from.tag += 77;
        from.weights[1] += 1;
    }
    return from;
}

kernel void structs(global uint *out)
{
    uint key = get_global_id(0) % 8;
    record last = advanced(advanced((record){key, 2 * key, {0, 0.5f * key}}, key % 3), 2);
    out[get_global_id(0)] = last.count + last.tag + (uint)(2 * last.weights[1]);
}

/* Inlined, this would be 1,024 copies. */
#define LEVEL(n, below) uint f##n(uint x) { return f##below(f##below(x) ^ n); }
uint f0(uint x) { return x * 3 + (x >> 5); }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7) LEVEL(9, 8) LEVEL(10, 9)

kernel void call_tree(global uint *out)
{
    out[get_global_id(0)] = f10(get_global_id(0) % 4);
}

/* Only the function asks for the ids, so only through it does the kernel depend on its groups. */
APART void add_own(global uint *out, uint turns)
{
    for (uint turn = 0; turn < turns + 1; turn++)
        out[get_global_id(0)] += get_local_id(0) + (get_local_id(0) % 2 ? 0 : get_local_size(0) - 1) * (turn == 0);
}

kernel void own_ids(global uint *out)
{
    add_own(out, 0);
    add_own(out, get_global_id(0) % 4 == 2 ? 10 : 0);
}
