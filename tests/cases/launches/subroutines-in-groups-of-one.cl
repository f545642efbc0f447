/*!
[config]
name: subroutines-in-groups-of-one
kernel_name: places

[test]
name: lone work-items
global_size: 36 0 0
local_size: 1 0 0
arg_in: 0 buffer int[4] 2 0 3 1
arg_out: 1 buffer int[36] repeat 36101 36110 36123 36100 36112 36121

[test]
name: pairs
global_size: 36 0 0
local_size: 2 0 0
arg_in: 0 buffer int[4] 2 0 3 1
arg_out: 1 buffer int[36] repeat 18201 18210 18213 18220 18222 18231
!*/

/* A subroutine that is given a private array must still see its own group, although the lanes span groups. */
__attribute__((noinline)) int place(const int *order, int start)
{
    int at = start;
    for (int i = 0; i < start; i++)
        at = order[at];
    return 1000 * get_num_groups(0) + 100 * get_local_size(0) + 10 * (get_group_id(0) % 3 + get_local_id(0)) + at;
}

kernel void places(global const int *values, global int *out)
{
    int order[4], id = get_global_id(0);
    for (int i = 0; i < 4; i++)
        order[i] = values[i];
    out[id] = id % 2 ? place(order, id % 3) : place(order, id % 3 + 1) + 1;
}
