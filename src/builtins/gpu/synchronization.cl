/* Barriers, fences and the functions that tell address spaces apart, on each vendor's primitives. */
#include "builtins/gpu/primitives.h"
#include "builtins/overloads.h"

HELPER bool is_beyond_group(cl_mem_fence_flags flags, memory_scope scope)
{
    return (flags & ~CLK_LOCAL_MEM_FENCE) && (scope == memory_scope_device || scope == memory_scope_all_svm_devices);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (order == memory_order_relaxed)
        return;
    if (is_beyond_group(flags, scope))
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __anycl_group_fence();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (is_beyond_group(flags, scope))
        __atomic_thread_fence(__ATOMIC_RELEASE);
    __anycl_barrier();
    if (is_beyond_group(flags, scope))
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags)
{
    __anycl_barrier();
}

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    __anycl_barrier();
}

/* clang turns to_global and its kin into calls of these. */
global void *__to_global(void *pointer)
{
    return __anycl_points_to_local(pointer) || __anycl_points_to_private(pointer) ? 0 : (global void *)pointer;
}

local void *__to_local(void *pointer)
{
    return __anycl_points_to_local(pointer) ? (local void *)pointer : 0;
}

void *__to_private(void *pointer)
{
    return __anycl_points_to_private(pointer) ? pointer : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const void *pointer)
{
    return __anycl_points_to_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void *pointer)
{
    return get_fence((const void *)pointer);
}

int __anycl_has_fma(void)
{
    return 1;
}

int __anycl_has_rounding(void)
{
    return 1;
}

int __anycl_has_scaling(void)
{
    return 0;
}

int __anycl_estimate_bits(void)
{
    return 0;
}

/* These are never reached, but definitions are checked before the optimiser finds that out. */
double __anycl_rsqrt_estimate_double(double x)
{
    __builtin_unreachable();
}

float __anycl_scale(float x, float y)
{
    __builtin_unreachable();
}

double __anycl_scale_double(double x, double y)
{
    __builtin_unreachable();
}

float __anycl_fraction(float x)
{
    __builtin_unreachable();
}
