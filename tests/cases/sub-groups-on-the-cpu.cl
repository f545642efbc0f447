/*!
[config]
name: sub-groups-on-the-cpu
build_options: -cl-std=CL3.0
dimensions: 2

[test]
name: usual in 7 by 6
kernel_name: usual
global_size: 7 6 0
local_size: 7 6 0
arg_out: 0 buffer int[42] 0 103 306 609 1012 1515 2102 2805 3608 4511 5514 6601 7804 9107 10510 12013 1616 3319 \
  5122 7025 9028 11131 13318 15621 18024 20527 23130 25817 28620 31523 34526 37629 3232 \
  6535 9938 13441 17034 20737 24540 28433 32436 36539

[test]
name: usual in 32 by 1
kernel_name: usual
global_size: 32 1 0
local_size: 32 1 0
arg_out: 0 buffer int[32] 0 103 306 609 1012 1515 2102 2805 3608 4511 5514 6601 7804 9107 10510 12013 1616 3319 \
  5122 7025 9028 11131 13318 15621 18024 20527 23130 25817 28620 31523 34526 37629

[test]
name: of_4 in 7 by 6
kernel_name: of_4
global_size: 7 6 0
local_size: 7 6 0
arg_out: 0 buffer int[42] 0 103 302 601 404 907 1506 2205 808 1711 2710 3809 1212 2515 3914 5413 1616 3319 5118 \
  7017 2020 4123 6322 8621 2424 4927 7526 10225 2828 5731 8730 11829 3232 6535 9934 13433 \
  3636 7339 11138 15037 4040 8141

[test]
name: of_4 in 32 by 1
kernel_name: of_4
global_size: 32 1 0
local_size: 32 1 0
arg_out: 0 buffer int[32] 0 103 302 601 404 907 1506 2205 808 1711 2710 3809 1212 2515 3914 5413 1616 3319 5118 \
  7017 2020 4123 6322 8621 2424 4927 7526 10225 2828 5731 8730 11829

[test]
name: of_8 in 7 by 6
kernel_name: of_8
global_size: 7 6 0
local_size: 7 6 0
arg_out: 0 buffer int[42] 0 103 306 601 1004 1507 2102 2805 808 1711 2714 3809 5012 6315 7710 9213 1616 3319 5122 \
  7017 9020 11123 13318 15621 2424 4927 7530 10225 13028 15931 18926 22029 3232 6535 9938 \
  13433 17036 20739 24534 28437 4040 8141

[test]
name: of_8 in 32 by 1
kernel_name: of_8
global_size: 32 1 0
local_size: 32 1 0
arg_out: 0 buffer int[32] 0 103 306 601 1004 1507 2102 2805 808 1711 2714 3809 5012 6315 7710 9213 1616 3319 5122 \
  7017 9020 11123 13318 15621 2424 4927 7530 10225 13028 15931 18926 22029

[test]
name: of_32 in 7 by 6
kernel_name: of_32
global_size: 7 6 0
local_size: 7 6 0
arg_out: 0 buffer int[42] 0 103 306 609 1012 1515 2118 2821 3624 4527 5530 6601 7804 9107 10510 12013 13616 15319 \
  17122 19025 21028 23131 25302 27605 30008 32511 35114 37817 40620 43523 46526 49629 3232 \
  6535 9938 13441 17034 20737 24540 28433 32436 36539

[test]
name: of_32 in 32 by 1
kernel_name: of_32
global_size: 32 1 0
local_size: 32 1 0
arg_out: 0 buffer int[32] 0 103 306 609 1012 1515 2118 2821 3624 4527 5530 6601 7804 9107 10510 12013 13616 15319 \
  17122 19025 21028 23131 25302 27605 30008 32511 35114 37817 40620 43523 46526 49629

[test]
name: each sub-group waits for the next
kernel_name: waits
global_size: 40 1 0
local_size: 40 1 0
arg_out: 0 buffer int[40] 200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215 116 117 118 119 120 121 \
  122 123 124 125 126 127 128 129 130 131 32 33 34 35 36 37 38 39

[test]
name: a lock
kernel_name: locks
global_size: 40 1 0
local_size: 40 1 0
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 576

[test]
name: a subroutine
kernel_name: calls
global_size: 5 4 0
local_size: 5 4 0
arg_out: 0 buffer int[20] 0 32 36 40 37 41 38 14 39 36 40 44 34 38 28 46 56 46 50 40

[test]
name: Intel's shuffles and blocks
kernel_name: blocks
global_size: 8 1 0
local_size: 8 1 0
arg_in: 0 buffer uint[16] 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
arg_out: 1 buffer uint[32] 13 14 15 16 17 18 19 20 16 17 18 19 20 21 22 23 11 10 13 12 15 14 17 16 25 24 23 22 21 \
  20 19 18

[test]
name: halves and doubles
kernel_name: reals
global_size: 20 1 0
local_size: 20 1 0
arg_out: 0 buffer float[20] 76 75 78 77 80 79 82 81 84 83 86 85 88 87 90 89 71 70 73 72
!*/

