/*!
[config]
name: sub-group-rotations
build_options: -cl-std=CL3.0
dimensions: 3

[test]
name: rotations, whole sub-groups
kernel_name: rotations
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: rotations, rows of whole sub-groups
kernel_name: rotations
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

kernel void rotations(global int *out)
{
    int wrong = -1, own = input(LANE);
    CHECK(sub_group_rotate(own, 3) == input((LANE + 3) % SIZE));
    CHECK(sub_group_rotate(own, -1) == input((LANE - 1) % SIZE));
    CHECK(sub_group_clustered_rotate(own, 3, 4) == input(LANE / 4 * 4 + (LANE + 3) % 4));
    out[get_global_linear_id()] = wrong;
}
