/*!
[config]
name: sub-group-short-branches
build_options: -cl-std=CL3.0
global_size: 128 0 0
local_size: 64 0 0

[test]
name: a ballot counts only those that take its branch
kernel_name: ballot_in_branch
arg_in: 0 buffer uint[128] repeat 0 1 1 0
arg_out: 0 buffer uint[128] repeat 0 7 7 0

[test]
name: the first that takes the branch is elected
kernel_name: elect_in_branch
arg_in: 0 buffer uint[128] repeat 0 1 1 0
arg_out: 0 buffer uint[128] repeat 0 1 1 0

[test]
name: only some take a loop's second turn
kernel_name: ballot_in_short_loop
arg_in: 0 buffer uint[128] repeat 0 1 1 0
arg_out: 0 buffer uint[128] repeat 24 15 15 24
!*/

/* Each branch is short enough to be worth a select, which would make every work-item call its function. The low bits
 * of a ballot are the same for every size of sub-group. */

kernel void ballot_in_branch(global uint *values)
{
    uint value = values[get_global_id(0)];
    if (value)
        value += sub_group_ballot(1).x & 15;
    values[get_global_id(0)] = value;
}

kernel void elect_in_branch(global uint *values)
{
    uint value = values[get_global_id(0)], is_second = get_sub_group_local_id() == 1;
    if (value)
        value += sub_group_elect();
    values[get_global_id(0)] = value - is_second;
}

kernel void ballot_in_short_loop(global uint *values)
{
    uint sum = 0;
    for (uint turn = values[get_global_id(0)] & 1; turn < 2; turn++)
        sum += sub_group_ballot(1).x & 15;
    values[get_global_id(0)] = sum;
}
