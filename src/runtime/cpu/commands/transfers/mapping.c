/* Mapping, unmapping and migrating: commands that move no data here, and only take their place in the order. */
#include "runtime/cpu/commands/transfers/mapping.h"

#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/commands/transfers/buffer_commands.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/lock.h"

#include <stdlib.h>

cl_int anycl__check_map_flags(cl_context context, cl_map_flags flags)
{
    REQUIRE(context, flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)),
            CL_INVALID_VALUE, "the map flags 0x%llx are unknown or exclude each other", (unsigned long long)flags);
    return CL_SUCCESS;
}

static void add_mapping(cl_mem memory, struct mapping *mapping)
{
    lock_device();
    mapping->next = memory->mappings;
    memory->mappings = mapping;
    memory->map_count++;
    unlock_device();
}

/* Returns NULL if the pointer is not mapped. */
static struct mapping *remove_mapping(cl_mem memory, const void *pointer)
{
    lock_device();
    struct mapping **link = &memory->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    if (mapping) {
        *link = mapping->next;
        memory->map_count--;
    }
    unlock_device();
    return mapping;
}

static cl_int submit_holding(const struct enqueue *enqueue, cl_mem memory)
{
    struct command *command = anycl__command_create(enqueue, sizeof *command);
    REQUIRE_MEMORY(memory->context, command);
    anycl__command_hold(command, memory, NULL);
    return anycl__command_submit(command, enqueue);
}

cl_int anycl__enqueue_map(const struct enqueue *enqueue, cl_map_flags flags, struct place place)
{
    cl_mem memory = place.owner;
    TRY(anycl__check_map_flags(memory->context, flags));
    unsigned access = (flags & CL_MAP_READ ? HOST_READS : 0) | (flags & ~(cl_map_flags)CL_MAP_READ ? HOST_WRITES : 0);
    TRY(anycl__memory_check_host_access(memory, access));
    struct mapping *mapping = malloc(sizeof *mapping);
    REQUIRE_MEMORY(memory->context, mapping);
    mapping->pointer = place.start;
    add_mapping(memory, mapping);

    cl_int status = submit_holding(enqueue, memory);
    if (status != CL_SUCCESS)
        free(remove_mapping(memory, place.start));
    return status;
}

static cl_int map_buffer(const struct enqueue *enqueue, cl_mem buffer, cl_map_flags flags, cl_buffer_region range,
                         struct place *place)
{
    TRY(anycl__enqueue_check(enqueue));
    TRY(anycl__buffer_locate(enqueue, buffer, range.origin, range.size, place));
    REQUIRE(buffer->context, range.size > 0, CL_INVALID_VALUE, "the size to map is 0");
    return anycl__enqueue_map(enqueue, flags, *place);
}

void *CL_API_CALL anycl__cpu_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                                const cl_event *wait_list, cl_event *event, cl_int *error)
{
    struct enqueue enqueue = {queue, CL_COMMAND_MAP_BUFFER, wait_count, wait_list, event, blocking};
    struct place place = {0};
    cl_int status = map_buffer(&enqueue, buffer, flags, (cl_buffer_region){offset, size}, &place);
    return reply_object(place.start, status, error);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer,
                                                      cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    TRY(anycl__enqueue_check_memory(&enqueue, &memory, 1));
    struct mapping *mapping = remove_mapping(memory, pointer);
    REQUIRE(queue->context, mapping, CL_INVALID_VALUE,
            "the pointer is not one that a map call returned for the object");

    cl_int status = submit_holding(&enqueue, memory);
    if (status == CL_SUCCESS)
        free(mapping);
    else
        add_mapping(memory, mapping);
    return status;
}

cl_int anycl__check_migration_flags(cl_context context, cl_mem_migration_flags flags)
{
    cl_mem_migration_flags known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    REQUIRE(context, !(flags & ~known), CL_INVALID_VALUE, "the migration flags 0x%llx have unknown bits",
            (unsigned long long)flags);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                                         cl_mem_migration_flags flags, cl_uint wait_count,
                                                         const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, wait_list, event, false};
    TRY(anycl__enqueue_check(&enqueue));
    REQUIRE(queue->context, count > 0 && objects, CL_INVALID_VALUE, "the list of memory objects is empty");
    TRY(anycl__enqueue_check_memory(&enqueue, objects, count));
    TRY(anycl__check_migration_flags(queue->context, flags));
    return anycl__command_submit_empty(&enqueue);
}
