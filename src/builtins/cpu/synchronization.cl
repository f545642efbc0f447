/* Barriers, fences and the functions that tell address spaces apart. One thread runs a whole group, so only what
 * other groups or the host may observe needs a fence. */
#include "builtins/overloads.h"
#include "builtins/primitives.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    bool beyond_group = scope == memory_scope_device || scope == memory_scope_all_svm_devices;
    if (!(flags & CLK_GLOBAL_MEM_FENCE) || !beyond_group || order == memory_order_relaxed)
        return;
    if (order == memory_order_seq_cst)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    __anycl_barrier();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags)
{
    __anycl_barrier();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    __anycl_barrier();
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
}

/* clang turns to_global and its kin into calls of these. */
global void *__to_global(void *pointer)
{
    ulong address = (ulong)pointer;
    return (__anycl_is_local(address) | __anycl_is_private(address)) ? 0 : (global void *)pointer;
}

local void *__to_local(void *pointer)
{
    return __anycl_is_local((ulong)pointer) ? (local void *)pointer : 0;
}

private void *__to_private(void *pointer)
{
    return __anycl_is_private((ulong)pointer) ? (private void *)pointer : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const void *pointer)
{
    return __anycl_is_local((ulong)pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void *pointer)
{
    return get_fence((const void *)pointer);
}
