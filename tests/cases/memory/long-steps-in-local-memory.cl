/*!
[config]
name: long-steps-in-local-memory
kernel_name: strided
global_size: 64 0 0
local_size: 64 0 0

[test]
name: a step of one
arg_in: 1 int 1
arg_out: 0 buffer int[64] repeat 3 7

[test]
name: a step that leaves one work-item busy
arg_in: 1 int 0x1000000
arg_out: 0 buffer int[64] 3 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 \
                          1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2 1 2
!*/

/* One busy work-item passes the test that the step is 1. The idle ones' addresses are then far outside the array. */
kernel void strided(global int *out, int step)
{
    local int values[64];
    int id = get_local_id(0);
    values[id] = id % 2 + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = step;
    if (id * step < 64)
        values[id * step] = 4 * values[id * step] - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = values[id];
}
