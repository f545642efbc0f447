/*!
[config]
name: close-indices

[test]
name: words
kernel_name: near_words
global_size: 64 0 0
arg_in: 0 buffer int[1100] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_in: 1 buffer int[64] repeat 3 0 9 14 2 7 5
arg_out: 2 buffer int[64] 63913 27664 64103 18121 48227 52302 15544 63913 27664 64103 18121 48227 52302 15544 63913 \
  27664 64103 18121 48227 52302 15544 63913 27664 64103 18121 48227 52302 15544 63913 27664 64103 18121 48227 52302 \
  15544 63913 27664 64103 18121 48227 52302 15544 63913 27664 64103 18121 48227 52302 15544 63913 27664 64103 18121 \
  48227 52302 15544 63913 27664 64103 18121 48227 52302 15544 63913
arg_in: 3 int 1100
arg_in: 4 int 2
arg_in: 5 int 0

[test]
name: words, one of them far
kernel_name: near_words
global_size: 64 0 0
arg_in: 0 buffer int[1100] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_in: 1 buffer int[64] repeat 3 0 9 14 2 7 5
arg_out: 2 buffer int[64] 62147 27664 11887 34379 63913 31472 39259 62147 27664 11887 34379 63913 31472 39259 62147 \
  27664 11887 34379 63913 31472 39259 62147 27664 11887 34379 63913 31472 39259 62147 27664 11887 34379 63913 31472 \
  39259 62147 27664 11887 34379 63913 55588 39259 62147 27664 11887 34379 63913 31472 39259 62147 27664 11887 34379 \
  63913 31472 39259 62147 27664 11887 34379 63913 31472 39259 62147
arg_in: 3 int 1100
arg_in: 4 int 3
arg_in: 5 int 200

[test]
name: bytes
kernel_name: near_bytes
global_size: 64 0 0
arg_in: 0 buffer uchar[4200] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_in: 1 buffer int[64] repeat 3 0 9 14 2 7 5
arg_out: 2 buffer int[64] 15156 52693 42766 9572 15148 47233 54252 15156 52693 42766 9572 15148 47233 54252 15156 \
  52693 42766 9572 15148 47233 54252 15156 52693 42766 9572 15148 47233 54252 15156 52693 42766 9572 15148 47233 54252 \
  15156 52693 42766 9572 15148 47233 54252 15156 52693 42766 9572 15148 47233 54252 15156 52693 42766 9572 15148 47233 \
  54252 15156 52693 42766 9572 15148 47233 54252 15156
arg_in: 3 int 4200
arg_in: 4 int 8
arg_in: 5 int 0

[test]
name: shorts in a short buffer
kernel_name: near_shorts
global_size: 64 0 0
arg_in: 0 buffer ushort[9] repeat 34 67 77 21 80 90 18 57 97
arg_in: 1 buffer int[64] repeat 3 0 9 14 2 7 5
arg_out: 2 buffer int[64] 63542 46963 37073 37073 45748 36777 51357 63542 46963 37073 37073 45748 36777 51357 63542 \
  46963 37073 37073 45748 36777 51357 63542 46963 37073 37073 45748 36777 51357 63542 46963 37073 37073 45748 36777 \
  51357 63542 46963 37073 37073 45748 36777 51357 63542 46963 37073 37073 45748 36777 51357 63542 46963 37073 37073 \
  45748 36777 51357 63542 46963 37073 37073 45748 36777 51357 63542
arg_in: 3 int 9
arg_in: 4 int 1
arg_in: 5 int 0

[test]
name: a walk through a tree
kernel_name: walk
global_size: 61 0 0
arg_in: 0 buffer int[124] 1 34 0 0 3 67 1 1 5 77 4 2 7 21 9 0 9 80 16 1 11 90 25 2 13 18 36 0 15 57 49 1 17 97 64 2 \
  19 55 81 0 21 54 100 1 23 34 121 2 25 67 144 0 27 77 169 1 29 21 196 2 0 80 225 0 0 90 256 1 0 18 289 2 0 57 324 0 0 \
  97 361 1 0 55 400 2 0 54 441 0 0 34 484 1 0 67 529 2 0 77 576 0 0 21 625 1 0 80 676 2 0 90 729 0 0 18 784 1 0 57 841 \
  2 0 97 900 0
arg_out: 1 buffer int[61] 49224 49224 49224 49224 49224 49224 49224 49224 16472 16472 16472 16472 16472 16472 16472 \
  16472 49224 49224 49224 49224 49224 49224 49224 49224 16472 16472 16472 16472 16472 16472 19195 21349 34741 34741 \
  34741 34741 34741 34741 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0

[test]
name: a sorting network
kernel_name: sort
global_size: 128 0 0
local_size: 128 0 0
arg_in: 0 buffer int[128] 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64 0 37 74 10 \
  47 84 20 57 94 30 67 3 40 77 13 50 87 23 60 97 33 70 6 43 80 16 53 90 26 63 100 36 73 9 46 83 19 56 93 29 66 2 39 76 \
  12 49 86 22 59 96 32 69 5 42 79 15 52 89 25 62 99 35 72 8 45 82 18 55 92 28 65 1 38 75 11 48 85 21 58 95 31 68 4 41 \
  78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64
arg_out: 0 buffer int[128] 0 1 2 3 4 4 5 6 7 7 8 9 10 11 11 12 13 14 14 15 16 17 17 18 19 20 21 21 22 23 24 24 25 26 \
  27 27 28 29 30 31 31 32 33 34 34 35 36 37 38 39 40 41 41 42 43 44 44 45 46 47 48 48 49 50 51 51 52 53 54 54 55 56 57 \
  58 58 59 60 61 61 62 63 64 64 65 66 67 68 68 69 70 71 71 72 73 74 75 76 77 78 78 79 80 81 81 82 83 84 85 85 86 87 88 \
  88 89 90 91 91 92 93 94 95 95 96 97 98 98 99 100
!*/
/* Indices that only a test at run time finds to be close, or equal. They pass over both ends of each buffer, and over
 * the end of a page. */

