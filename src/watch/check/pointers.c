/* The origin of a pointer that comes from memory. One within global memory is known by its address. The others, and
 * those that have strayed from their objects, are remembered when they are stored. In any doubt a pointer gets the
 * extent of object 0, which allows nearly everything. */
#include "watch/check/launch.h"

#include <stdlib.h>

enum { MOST_REMEMBERED = 1 << 20, MOST_OVERLAPPING = 16 };

/* The first by address, and so the outermost, or NULL. An address just past an object counts if it is in no other. */
static const struct object *find_object(const struct launch_checks *checks, uint64_t address)
{
    size_t low = 0, high = checks->addressed_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (checks->by_address[middle]->extent.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct object *inside = NULL, *ended = NULL;
    for (size_t i = low; i > 0 && low - i < MOST_OVERLAPPING; i--) {
        const struct object *object = checks->by_address[i - 1];
        uint64_t end = object->extent.start + object->extent.size;
        if (address < end && inside && end < inside->extent.start + inside->extent.size)
            return NULL; /* neither holds the other */
        inside = address < end ? object : inside;
        ended = address == end ? object : ended;
    }
    return inside ? inside : ended;
}

void remember_pointer(struct check_frame *frame, uint64_t address, uint64_t offset, uint64_t size, uint32_t tag)
{
    struct thread_checks *thread = thread_of(frame);
    const struct object *object = object_of(thread, tag);
    if (!object->role || object->is_image || (object->extent.start && offset < size))
        return;
    struct check_extent *extent = table_get(&thread->remembered, address);
    if (extent) {
        if (extent->start != address - offset || extent->size != size)
            *extent = thread->objects[0].extent;
        return;
    }
    extent = thread->remembered.count < MOST_REMEMBERED ? malloc(sizeof *extent) : NULL;
    if (!extent || !table_put(&thread->remembered, address, extent)) {
        free(extent);
        return;
    }
    const struct object *other = find_object(thread->checks, address);
    bool is_ambiguous = other && other->extent.start != address - offset;
    *extent = is_ambiguous ? thread->objects[0].extent : (struct check_extent){address - offset, size, tag};
}

static bool is_in_thread_memory(const struct thread_checks *thread, uint64_t address)
{
    const struct abi_worker *worker = thread->worker;
    return address - (uintptr_t)worker->local_memory < worker->local_memory_size ||
           address - (uintptr_t)worker->private_memory <
               abi_private_memory_size(thread->checks->code, thread->launch.local_size);
}

const struct check_extent *recall_pointer(struct check_frame *frame, uint64_t address)
{
    struct thread_checks *thread = thread_of(frame);
    const struct check_extent *extent = table_get(&thread->remembered, address);
    if (!extent) {
        const struct object *object = find_object(thread->checks, address);
        extent = object ? &object->extent : &thread->objects[0].extent;
    }
    thread->has_lost_pointer |= !extent->tag && is_in_thread_memory(thread, address);
    return extent;
}
