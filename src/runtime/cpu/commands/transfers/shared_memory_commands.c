/* The commands on shared virtual memory and on unified shared memory. */
#include "runtime/cpu/commands/transfers/shared_memory_commands.h"

#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/transfers/mapping.h"
#include "runtime/cpu/memory/unified_memory.h"
#include "runtime/cpu/objects/entry_points.h"

struct free_command {
    struct command command;
    svm_free_callback callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int free_pointers(struct command *command, struct participant *participant)
{
    (void)participant;
    struct free_command *freeing = (struct free_command *)command;
    if (freeing->callback) {
        freeing->callback(command->event.queue, freeing->count, freeing->pointers, freeing->user_data);
        return CL_SUCCESS;
    }
    for (cl_uint i = 0; i < freeing->count; i++)
        anycl__cpu_clSVMFree(command->event.context, freeing->pointers[i]);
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

static cl_int copy(const struct enqueue *enqueue, void *target, const void *source, size_t size)
{
    TRY(anycl__enqueue_check(enqueue));
    REQUIRE(enqueue->queue->context, target && source, CL_INVALID_VALUE, "a pointer is NULL");
    struct place to = host_place(target), from = host_place(source);
    REQUIRE(enqueue->queue->context, !anycl__places_overlap(linear_box(size), &to, &from), CL_MEM_COPY_OVERLAP,
            "the source and the target overlap");
    return anycl__enqueue_copy(enqueue, linear_box(size), to, from);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *target,
                                                 const void *source, size_t size, cl_uint wait_count,
                                                 const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MEMCPY, wait_count, wait_list, event, blocking};
    return copy(&enqueue, target, source, size);
}

static cl_int fill(const struct enqueue *enqueue, void *target, const void *pattern, size_t pattern_size, size_t size)
{
    TRY(anycl__enqueue_check(enqueue));
    REQUIRE(enqueue->queue->context, target && pattern_size > 0 && (uintptr_t)target % pattern_size == 0,
            CL_INVALID_VALUE, "the pointer is NULL, or not aligned to the pattern's size, %zu", pattern_size);
    return anycl__enqueue_fill(enqueue, linear_box(size), host_place(target), pattern, pattern_size);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueSVMMemFill(cl_command_queue queue, void *target, const void *pattern,
                                                  size_t pattern_size, size_t size, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_SVM_MEMFILL, wait_count, wait_list, event, false};
    return fill(&enqueue, target, pattern, pattern_size, size);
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

cl_int CL_API_CALL anycl__cpu_clMemBlockingFreeINTEL(cl_context context, void *pointer)
{
    TRY(anycl__check_unified_allocation(context, pointer));
    if (pointer)
        TRY(anycl__queues_wait(context));
    return anycl__cpu_clMemFreeINTEL(context, pointer);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *target,
                                                   const void *source, size_t size, cl_uint wait_count,
                                                   const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_MEMCPY_INTEL, wait_count, wait_list, event, blocking};
    return copy(&enqueue, target, source, size);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMemFillINTEL(cl_command_queue queue, void *target, const void *pattern,
                                                    size_t pattern_size, size_t size, cl_uint wait_count,
                                                    const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_MEMFILL_INTEL, wait_count, wait_list, event, false};
    return fill(&enqueue, target, pattern, pattern_size, size);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMemsetINTEL(cl_command_queue queue, void *target, cl_int value, size_t size,
                                                   cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return anycl__cpu_clEnqueueMemFillINTEL(queue, target, &(cl_uchar){(cl_uchar)value}, 1, size, wait_count, wait_list,
                                            event);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                                       cl_mem_migration_flags flags, cl_uint wait_count,
                                                       const cl_event *wait_list, cl_event *event)
{
    (void)pointer, (void)size; /* there is nowhere else for memory to go */
    struct enqueue enqueue = {queue, CL_COMMAND_MIGRATEMEM_INTEL, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    TRY(anycl__check_migration_flags(queue->context, flags));
    return anycl__command_submit_empty(&enqueue);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                                      cl_mem_advice_intel advice, cl_uint wait_count,
                                                      const cl_event *wait_list, cl_event *event)
{
    (void)pointer, (void)size;
    struct enqueue enqueue = {queue, CL_COMMAND_MEMADVISE_INTEL, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, advice == 0, CL_INVALID_VALUE, "the device knows no advice 0x%x", advice);
    return anycl__command_submit_empty(&enqueue);
}