#define SCAN_AND_SHUFFLE                                                                          \
    {                                                                                             \
        int id = get_local_linear_id();                                                           \
        int other = sub_group_shuffle(id, get_sub_group_local_id() * 3 % get_sub_group_size());   \
        out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sub_group_scan_inclusive_add(id) * 100 + other; \
    }

kernel void usual(global int *out) SCAN_AND_SHUFFLE
__attribute__((intel_reqd_sub_group_size(4))) kernel void of_4(global int *out) SCAN_AND_SHUFFLE
__attribute__((intel_reqd_sub_group_size(8))) kernel void of_8(global int *out) SCAN_AND_SHUFFLE
__attribute__((intel_reqd_sub_group_size(32))) kernel void of_32(global int *out) SCAN_AND_SHUFFLE

kernel void waits(global int *out)
{
    local atomic_int finished;
    int kept[3], place = get_num_sub_groups() - 1 - get_sub_group_id();
    atomic_store_explicit(&finished, 0, memory_order_relaxed, memory_scope_work_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    kept[get_local_id(0) % 3] = get_local_id(0);
    if (get_sub_group_local_id() == 0)
        while (atomic_load_explicit(&finished, memory_order_acquire, memory_scope_work_group) != place)
            continue;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    int before = atomic_load_explicit(&finished, memory_order_relaxed, memory_scope_work_group);
    out[get_global_id(0)] = before * 100 + kept[get_global_id(0) % 3];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (get_sub_group_local_id() == 0)
        atomic_fetch_add_explicit(&finished, 1, memory_order_release, memory_scope_work_group);
}

kernel void locks(volatile global int *state)
{
    int size = sub_group_reduce_add(1);
    while (atomic_cmpxchg(state, 0, 1))
        continue;
    state[1] += size;
    atomic_xchg(state, 0);
}

__attribute__((noinline)) int mix(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += (get_sub_group_local_id() * i + get_sub_group_id() + get_local_id(1)) % 7;
    return sum;
}

kernel void calls(global int *out)
{
    out[get_global_linear_id()] = mix(5) + mix(9);
}

__attribute__((intel_reqd_sub_group_size(8))) kernel void blocks(global const uint *in, global uint *out)
{
    uint2 rows = intel_sub_group_block_read2(in);
    uint4 moved = (uint4)(intel_sub_group_shuffle_down(rows.x, rows.y, 3), intel_sub_group_shuffle_up(rows.x, rows.y, 2),
                          intel_sub_group_shuffle_xor(rows.x, 1), intel_sub_group_shuffle(rows, 7 - get_local_id(0)).y);
    intel_sub_group_block_write4(out, moved);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void reals(global float *out)
{
    half own = get_local_id(0);
    out[get_global_id(0)] = sub_group_reduce_add(own / 2) + sub_group_reduce_max((double)own) + sub_group_shuffle_xor(own, 1);
}
