/*!
[config]
name: early-return-from-barrier-loop
global_size: 40 0 0
local_size: 20 0 0

[test]
name: a last turn for some
kernel_name: ragged
arg_in: 1 buffer int[98] repeat 1 10 100 1000 7 70 700
arg_in: 2 int 47
arg_in: 3 int 3
arg_out: 0 buffer int[40] \
 3877 1181 1197 11341 1838 741 6754 1753 89 432 3853 1076 282 2326 1760 96 439 3860 1083 289 6748 3878 1182 \
 1198 11342 1839 742 2320 1754 90 433 3854 1077 283 2327 1761 97 440 3861 1084

[test]
name: returns in every turn
kernel_name: leaving
arg_in: 1 buffer int[98] repeat 1 10 100 1000 7 70 700
arg_in: 2 int 4
arg_out: 0 buffer int[40] \
 11 1210 4278 1931 -4499 -10751 710 1111 678 7196 -2474 -4499 80 1801 318 2726 -14963 -2474 17 1870 282 2279 \
 -5519 -14963 1010 1177 3078 1235 -2576 -5519 110 2107 558 5330 -3281 -2576 20 2200 306 2240
!*/

/* The work-items that stay in a loop share its counter and how far its pointers have come. One that leaves keeps the
 * values of its own last turn. */

kernel void ragged(global int *out, global const int *words, int count, int step)
{
    int i = get_global_id(0), at = get_local_id(0), turn = 0, sum = 0;
    global const int *own = words + i;
    for (; at < count; at += get_local_size(0), turn++, own += step) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        sum = 3 * sum + *own + turn;
    }
    out[i] = sum + *own + at + turn;
}

kernel void leaving(global int *out, global const int *words, int turns)
{
    int i = get_global_id(0), sum = 0;
    global const int *own = words + i, *common = words;
    for (int turn = 0; turn < turns; own += turn++, common += 2) {
        if (i % 6 == turn) {
            out[i] = sum + *own + common[1];
            return;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        sum = 2 * sum + own[1] + common[2] + turn;
    }
    out[i] = -sum;
}
