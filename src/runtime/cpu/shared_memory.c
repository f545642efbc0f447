/* The calls on shared virtual memory. */
#include "runtime/cpu/shared_memory.h"

#include "runtime/cpu/arithmetic.h"
#include "runtime/cpu/context.h"
#include "runtime/cpu/device.h"
#include "runtime/cpu/entry_points.h"
#include "runtime/cpu/lock.h"
#include "runtime/cpu/mapping.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/queue.h"

enum { LARGEST_ALIGNMENT = 64 << 10 };

/* Lies just before the application's bytes. The device lock guards the links. */
struct shared_allocation {
    struct shared_allocation *next, **link;
    struct storage storage;
    size_t size;
};

struct free_command {
    struct command command;
    svm_free_callback callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int check_allocation(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    cl_svm_mem_flags access = flags & MEMORY_KERNEL_ACCESS, sharing = flags & ~access;
    REQUIRE(context,
            (!access || is_power_of_two(access)) &&
                (!sharing || (sharing & ~(cl_svm_mem_flags)CL_MEM_SVM_ATOMICS) == CL_MEM_SVM_FINE_GRAIN_BUFFER),
            CL_INVALID_VALUE, "the flags 0x%llx are unknown or do not go together", (unsigned long long)flags);
    REQUIRE(context, size > 0 && size <= anycl__device_max_allocation(), CL_INVALID_BUFFER_SIZE,
            "an allocation has from 1 to %llu bytes, not %zu", (unsigned long long)anycl__device_max_allocation(),
            size);
    REQUIRE(context, alignment == 0 || (is_power_of_two(alignment) && alignment <= LARGEST_ALIGNMENT), CL_INVALID_VALUE,
            "the alignment %u is not a power of two up to %d", alignment, LARGEST_ALIGNMENT);
    return CL_SUCCESS;
}

void *CL_API_CALL anycl__cpu_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (check_allocation(context, flags, size, alignment) != CL_SUCCESS)
        return NULL;
    size_t lead = larger(alignment, ABI_ALIGNMENT);
    struct storage storage;
    char *block = anycl__storage_allocate(&context->storage_cache, lead + size, STORAGE_ZEROED, &storage);
    if (!block)
        return NULL;
    struct shared_allocation *allocation = (struct shared_allocation *)align_pointer(block + 1, lead) - 1;

    lock_device();
    *allocation = (struct shared_allocation){context->shared_allocations, &context->shared_allocations, storage, size};
    if (allocation->next)
        allocation->next->link = &allocation->next;
    context->shared_allocations = allocation;
    unlock_device();
    return allocation + 1;
}

static void free_allocation(cl_context context, void *pointer)
{
    if (!pointer)
        return;
    struct shared_allocation *allocation = (struct shared_allocation *)pointer - 1;
    lock_device();
    *allocation->link = allocation->next;
    if (allocation->next)
        allocation->next->link = allocation->link;
    unlock_device();
    anycl__storage_free(&context->storage_cache, allocation->storage);
}

void CL_API_CALL anycl__cpu_clSVMFree(cl_context context, void *pointer)
{
    if (is_object(context, OBJECT_CONTEXT))
        free_allocation(context, pointer);
}

void anycl__shared_memory_free_all(cl_context context)
{
    while (context->shared_allocations)
        free_allocation(context, context->shared_allocations + 1);
}

size_t anycl__shared_memory_extent(cl_context context, const void *address)
{
    lock_device();
    const struct shared_allocation *allocation = context->shared_allocations;
    while (allocation && (uintptr_t)address - (uintptr_t)(allocation + 1) >= allocation->size)
        allocation = allocation->next;
    size_t extent = allocation ? (uintptr_t)(allocation + 1) + allocation->size - (uintptr_t)address : 0;
    unlock_device();
    return extent;
}

static cl_int free_pointers(struct command *command, struct participant *participant)
{
    (void)participant;
    struct free_command *freeing = (struct free_command *)command;
    if (freeing->callback) {
        freeing->callback(command->event.queue, freeing->count, freeing->pointers, freeing->user_data);
        return CL_SUCCESS;
    }
    for (cl_uint i = 0; i < freeing->count; i++)
        free_allocation(command->event.context, freeing->pointers[i]);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                                               svm_free_callback callback, void *user_data, cl_uint wait_count,
                                               const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_FREE, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, (count == 0) == (pointers == NULL), CL_INVALID_VALUE,
            "the list of pointers must be NULL when its length is 0, and only then");
    struct free_command *freeing = anycl__command_create(&enqueue, sizeof *freeing + count * sizeof *pointers);
    REQUIRE_MEMORY(queue->context, freeing);
    freeing->callback = callback;
    freeing->user_data = user_data;
    freeing->count = count;
    for (cl_uint i = 0; i < count; i++)
        freeing->pointers[i] = pointers[i];
    freeing->command.work = free_pointers;
    freeing->command.plan.brief = !callback;
    freeing->command.calls_application = callback != NULL;
    return anycl__command_submit(&freeing->command, &enqueue);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *target,
                                                 const void *source, size_t size, cl_uint wait_count,
                                                 const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MEMCPY, wait_count, wait_list, event, blocking};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, target && source, CL_INVALID_VALUE, "a pointer is NULL");
    struct place to = host_place(target), from = host_place(source);
    REQUIRE(queue->context, !anycl__places_overlap(linear_box(size), &to, &from), CL_MEM_COPY_OVERLAP,
            "the source and the target overlap");
    return anycl__enqueue_copy(&enqueue, linear_box(size), to, from);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMemFill(cl_command_queue queue, void *target, const void *pattern,
                                                  size_t pattern_size, size_t size, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MEMFILL, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, target && pattern_size > 0 && (uintptr_t)target % pattern_size == 0, CL_INVALID_VALUE,
            "the pointer is NULL, or not aligned to the pattern's size, %zu", pattern_size);
    return anycl__enqueue_fill(&enqueue, linear_box(size), host_place(target), pattern, pattern_size);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                              void *pointer, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                              cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MAP, wait_count, wait_list, event, blocking};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, pointer && size > 0, CL_INVALID_VALUE, "the pointer is NULL, or the size is 0");
    TRY(anycl__check_map_flags(queue->context, flags));
    return anycl__command_submit_empty(&enqueue);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint wait_count,
                                                const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_UNMAP, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, pointer, CL_INVALID_VALUE, "the pointer is NULL");
    return anycl__command_submit_empty(&enqueue);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers,
                                                     const size_t *sizes, cl_mem_migration_flags flags,
                                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    (void)sizes; /* every range of the process is shared memory */
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MIGRATE_MEM, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, count > 0 && pointers, CL_INVALID_VALUE, "the list of pointers is empty");
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(queue->context, pointers[i], CL_INVALID_VALUE, "pointer %u of the list is NULL", i);
    TRY(anycl__check_migration_flags(queue->context, flags));
    return anycl__command_submit_empty(&enqueue);
}
