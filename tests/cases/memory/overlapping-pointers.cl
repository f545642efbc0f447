/*!
[config]
name: overlapping-pointers

[test]
name: a dependence within each work-item
kernel_name: running_sums
global_size: 20 0 0
arg_in: 0 buffer int[120] repeat 9 -2 -1 -8 6 -2 -8 -3 0 2 -6 -7 4
arg_out: 0 buffer int[120] 9 7 6 -2 4 2 -8 -11 -11 -9 -15 -22 4 13 11 10 2 8 -2 -10 -13 -13 -11 -17 -7 -3 6 4 3 -5 \
  6 4 -4 -7 -7 -5 -6 -13 -9 0 -2 -3 -8 -2 -4 -12 -15 -15 2 -4 -11 -7 2 0 -1 -9 -3 -5 -13 -16 0 2 -4 -11 -7 2 -2 -3 \
  -11 -5 -7 -15 -3 -3 -1 -7 -14 -10 9 7 6 -2 4 2 -8 -11 -11 -9 -15 -22 4 13 11 10 2 8 -2 -10 -13 -13 -11 -17 -7 -3 6 \
  4 3 -5 6 4 -4 -7 -7 -5 -6 -13 -9 0 -2 -3
arg_in: 1 int 1
arg_in: 2 int 6

[test]
name: two ends of one buffer
kernel_name: reverse_in_place
global_size: 32 0 0
local_size: 32 0 0
arg_in: 0 buffer int[37] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 \
  33 34 35 36
arg_out: 0 buffer int[37] 36 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 \
  5 4 3 2 1 0
arg_in: 1 int 37

[test]
name: a private array
kernel_name: private_alias
global_size: 24 0 0
arg_out: 0 buffer int[24] 3210 4321 5414 6276 4098 8765 9822 10364 4986 13209 14230 14452 5874 17653 18638 18540 \
  6762 22097 23046 22628 7650 26541 27454 26716

[test]
name: ping-pong in local memory
kernel_name: carved_block
global_size: 40 0 0
local_size: 40 0 0
arg_out: 0 buffer int[40] 0 1 7 3 34 85 6 67 163 9 100 241 12 133 319 15 166 397 18 199 475 21 232 553 24 265 631 \
  27 298 709 30 331 787 33 364 865 36 397 943 39
arg_in: 1 buffer ulong[45] NULL
arg_in: 2 int 5
!*/

/* Pointers that name the same memory, and one block of local memory that holds several types. */

static void accumulate(global int *to, global const int *from, int count)
{
    for (int k = 0; k < count; k++)
        to[k] += from[k];
}

kernel void running_sums(global int *rows, int shift, int length)
{
    global int *row = rows + get_global_id(0) * length;
    accumulate(row + shift, row, length - shift);
}

kernel void reverse_in_place(global int *values, int count)
{
    global int *low = values + get_global_id(0), *high = values + count - 1 - get_global_id(0);
    if (low < high) {
        int kept = *low;
        *low = *high;
        *high = kept;
    }
}

kernel void private_alias(global int *out)
{
    int i = get_global_id(0), x[4] = {i, 1, 2, 3};
    const int *first = x;
    for (int k = 0; k < 3; k++)
        x[(i + k) % 4] += *first;
    out[i] = x[0] + 10 * x[1] + 100 * x[2] + 1000 * x[3];
}

/* The two buffers change places after each step. */
kernel void carved_block(global int *out, local ulong *block, int steps)
{
    int lid = get_local_id(0), size = get_local_size(0);
    local int *from = (local int *)block, *to = from + size;
    local uchar *weights = (local uchar *)(to + size);
    from[lid] = lid;
    weights[size - 1 - lid] = lid % 3;
    for (int step = 0; step < steps; step++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[lid] = from[lid] + weights[lid] * from[lid ? lid - 1 : size - 1];
        local int *kept = from;
        from = to;
        to = kept;
    }
    out[lid] = from[lid];
}
