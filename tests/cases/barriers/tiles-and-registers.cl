/*!
[config]
name: tiles-and-registers

[test]
name: a register-blocked product
kernel_name: multiply
dimensions: 2
global_size: 3 4 0
local_size: 3 4 0
arg_in: 0 buffer float[80] repeat 3 -1 0 3 3 1 -3 -1 2 3 -2
arg_in: 1 buffer float[120] repeat 1 -3 0 -2 3 2 2 3 -3 2 -3 2 0
arg_out: 2 buffer float[96] -1 5 15 9 -3 -7 -13 24 6 27 -10 -2 -6 -4 -1 13 -6 2 -17 -10 24 2 30 -5 5 -21 -8 -11 16 \
  6 4 -2 -23 30 -9 42 -5 2 -19 -10 -2 17 12 7 -6 -19 25 -8 35 7 8 -11 -4 -13 21 0 16 -8 -13 14 -9 41 5 12 -23 -7 -21 \
  15 7 10 0 -16 21 -21 35 -3 6 -12 -11 -9 6 9 4 11 -7 3 -27 23 -3 21 -12 7 -24 12 -3 19
arg_in: 3 int 10

[test]
name: asynchronous copies
kernel_name: mirror_column
global_size: 40 0 0
local_size: 20 0 0
arg_in: 0 buffer int[120] repeat 34 13 48 71 16 41 8 39 21 17 33 63 86 41 36 4 8
arg_out: 1 buffer int[40] 8 71 34 36 63 21 41 48 8 41 33 39 16 13 4 86 17 8 71 34 4 86 17 8 71 34 36 63 21 41 48 8 \
  41 33 39 16 13 4 86 17
arg_in: 2 buffer int[20] NULL

[test]
name: a kernel called by a kernel
kernel_name: calls_a_kernel
global_size: 40 0 0
local_size: 20 0 0
arg_in: 0 buffer int[120] repeat 34 13 48 71 16 41 8 39 21 17 33 63 86 41 36 4 8
arg_out: 1 buffer int[40] 8 71 34 36 63 21 41 48 8 41 33 39 16 13 4 86 17 8 71 34 4 86 17 8 71 34 36 63 21 41 48 8 \
  41 33 39 16 13 4 86 17

[test]
name: a median filter
kernel_name: median
dimensions: 2
global_size: 16 8 0
local_size: 8 4 0
arg_in: 0 buffer uchar[66] repeat 69 97 94 71 3 3 15 6 16 45 55 33 78 2 29 67 54 16 46 25 42 45 1 20 74 79 20 93 \
  12
arg_out: 1 buffer uchar[66] 69 78 78 67 29 15 15 16 25 45 45 33 69 74 67 54 16 16 16 45 45 55 3 15 20 20 45 45 46 \
  46 46 45 45 3 16 20 20 42 42 45 45 69 74 71 20 16 16 16 45 45 45 33 15 20 29 54 20 54 46 69 71 45 3 3 15 15
arg_in: 2 int2 11 6
!*/

/* Kernels in the style of tuned libraries: private blocks of vectors, cooperative loads, and kernels as functions. */

/* Each work-item keeps a 2 x 4 block of the product. The depth is no multiple of the tile's. */
__attribute__((reqd_work_group_size(3, 4, 1)))
kernel void multiply(global const float *restrict a, global const float4 *restrict b, global float4 *c, int depth)
{
    local float a_tile[4][8 + 1];
    local float4 b_tile[4][3];
    const int x = get_local_id(0), y = get_local_id(1);
    float4 sums[2] = {0, 0};
    for (int start = 0; start < depth; start += 4) {
        for (int at = y * 3 + x; at < 32; at += 12)
            a_tile[at % 4][at / 4] = start + at % 4 < depth ? a[at / 4 * depth + start + at % 4] : 0;
        b_tile[y][x] = start + y < depth ? b[(start + y) * 3 + x] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 4; k++)
#pragma unroll
            for (int row = 0; row < 2; row++)
                sums[row] = mad(a_tile[k][2 * y + row], b_tile[k][x], sums[row]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int row = 0; row < 2; row++)
        c[(2 * y + row) * 3 + x] = sums[row];
}

kernel void mirror_column(global const int *table, global int *out, local int *column)
{
    size_t size = get_local_size(0), lid = get_local_id(0), start = get_group_id(0) * size;
    event_t copied = async_work_group_strided_copy(column, table + 3 * start, size, 3, 0);
    wait_group_events(1, &copied);
    int mirrored = column[size - 1 - lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    column[lid] = mirrored;
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(out + start, column, size, 0);
    wait_group_events(1, &copied);
}

kernel void calls_a_kernel(global const int *table, global int *out)
{
    local int column[20];
    mirror_column(table, out, column);
}

/* An insertion sort, whose indices into the private window differ between work-items. */
kernel void median(global const uchar *in, global uchar *out, int2 size)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= size))
        return;
    uchar window[9];
    for (int count = 0; count < 9; count++) {
        int2 from = clamp(at + (int2)(count % 3, count / 3) - 1, (int2)0, size - 1);
        uchar value = in[mad24(from.y, size.x, from.x)];
        int place = count;
        for (; place > 0 && window[place - 1] > value; place--)
            window[place] = window[place - 1];
        window[place] = value;
    }
    out[mad24(at.y, size.x, at.x)] = window[4];
}
