/*!
[config]
name: sub-group-divergent-calls
build_options: -cl-std=CL3.0
dimensions: 3

[test]
name: in_a_branch, whole sub-groups
kernel_name: in_a_branch
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: in_a_branch, a partial sub-group
kernel_name: in_a_branch
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: in_a_branch, sub-groups that span rows
kernel_name: in_a_branch
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1

[test]
name: in_a_loop, whole sub-groups
kernel_name: in_a_loop
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: in_a_loop, a partial sub-group
kernel_name: in_a_loop
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: in_a_loop, three dimensions
kernel_name: in_a_loop
global_size: 3 4 10
local_size: 3 4 5
arg_out: 0 buffer int[120] repeat -1

[test]
name: ballots, whole sub-groups
kernel_name: ballots
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: ballots, a partial sub-group
kernel_name: ballots
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: clusters, whole sub-groups
kernel_name: clusters
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: clusters, rows of whole sub-groups
kernel_name: clusters
global_size: 64 4 1
local_size: 32 2 1
arg_out: 0 buffer int[256] repeat -1
!*/

/* Sizes differ between devices, so each work-item works out what it should get. It reports a wrong line, or -1. */
#define CHECK(condition) wrong = (condition) ? wrong : __LINE__
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()

int input(uint lane)
{
    return (lane * 7 + get_sub_group_id() * 3 + get_group_id(0)) % 23 - 9;
}

kernel void in_a_branch(global int *out)
{
    int wrong = -1, own = input(LANE), sum = 0, before = 0, bits = 0, first = -1;
    for (uint lane = 0; lane < SIZE; lane++) {
        bool is_with = (input(lane) > 0) == (own > 0);
        sum += is_with ? input(lane) : 0;
        bits ^= is_with ? input(lane) : 0;
        before += is_with && lane < LANE ? input(lane) : 0;
        first = is_with && first < 0 ? lane : first;
    }
    if (own > 0) {
        CHECK(sub_group_non_uniform_reduce_add(own) == sum);
        CHECK(sub_group_broadcast_first(own) == input(first));
        CHECK(sub_group_non_uniform_all(own > 0));
    } else {
        CHECK(sub_group_non_uniform_scan_inclusive_add((float)own) == before + own);
        CHECK(sub_group_non_uniform_reduce_xor(own) == bits);
        CHECK(!sub_group_elect() == (LANE != first));
        CHECK(sub_group_non_uniform_all_equal((int)(own > 0)));
    }
    CHECK(sub_group_reduce_add(1u) == SIZE);
    out[get_global_linear_id()] = wrong;
}

/* Lanes leave one after another, and some skip the second half of a turn. */
kernel void in_a_loop(global int *out)
{
    int wrong = -1;
    for (uint turn = 0; turn < LANE % 5; turn++) {
        uint present = 0, odd = 0;
        for (uint lane = 0; lane < SIZE; lane++) {
            present += turn < lane % 5;
            odd += turn < lane % 5 && (lane + turn) % 2;
        }
        CHECK(sub_group_ballot_bit_count(sub_group_ballot(1)) == present);
        if ((LANE + turn) % 2)
            CHECK(sub_group_non_uniform_reduce_add(1u) == odd);
    }
    out[get_global_linear_id()] = wrong;
}

kernel void ballots(global int *out)
{
    int wrong = -1;
    uint4 thirds = sub_group_ballot(LANE % 3 == 0);
    CHECK(sub_group_ballot_bit_count(thirds) == (SIZE + 2) / 3);
    CHECK(sub_group_ballot_inclusive_scan(thirds) == LANE / 3 + 1);
    CHECK(sub_group_ballot_exclusive_scan(thirds) == (LANE + 2) / 3);
    CHECK(sub_group_ballot_find_lsb(thirds) == 0);
    CHECK(sub_group_ballot_find_msb(thirds) == (SIZE - 1) / 3 * 3);
    CHECK(!sub_group_inverse_ballot(thirds) == (LANE % 3 != 0));
    CHECK(!sub_group_ballot_bit_extract(thirds, SIZE - 1) == ((SIZE - 1) % 3 != 0));
    CHECK(sub_group_ballot_find_lsb(get_sub_group_eq_mask()) == LANE);
    CHECK(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == LANE);
    CHECK(sub_group_ballot_find_msb(get_sub_group_le_mask()) == LANE);
    CHECK(sub_group_ballot_bit_count(get_sub_group_lt_mask()) == LANE);
    CHECK(!any((get_sub_group_gt_mask() & get_sub_group_le_mask()) != 0));
    CHECK(sub_group_non_uniform_broadcast(LANE, 0) == 0);
    CHECK(!sub_group_non_uniform_any(LANE >= SIZE));
    out[get_global_linear_id()] = wrong;
}

kernel void clusters(global int *out)
{
    int wrong = -1, own = input(LANE);
    uint first = LANE / 4 * 4;
    CHECK(sub_group_clustered_reduce_mul(own, 4) == input(first) * input(first + 1) * input(first + 2) * input(first + 3));
    CHECK(!sub_group_clustered_reduce_logical_and(own, 2) == !(own && input(LANE ^ 1)));
    CHECK(!sub_group_non_uniform_scan_exclusive_logical_and(0) == (LANE != 0));
    if (LANE % 2)
        CHECK(sub_group_clustered_reduce_max(own, 4) == max(input(first + 1), input(first + 3)));
    out[get_global_linear_id()] = wrong;
}
