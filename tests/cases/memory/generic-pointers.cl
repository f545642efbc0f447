/*!
[config]
name: generic-pointers
build_options: -cl-std=CL3.0

[test]
name: across a barrier
kernel_name: choose_space
global_size: 30 0 0
local_size: 30 0 0
arg_out: 0 buffer int[30] 113101 213104 313109 113104 213110 313124 113107 213116 313127 113110 213122 313148 \
  113113 213128 313145 113116 213134 313172 113119 213140 313163 113122 213146 313196 113125 213152 313181 113128 \
  213158 313220
!*/

/* One pointer that is global in some work-items, local in others and private in the rest. */

static void add_to(int *place, int amount)
{
    *place += amount;
}

kernel void choose_space(global int *out)
{
    local int shared[30];
    int lid = get_local_id(0), own[2] = {100, 200};
    shared[lid] = 1000;
    out[lid] = 10000;
    int *place = lid % 3 == 0 ? (int *)&out[lid] : lid % 3 == 1 ? (int *)&shared[lid] : (int *)&own[lid & 1];
    add_to(place, lid);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    add_to(place, 1);
    int space = to_global(place) ? 1 : to_local(place) ? 2 : to_private(place) ? 3 : 0;
    out[lid] += 2 * shared[lid] + 3 * own[0] + 4 * own[1] + 100000 * space;
}
