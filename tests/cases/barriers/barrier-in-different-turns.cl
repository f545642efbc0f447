/*!
[config]
name: barrier-in-different-turns

[test]
name: two meetings
kernel_name: meet_twice
global_size: 48 0 0
local_size: 24 0 0
arg_in: 0 buffer int[48] repeat 0
arg_out: 0 buffer int[48] repeat 1 103 205
arg_in: 1 buffer int[48] repeat 1 2 3
arg_in: 2 int 2
!*/

/* Every work-item meets the barrier equally often, but in turns of its own, so the counter is not the group's. */

kernel void meet_twice(global int *out, global const int *periods, int meetings)
{
    int i = get_global_id(0), period = periods[i], seen = 0;
    for (int turn = 0, met = 0; met < meetings; turn++) {
        if ((turn + 1) % period != 0)
            continue;
        barrier(CLK_GLOBAL_MEM_FENCE);
        seen = 100 * seen + turn;
        met++;
    }
    out[i] = seen;
}
