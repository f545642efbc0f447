/*!
# More groups in y and in z than a GPU launches at once. A driver then splits the grid, and the hardware's own group
# numbers start again from 0 in each part.
[config]
kernel_name: test
dimensions: 3

[test]
name: 70,000 groups in y
global_size: 2 140000 1
local_size: 1 2 1
global_offset: 5 7 0
arg_in: 0 uint 1
arg_in: 1 buffer ulong[5] repeat 0
arg_out: 1 buffer ulong[5] 140006 69999 70000 140000 7
arg_in: 2 buffer uint[2] 0 0
arg_out: 2 buffer uint[2] 280000 0

[test]
name: 131,073 groups in z
global_size: 1 1 131073
local_size: 1 1 1
global_offset: 0 3 11
arg_in: 0 uint 2
arg_in: 1 buffer ulong[5] repeat 0
arg_out: 1 buffer ulong[5] 131083 131072 131073 131073 11
arg_in: 2 buffer uint[2] 0 0
arg_out: 2 buffer uint[2] 131073 0
!*/

kernel void test(uint d, global ulong *last, global uint *counts)
{
    size_t place = get_group_id(d) * get_local_size(d) + get_local_id(d);
    atomic_inc(&counts[get_global_id(d) != place + get_global_offset(d)]);
    if (place == get_global_size(d) - 1 && get_group_id(0) == 0) {
        last[0] = get_global_id(d);
        last[1] = get_group_id(d);
        last[2] = get_num_groups(d);
        last[3] = get_global_size(d);
        last[4] = get_global_offset(d);
    }
}
