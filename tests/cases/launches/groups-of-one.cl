/*!
[config]
name: groups-of-one
kernel_name: row_sums

[test]
name: lone work-items
global_size: 36 0 0
local_size: 1 0 0
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 2 buffer int[4] NULL
arg_out: 1 buffer int[36] repeat 36001 36005 36012 36004 36011 36021

[test]
name: with an offset
global_size: 36 0 0
global_offset: 5 0 0
local_size: 1 0 0
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 2 buffer int[4] NULL
arg_out: 1 buffer int[36] repeat 36001 36005 36012 36004 36011 36021

[test]
name: pairs
global_size: 72 0 0
local_size: 2 0 0
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 2 buffer int[4] NULL
arg_out: 1 buffer int[36] repeat 36001 36005 36012 36004 36011 36021
!*/

/* Groups that share a vector must each have their own local memory, of both kinds. */
kernel void row_sums(global const int *values, global int *sums, local int *partial)
{
    local int row[3];
    int group = get_group_id(0), own = get_local_id(0), size = get_local_size(0), length = group % 3 + 1;
    for (int i = own; i < length; i += size)
        row[i] = values[group % 6 + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[own] = 0;
    for (int i = own; i < length; i += size)
        partial[own] += row[length - 1 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own == 0)
        sums[group] = 1000 * get_num_groups(0) + partial[0] + (size > 1 ? partial[1] : 0);
}
