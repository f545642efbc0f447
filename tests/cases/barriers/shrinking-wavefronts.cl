/*!
[config]
name: shrinking-wavefronts

[test]
name: sequence alignment
kernel_name: align
global_size: 16 0 0
local_size: 16 0 0
arg_in: 0 buffer char[16] 2 2 0 3 1 0 1 0 2 3 1 3 0 1 0 1
arg_in: 1 buffer char[16] 3 2 1 3 1 0 1 3 1 1 0 0 1 1 1 1
arg_out: 2 buffer int[16] -13 -10 -7 -4 -1 2 5 4 5 8 11 11 14 13 13 12

[test]
name: overlapping groups of 32
kernel_name: cheapest_paths
global_size: 96 0 0
local_size: 32 0 0
arg_in: 0 buffer int[350] repeat 4 5 3 8 3 2 3 6 4 0 5 6 2 2 4 1 5 4 9 9 0 9 5 1 4 5 4 7 5 2 7
arg_out: 1 buffer int[70] 16 14 19 12 8 9 12 13 9 15 16 8 8 10 8 11 10 15 15 6 15 11 7 10 14 13 13 11 8 14 11 12 \
  13 19 12 8 9 12 13 9 15 16 8 8 10 8 11 10 15 15 6 15 11 7 10 14 13 13 11 8 14 11 12 13 19 12 8 9 12 13
arg_in: 2 int 70
arg_in: 3 int 4
arg_in: 4 buffer int[32] NULL

[test]
name: overlapping groups of 45
kernel_name: cheapest_paths
global_size: 90 0 0
local_size: 45 0 0
arg_in: 0 buffer int[350] repeat 4 5 3 8 3 2 3 6 4 0 5 6 2 2 4 1 5 4 9 9 0 9 5 1 4 5 4 7 5 2 7
arg_out: 1 buffer int[70] 16 14 19 12 8 9 12 13 9 15 16 8 8 10 8 11 10 15 15 6 15 11 7 10 14 13 13 11 8 14 11 12 \
  13 19 12 8 9 12 13 9 15 16 8 8 10 8 11 10 15 15 6 15 11 7 10 14 13 13 11 8 14 11 12 13 19 12 8 9 12 13
arg_in: 2 int 70
arg_in: 3 int 4
arg_in: 4 buffer int[45] NULL

[test]
name: LU in place
kernel_name: factor
dimensions: 2
global_size: 12 12 0
local_size: 12 12 0
arg_in: 0 buffer float[144] 1 -2 -2 1 0 -1 -1 2 -1 1 -2 -1 1 0 -2 0 -2 0 -1 1 0 3 -3 1 -1 -2 4 2 4 0 1 0 0 -4 3 -5 \
  0 -4 0 4 6 -3 1 2 -3 -6 3 -4 1 -6 2 7 5 0 2 4 -4 -3 1 -11 0 2 4 -3 -7 9 0 1 3 9 -3 -4 -2 2 8 -1 2 -2 -1 -6 10 -3 \
  -1 2 1 -2 2 3 -2 5 5 3 -1 1 2 -7 -2 8 4 -4 -2 2 -6 -4 3 7 -5 6 0 4 4 0 -3 2 -2 2 8 5 -4 3 0 0 0 -2 0 -5 -5 0 6 3 \
  -2 1 -2 8 8 0 0 -1 3 -10 13 -4 1 9
arg_out: 0 buffer float[144] 1 -2 -2 1 0 -1 -1 2 -1 1 -2 -1 1 2 0 -1 -2 1 0 -1 1 2 -1 2 -1 -2 2 1 0 1 0 0 1 1 -1 \
  -2 0 -2 0 2 2 -1 1 0 -1 -2 1 0 1 -2 2 1 -1 2 2 0 -2 0 2 -2 0 1 2 -2 1 2 0 2 0 1 0 0 -2 -1 2 -1 -2 -1 2 -1 2 -2 1 2 \
  1 0 2 0 2 0 1 2 0 0 1 0 -2 2 0 0 -2 1 -2 -1 -1 0 0 0 0 2 2 0 -1 0 0 2 -2 -1 0 1 0 0 0 -1 -2 -1 0 1 -1 -2 2 -1 -2 2 \
  2 1 -2 -1 2 0 0 1 1 -1 tolerance 0.001
arg_in: 1 int 12
!*/

/* Dynamic programming in local memory, where the set of busy work-items changes from one barrier to the next. */

kernel void align(global const char *a, global const char *b, global int *last_row)
{
    local int score[17][17];
    int t = get_local_id(0);
    if (t == 0)
        score[0][0] = 0;
    score[0][t + 1] = score[t + 1][0] = -(t + 1);
    for (int diagonal = 0; diagonal < 31; diagonal++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int x = t + 1, y = diagonal - t + 1;
        if (y >= 1 && y <= 16)
            score[y][x] = max(score[y - 1][x - 1] + (a[y - 1] == b[x - 1] ? 2 : -1),
                              max(score[y - 1][x], score[y][x - 1]) - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    last_row[t] = score[16][t + 1];
}

/* Groups overlap by a halo, in which the first one's columns are negative. `computed` lives across the barriers. */
kernel void cheapest_paths(global const int *wall, global int *result, int width, int steps, local int *previous)
{
    int t = get_local_id(0), size = get_local_size(0);
    int x = (int)get_group_id(0) * (size - 2 * steps) - steps + t, cost = 0;
    int west = x > 0 ? t - 1 : t, east = x < width - 1 ? t + 1 : t;
    bool is_inside = x >= 0 && x < width, computed = false;
    if (is_inside)
        previous[t] = wall[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < steps; i++) {
        computed = is_inside && t > i && t < size - i - 1;
        if (computed)
            cost = min(min(previous[west], previous[t]), previous[east]) + wall[width * (i + 1) + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1)
            break;
        if (computed)
            previous[t] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed)
        result[x] = cost;
}

/* The group works in global memory, and reads what it wrote there before the last barrier. */
kernel void factor(global float *m, int n)
{
    int row = get_local_id(1), column = get_local_id(0);
    for (int k = 0; k < n - 1; k++) {
        if (column == k && row > k)
            m[row * n + k] /= m[k * n + k];
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (column > k && row > k)
            m[row * n + column] -= m[row * n + k] * m[k * n + column];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
