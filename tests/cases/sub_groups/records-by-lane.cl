/*!
# Each pair of lanes takes a record in each turn. Their addresses keep to a pattern, unless the lanes run out of records.
[config]
dimensions: 1
global_size: 32 0 0
local_size: 32 0 0
kernel_name: weigh

[test]
name: whole turns, up to the end of the buffers
arg_in: 0 buffer ushort[144] 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64 \
    0 37 74 10 47 84 20 57 94 30 67 3 40 77 13 50 87 23 60 97 33 70 6 43 80 16 53 \
    90 26 63 100 36 73 9 46 83 19 56 93 29 66 2 39 76 12 49 86 22 59 96 32 69 5 42 \
    79 15 52 89 25 62 99 35 72 8 45 82 18 55 92 28 65 1 38 75 11 48 85 21 58 95 31 \
    68 4 41 78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64 0 37 74 10 47 84 20 \
    57 94 30 67 3 40 77 13 50
arg_in: 1 buffer int[80] 5 1 14 10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 \
    16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 \
    10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 16 12
arg_in: 2 int 16
arg_out: 3 buffer int[32] 13634 18617 119271 40633 99132 41196 13 13 19630 64660 96367 121687 159124 124474 \
    57685 8019 111392 51710 78380 109901 5673 18729 82352 66544 124035 98739 178752 62230 \
    35276 45212 61457 149807

[test]
name: a last turn with idle lanes
arg_in: 0 buffer ushort[171] 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64 \
    0 37 74 10 47 84 20 57 94 30 67 3 40 77 13 50 87 23 60 97 33 70 6 43 80 16 53 \
    90 26 63 100 36 73 9 46 83 19 56 93 29 66 2 39 76 12 49 86 22 59 96 32 69 5 42 \
    79 15 52 89 25 62 99 35 72 8 45 82 18 55 92 28 65 1 38 75 11 48 85 21 58 95 31 \
    68 4 41 78 14 51 88 24 61 98 34 71 7 44 81 17 54 91 27 64 0 37 74 10 47 84 20 \
    57 94 30 67 3 40 77 13 50 87 23 60 97 33 70 6 43 80 16 53 90 26 63 100 36 73 9 \
    46 83 19 56 93 29 66 2 39
arg_in: 1 buffer int[95] 5 1 14 10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 \
    16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 \
    10 6 2 15 11 7 3 16 12 8 4 0 13 9 5 1 14 10 6 2 15 11 7 3 16 12 8 \
    4 0 13 9 5 1 14 10 6 2 15 11 7 3
arg_in: 2 int 19
arg_out: 3 buffer int[38] 13634 18617 119271 40633 99132 41196 13 13 19630 64660 96367 121687 159124 124474 \
    57685 8019 111392 51710 78380 109901 5673 18729 82352 66544 124035 98739 178752 62230 \
    35276 45212 61457 149807 28892 182273 22229 29637 145776 36250
!*/

typedef struct {
    ushort scale, weights[8];
} block;

typedef struct {
    int bias, factors[4];
} column;

kernel void weigh(global const block *blocks, global const column *columns, int count, global int *out)
{
    int lane = get_sub_group_local_id(), side = lane % 2;
    for (int b = lane / 2; get_sub_group_id() == 0 && b < count; b += get_max_sub_group_size() / 2) {
        int sum = 0;
        for (int k = 0; k < 4; k++)
            sum += blocks[b].weights[4 * side + k] * columns[b].factors[2 * side + k / 2];
        out[2 * b + side] = blocks[b].scale * sum + columns[b].bias;
    }
}
