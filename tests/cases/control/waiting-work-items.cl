/*!
[config]
name: waiting-work-items

[test]
name: a lock
kernel_name: locked_sum
global_size: 96 0 0
local_size: 48 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 4560

[test]
name: a lock made of a retried exchange
kernel_name: sum_under_bit
global_size: 96 0 0
local_size: 48 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 4560

[test]
name: a chain of groups
kernel_name: chained_scan
global_size: 80 0 0
local_size: 20 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[4] repeat 0
arg_out: 2 buffer int[80] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 22 24 26 28 30 32 34 36 38 40 42 44 \
  46 48 50 52 54 56 58 60 63 66 69 72 75 78 81 84 87 90 93 96 99 102 105 108 111 114 117 120 124 128 132 136 140 144 \
  148 152 156 160 164 168 172 176 180 184 188 192 196

[test]
name: a queue
kernel_name: drain_queue
global_size: 99 0 0
local_size: 33 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[10] repeat 0
arg_out: 1 buffer int[10] 0 528 1056 1584 2112 2640 3168 3696 4224 4752
arg_in: 2 int 10

[test]
name: the last group
kernel_name: last_group_sums
global_size: 800 0 0
local_size: 16 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[50] repeat 0
arg_in: 2 buffer int[1] 0
arg_out: 2 buffer int[1] 319600
!*/

/* Work-items that wait for each other through atomics. Lanes that ran in lockstep could wait for ever. */

/* The form that GPU programmers use, with the release inside the loop. An optimiser may move it out. */
kernel void locked_sum(volatile global int *lock, volatile global int *sum)
{
    bool is_done = false;
    while (!is_done) {
        if (atomic_cmpxchg(lock, 0, 1) == 0) {
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            *sum += get_global_id(0);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_xchg(lock, 0);
            is_done = true;
        }
    }
}

int set_bits(volatile global int *word, int bits)
{
    int old;
    do
        old = *word;
    while (atomic_cmpxchg(word, old, old | bits) != old);
    return old;
}

/* The inner loop waits for nobody, but the outer one does. The maths, which adds 0, makes vectors look worthwhile. */
kernel void sum_under_bit(volatile global int *lock, volatile global int *sum)
{
    float id = get_global_id(0);
    int term = id + (int)exp(-id - 1);
    bool is_done = false;
    while (!is_done) {
        if ((set_bits(lock, 1) & 1) == 0) {
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            *sum += term;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_xchg(lock, 0);
            is_done = true;
        }
    }
}

/* Groups take tickets, so the one that each waits for has already started. */
kernel void chained_scan(volatile global int *ticket, volatile global int *ends, global int *out)
{
    local int own, before;
    if (get_local_id(0) == 0) {
        own = atomic_inc(ticket);
        int seen = 0;
        while (own > 0 && (seen = atomic_add(&ends[own - 1], 0)) == 0)
            ;
        before = seen;
        atomic_xchg(&ends[own], seen + (own + 1) * (int)get_local_size(0));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[own * get_local_size(0) + get_local_id(0)] = before + (own + 1) * get_local_id(0);
}

/* Persistent groups draw tasks until none is left. */
kernel void drain_queue(volatile global int *next, global int *out, int tasks)
{
    local int task;
    for (;;) {
        if (get_local_id(0) == 0)
            task = atomic_inc(next);
        barrier(CLK_LOCAL_MEM_FENCE);
        int own = task;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own >= tasks)
            return;
        atomic_add(&out[own], own * get_local_id(0));
    }
}

/* The group that finishes last adds up what all of them left. */
kernel void last_group_sums(volatile global int *finished, volatile global int *partial, global int *total)
{
    local bool is_last;
    atomic_add(&partial[get_group_id(0)], get_global_id(0));
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        is_last = atomic_inc(finished) == get_num_groups(0) - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last)
        for (uint i = get_local_id(0); i < get_num_groups(0); i += get_local_size(0))
            atomic_add(total, atomic_or(&partial[i], 0));
}
