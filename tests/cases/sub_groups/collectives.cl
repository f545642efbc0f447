/*!
[config]
name: sub-group-collectives
build_options: -cl-std=CL3.0
dimensions: 3

[test]
name: queries, whole sub-groups
kernel_name: queries
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: queries, a partial sub-group
kernel_name: queries
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: queries, rows of whole sub-groups
kernel_name: queries
global_size: 64 4 1
local_size: 32 2 1
arg_out: 0 buffer int[256] repeat -1

[test]
name: queries, sub-groups that span rows
kernel_name: queries
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1

[test]
name: queries, three dimensions
kernel_name: queries
global_size: 3 4 10
local_size: 3 4 5
arg_out: 0 buffer int[120] repeat -1

[test]
name: queries, groups of one
kernel_name: queries
global_size: 20 1 1
local_size: 1 1 1
arg_out: 0 buffer int[20] repeat -1

[test]
name: arithmetic, whole sub-groups
kernel_name: arithmetic
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: arithmetic, a partial sub-group
kernel_name: arithmetic
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: arithmetic, sub-groups that span rows
kernel_name: arithmetic
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1

[test]
name: through_memory, whole sub-groups
kernel_name: through_memory
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: through_memory, a partial sub-group
kernel_name: through_memory
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: through_memory, rows of whole sub-groups
kernel_name: through_memory
global_size: 64 4 1
local_size: 32 2 1
arg_out: 0 buffer int[256] repeat -1

[test]
name: through_memory, sub-groups that span rows
kernel_name: through_memory
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1

[test]
name: through_memory, three dimensions
kernel_name: through_memory
global_size: 3 4 10
local_size: 3 4 5
arg_out: 0 buffer int[120] repeat -1

[test]
name: through_memory, groups of one
kernel_name: through_memory
global_size: 20 1 1
local_size: 1 1 1
arg_out: 0 buffer int[20] repeat -1

[test]
name: uneven_loops, whole sub-groups
kernel_name: uneven_loops
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: uneven_loops, a partial sub-group
kernel_name: uneven_loops
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: uneven_loops, sub-groups that span rows
kernel_name: uneven_loops
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1
!*/

/* Sizes differ between devices, so each work-item works out what it should get. It reports a wrong line, or -1. */
#define CHECK(condition) wrong = (condition) ? wrong : __LINE__
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()

int input(uint lane)
{
    return (lane * 7 + get_sub_group_id() * 3 + get_group_id(0)) % 23 - 9;
}

kernel void queries(global int *out)
{
    local uint item_count, leader_count;
    int wrong = -1;
    item_count = leader_count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LANE == 0) {
        atomic_add(&item_count, SIZE);
        atomic_inc(&leader_count);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(item_count == get_local_size(0) * get_local_size(1) * get_local_size(2));
    CHECK(leader_count == get_num_sub_groups() && leader_count == get_enqueued_num_sub_groups());
    CHECK(LANE < SIZE && SIZE <= get_max_sub_group_size() && get_sub_group_id() < leader_count);
    CHECK(sub_group_broadcast((uint)get_local_linear_id(), 0) + LANE == get_local_linear_id());
    out[get_global_linear_id()] = wrong;
}

kernel void arithmetic(global int *out)
{
    int wrong = -1, own = input(LANE), sum = 0, before = 0, least = INT_MAX, most = INT_MIN;
    for (uint lane = 0; lane < SIZE; lane++) {
        sum += input(lane);
        least = min(least, input(lane));
        before += lane < LANE ? input(lane) : 0;
        most = lane < LANE ? max(most, input(lane)) : most;
    }
    CHECK(sub_group_reduce_add(own) == sum);
    CHECK(sub_group_reduce_add((long)own * 0x100000001) == (long)sum * 0x100000001);
    CHECK(sub_group_reduce_min((float)own) == least);
    CHECK(sub_group_scan_inclusive_add((float)own) == before + own);
    CHECK(sub_group_scan_exclusive_add((uint)own) == (uint)before);
    CHECK(sub_group_scan_exclusive_max(own) == most);
    CHECK(sub_group_broadcast(own, SIZE - 1) == input(SIZE - 1));
    CHECK(sub_group_any(own == least) && !sub_group_any(own < least));
    CHECK(sub_group_all(own >= least) && !sub_group_all(own > least));
    out[get_global_linear_id()] = wrong;
}

kernel void through_memory(global int *out)
{
    local int slots[64];
    int wrong = -1, kept[5];
    uint item = get_local_linear_id(), first = item - LANE;
    for (int turn = 0; turn < 5; turn++) {
        slots[item] = input(LANE) + turn;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        kept[(turn + LANE) % 5] = slots[first + SIZE - 1 - LANE];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int turn = 0; turn < 5; turn++)
        CHECK(kept[(turn + LANE) % 5] == input(SIZE - 1 - LANE) + turn);
    out[get_global_linear_id()] = wrong;
}

/* The lanes part in the inner loop and must meet again. Each sub-group takes its own number of turns. */
kernel void uneven_loops(global int *out)
{
    int wrong = -1;
    for (uint turn = 0; turn <= get_sub_group_id(); turn++) {
        uint steps = 0, expected = 0;
        for (uint rest = LANE + turn; rest; rest /= 2)
            steps++;
        for (uint lane = 0; lane < SIZE; lane++)
            expected += 32 - clz(lane + turn);
        CHECK(sub_group_reduce_add(steps) == expected);
    }
    out[get_global_linear_id()] = wrong;
}
