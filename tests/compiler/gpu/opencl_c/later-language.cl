/*!
# What OpenCL C 1.2 lacks, and the back end therefore writes out.
[config]
build_options: -cl-std=CLC++
dimensions: 1

[test]
name: generic pointers in memory
kernel_name: gather
global_size: 4 0 0
local_size: 1 0 0
arg_in: 0 buffer int[5] 10 0 0 0 0
arg_out: 0 buffer int[5] 10 1010 2020 30 7

[test]
name: collectives of a group with more work-items than there are slots
kernel_name: collect
global_size: 600 0 0
local_size: 600 0 0
arg_out: 0 buffer int[600] repeat 1
!*/

static const int seven[] = {6, 7};

kernel void gather(global int *data)
{
    local int shared;
    int own = 30, i = get_global_id(0);
    shared = 20;
    const int *volatile places[] = {data, &shared, &own, &seven[1]};
    const int *place = places[i];
    data[1 + i] = *place + (i < 3 ? 1000 * (to_global(place) != nullptr) + 2000 * (to_local(place) != nullptr) : 0);
}

kernel void collect(global int *out)
{
    int i = get_local_id(0);
    int before = work_group_scan_exclusive_add(i), highest = work_group_scan_inclusive_max(i % 300);
    int sum = work_group_reduce_add(i), chosen = work_group_broadcast(3 * i, 517);
    out[i] = before == i * (i - 1) / 2 && highest == min(i, 299) && sum == 179700 && chosen == 1551;
}
