/*!
[config]
name: unset-arrays
dimensions: 1
global_size: 8 0 0

[test]
name: words
kernel_name: words
arg_in: 0 int 20
arg_out: 1 buffer uint[8] 2935346505 1251903778 159046970 468243978 2323945996 4276516502 3784672110 1564039902

[test]
name: shorts
kernel_name: shorts
arg_in: 0 int 20
arg_out: 1 buffer uint[8] 2624720458 2803892406 788162385 2168057479 2612843616 2938294837 79460486 4217877864

[test]
name: bytes
kernel_name: bytes
arg_in: 0 int 20
arg_out: 1 buffer uint[8] 1262485951 3149826688 162783207 3301879748 1204669047 173911034 162968010 341195273

[test]
name: longs
kernel_name: longs
arg_in: 0 int 20
arg_out: 1 buffer uint[8] 1583681356 79348054 1247743015 2282870553 1331464463 469574797 1514419721 1836059274

[test]
name: fields
kernel_name: fields
arg_in: 0 int 3
arg_out: 1 buffer uint[8] 0 0 0 7000 5 0 0 0

[test]
name: parts of a word
kernel_name: parts
arg_in: 0 int 9
arg_out: 1 buffer uint[8] 0 0 256 0 0 0 0 0
!*/

/* A small private array reads as 0 where it has not been written since its declaration was last reached. */

#define SCATTER(name, type, length) \
    kernel void name(int turns, global uint *out) \
    { \
        int id = get_global_id(0); \
        uint sum = 0; \
        for (int turn = 0; turn < turns; turn++) { \
            type array[length]; \
            for (int i = 0; i < turn + id; i++) \
                array[(i * 7 + turn) % length] = i + 1; \
            for (int i = 0; i < turn + id + 9; i++) \
                sum = sum * 3 + array[(i * 5 + id) % length]; \
        } \
        out[id] = sum; \
    }

SCATTER(words, uint, 32)
SCATTER(shorts, ushort, 64)
SCATTER(bytes, uchar, 128)
SCATTER(longs, ulong, 16)

kernel void fields(int place, global uint *out)
{
    int id = get_global_id(0);
    struct { uint first, second; } pairs[8];
    pairs[place].first = 7;
    pairs[place + 1].second = 5;
    out[id] = 1000 * pairs[id].first + pairs[id].second;
}

kernel void parts(int place, global uint *out)
{
    uint words[8];
    ((uchar *)words)[place] = 1;
    out[get_global_id(0)] = words[get_global_id(0)];
}