#define NEAR(name, type)                                                                                     \
    kernel void name(global const type *in, global const int *starts, global int *out, int count, int reach, \
                     int far)                                                                                \
    {                                                                                                        \
        int i = get_global_id(0), start = starts[i] * reach + (i == 40 ? far : 0), sum = 0;                  \
        for (int turn = 0; turn < count; turn++)                                                             \
            sum = (sum * 3 + in[min(turn + start, count - 1)]) & 0xffff;                                     \
        out[i] = sum;                                                                                        \
    }

NEAR(near_words, int)
NEAR(near_bytes, uchar)
NEAR(near_shorts, ushort)

kernel void walk(global const int4 *nodes, global int *out)
{
    int i = get_global_id(0), stack[40], depth = 1, sum = 0;
    stack[0] = 0;
    while (depth > 0) {
        int place = stack[--depth];
        int4 node = nodes[place];
        if (i * 2 > node.y + 40)
            continue;
        sum = (sum * 5 + node.z * node.w + place) & 0xffff;
        if (node.x) {
            int side = (i >> 3 ^ node.w) & 1;
            stack[depth++] = node.x + side;
            stack[depth++] = node.x + 1 - side;
        }
    }
    out[i] = sum;
}

/* Sorts runs of every length in turn, so that the ids are divided by each power of two. */
kernel void sort(global int *values)
{
    local int shared[128];
    int i = get_local_id(0), own = values[i];
    for (int run = 2; run <= (int)get_local_size(0); run *= 2) {
        int start = i / run * run, place = i % run;
        for (int length = 1; length < run; length *= 2) {
            for (int distance = length; distance > 0; distance /= 2) {
                shared[start + place] = own;
                barrier(CLK_LOCAL_MEM_FENCE);
                int other = shared[start + (place ^ distance)];
                own = !(place & distance) == !(place & 2 * length) ? min(own, other) : max(own, other);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }
    }
    values[i] = own;
}
