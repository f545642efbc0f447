/*!
[config]
name: sub-group-shuffles
build_options: -cl-std=CL3.0
dimensions: 3

[test]
name: shuffles, whole sub-groups
kernel_name: shuffles
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: shuffles, a partial sub-group
kernel_name: shuffles
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1

[test]
name: shuffles, rows of whole sub-groups
kernel_name: shuffles
global_size: 64 4 1
local_size: 32 2 1
arg_out: 0 buffer int[256] repeat -1

[test]
name: shuffles, sub-groups that span rows
kernel_name: shuffles
global_size: 10 7 1
local_size: 5 7 1
arg_out: 0 buffer int[70] repeat -1

[test]
name: small_types, whole sub-groups
kernel_name: small_types
global_size: 128 1 1
local_size: 64 1 1
arg_out: 0 buffer int[128] repeat -1

[test]
name: small_types, a partial sub-group
kernel_name: small_types
global_size: 90 1 1
local_size: 45 1 1
arg_out: 0 buffer int[90] repeat -1
!*/

/* Sizes differ between devices, so each work-item works out what it should get. It reports a wrong line, or -1. */
#define CHECK(condition) wrong = (condition) ? wrong : __LINE__
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()

int input(uint lane)
{
    return (lane * 7 + get_sub_group_id() * 3 + get_group_id(0)) % 23 - 9;
}

kernel void shuffles(global int *out)
{
    int wrong = -1, own = input(LANE);
    uint other = (LANE * 5 + 3) % SIZE;
    CHECK(sub_group_shuffle(own, other) == input(other));
    CHECK(sub_group_shuffle((long)own << 31, other) == (long)input(other) << 31);
    for (uint distance = 1; distance < get_max_sub_group_size(); distance += 3) {
        float across = sub_group_shuffle_xor((float)own, distance);
        int below = sub_group_shuffle_up(own, distance), above = sub_group_shuffle_down(own, distance);
        CHECK((LANE ^ distance) >= SIZE || across == input(LANE ^ distance));
        CHECK(LANE < distance || below == input(LANE - distance));
        CHECK(LANE + distance >= SIZE || above == input(LANE + distance));
    }
    out[get_global_linear_id()] = wrong;
}

kernel void small_types(global int *out)
{
    int wrong = -1, own = input(LANE), sum = 0, last = input(SIZE - 1);
    for (uint lane = 0; lane < SIZE; lane++)
        sum += input(lane);
    CHECK(sub_group_reduce_add((uchar)own) == (uchar)sum);
    CHECK(sub_group_reduce_add((short)own) == sum);
    CHECK(sub_group_shuffle((char)own, SIZE - 1) == last);
    CHECK(all(sub_group_broadcast((short3)(own, 1, -own), SIZE - 1) == (short3)(last, 1, -last)));
    out[get_global_linear_id()] = wrong;
}
