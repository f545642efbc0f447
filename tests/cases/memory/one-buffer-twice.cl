/*!
[config]
name: one-buffer-twice

[test]
name: in a loop
kernel_name: add_repeatedly
global_size: 40 0 0
arg_in: 0 buffer int[40] repeat 2 6 6 8 4 8 7
arg_out: 0 buffer int[40] repeat 16 48 48 64 32 64 56
arg_in: 1 alias 0
arg_in: 2 int 3

[test]
name: in a loop, apart
kernel_name: add_repeatedly
global_size: 40 0 0
arg_in: 0 buffer int[40] repeat 2 6 6 8 4 8 7
arg_out: 0 buffer int[40] repeat 8 24 24 32 16 32 28
arg_in: 1 buffer int[40] repeat 2 6 6 8 4 8 7
arg_in: 2 int 3

[test]
name: neighbouring fields
kernel_name: update_pairs
global_size: 40 0 0
arg_in: 0 buffer int[80] repeat 2 6 6 8 4 8 7
arg_out: 0 buffer int[80] repeat 7 14 9 18 9 18 3 6 7 14 5 10 8 16
arg_in: 1 alias 0

[test]
name: a chosen pointer
kernel_name: choose_target
global_size: 40 0 0
local_size: 20 0 0
arg_in: 0 buffer int[40] repeat 2 6 6 8 4 8 7
arg_in: 1 buffer int[40] repeat 0
arg_in: 2 alias 0
arg_out: 3 buffer int[40] repeat 202 606 606 808 404 808 1727
!*/

/* A program may pass one buffer as several arguments. A load must then see the store through the other pointer. */

kernel void add_repeatedly(global int *sums, global const int *terms, int times)
{
    int i = get_global_id(0);
    for (int k = 0; k < times; k++)
        sums[i] += terms[i];
}

kernel void update_pairs(global int *to, global const int *from)
{
    size_t i = 2 * get_global_id(0);
    to[i] = from[i + 1] + 1;
    to[i + 1] = from[i] * 2;
}

/* Only one of the pointers that `target` may be is the one that is read. */
kernel void choose_target(global int *first, global int *second, global const int *source, global int *out)
{
    int i = get_global_id(0), before = source[i];
    global int *target = before & 1 ? first : second;
    target[i] = before + 10;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = 100 * source[i];
    target[i] += 10;
    out[i] += source[i];
}
