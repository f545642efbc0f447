/*!
[config]
name: float-atomics
build_options: -cl-std=CL3.0

[test]
name: global_float
kernel_name: global_float
global_size: 512 0 0
local_size: 64 0 0
arg_in: 0 buffer float[5] 1.0 1.0 9.0 -9.0 7.0
arg_out: 0 buffer float[5] 257.0 -127.0 -3.0 4.0 7.0

[test]
name: local_float
kernel_name: local_float
global_size: 128 0 0
local_size: 64 0 0
arg_out: 0 buffer float[8] repeat 33.0 -15.0 -3.0 4.0

[test]
name: global_double
kernel_name: global_double
global_size: 512 0 0
local_size: 64 0 0
arg_in: 0 buffer double[5] 1.0 1.0 9.0 -9.0 7.0
arg_out: 0 buffer double[5] 257.0 -127.0 -3.0 4.0 7.0

[test]
name: local_double
kernel_name: local_double
global_size: 128 0 0
local_size: 64 0 0
arg_out: 0 buffer double[8] repeat 33.0 -15.0 -3.0 4.0

[test]
name: global_half
kernel_name: global_half
global_size: 512 0 0
local_size: 64 0 0
arg_in: 0 buffer ushort[5] 0x3c00 0x3c00 0x4880 0xc880 0x4700
arg_out: 0 buffer ushort[5] 0x5c04 0xd7f0 0xc200 0x4400 0x4700

[test]
name: local_half
kernel_name: local_half
global_size: 128 0 0
local_size: 64 0 0
arg_out: 0 buffer ushort[8] repeat 0x5020 0xcb80 0xc200 0x4400

[test]
name: swaps
kernel_name: swaps
global_size: 4 0 0
arg_in: 0 buffer ushort[4] 0x3c00 0x4000 0x4200 0x4400
arg_out: 0 buffer ushort[4] 0xbc00 0xc000 0xc200 0xc400
arg_out: 1 buffer float[4] 11.0 22.0 33.0 44.0
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* Every partial sum is exact, so the order does not matter. */
#define UPDATE(type, totals)                                                                                      \
    type own = (int)(get_local_id(0) % 8) - 3;                                                                    \
    atomic_fetch_add(totals, own);                                                                                \
    atomic_fetch_sub_explicit(totals + 1, (type)0.25f, memory_order_relaxed);                                     \
    atomic_fetch_min_explicit(totals + 2, own == 0 ? (type)NAN : own, memory_order_relaxed, memory_scope_device); \
    atomic_fetch_max(totals + 3, own);

#define KERNELS(type)                                                                 \
    kernel void global_##type(global atomic_##type *totals)                           \
    {                                                                                 \
        UPDATE(type, totals)                                                          \
    }                                                                                 \
    kernel void local_##type(global type *out)                                        \
    {                                                                                 \
        local atomic_##type totals[4];                                                \
        size_t item = get_local_id(0);                                                \
        if (item < 4)                                                                 \
            atomic_store(totals + item, (type)1);                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                 \
        UPDATE(type, totals)                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                 \
        if (item < 4)                                                                 \
            out[4 * get_group_id(0) + item] = atomic_load(totals + item);             \
    }

KERNELS(half)
KERNELS(float)
KERNELS(double)

kernel void swaps(global atomic_half *halves, global float *out)
{
    size_t i = get_global_id(0);
    atomic_half *own = halves + i;
    half first = atomic_fetch_add(own, 9 * atomic_load(own));
    out[i] = first + atomic_exchange(own, -first);
}
