/*!
# Nests of loops whose counters double or halve and choose the lanes of shuffles. The compiler unrolls them.
[config]
dimensions: 1
global_size: 32 0 0
local_size: 32 0 0

[test]
name: a bitonic sort of each four
kernel_name: sort_fours
arg_in: 0 buffer int[32] 5 0 11 6 1 12 7 2 13 8 3 14 9 4 15 10 105 100 111 106 101 112 107 102 113 108 103 114 109 104 115 110
arg_out: 1 buffer int[32] 0 5 6 11 1 2 7 12 3 8 13 14 4 9 10 15 100 105 106 111 101 102 107 112 103 108 113 114 104 109 110 115

[test]
name: a sort of all, through local memory where the distance is long
kernel_name: sort_group
arg_in: 0 buffer int[32] 110 115 104 109 114 103 108 113 102 107 112 101 106 111 100 105 10 15 4 9 14 3 8 13 2 7 12 1 6 11 0 5
arg_out: 1 buffer int[32] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115
!*/

int keep(int key, int other, uint id, uint size, uint distance)
{
    return !(id & size) == !(id & distance) ? min(key, other) : max(key, other);
}

kernel void sort_fours(global const int *in, global int *out)
{
    int key = in[get_global_id(0)];
    for (uint size = 2; size <= 4; size *= 2)
        for (uint distance = size / 2; distance > 0; distance /= 2)
            key = keep(key, sub_group_shuffle_xor(key, distance), get_sub_group_local_id() % 4, size, distance);
    out[get_global_id(0)] = key;
}

kernel void sort_group(global const int *in, global int *out)
{
    local int shared[32];
    uint id = get_local_id(0);
    int key = in[id];
    for (uint size = 2; size <= 32; size *= 2) {
        uint distance = size / 2;
        for (; distance >= 4; distance /= 2) {
            shared[id] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            key = keep(key, shared[id ^ distance], id, size, distance);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        for (; distance > 0; distance /= 2)
            key = keep(key, sub_group_shuffle_xor(key, distance), id, size, distance);
    }
    out[id] = key;
}
