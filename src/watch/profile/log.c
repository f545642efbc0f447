/* Records go into files that are mapped, so each costs no system call and outlasts a crash. */
#include "os/lock.h"
#include "watch/profile/profiler.h"

#include <string.h>
#include <sys/mman.h>

enum { FIRST_PART = 64 << 10, LARGEST_USUAL_PART = 4 << 20 };

static struct os_mutex lock;
static char *part;
static size_t part_size, used;

void forget_log(void)
{
    lock = (struct os_mutex){0};
    part = NULL;
    part_size = used = 0;
}

static char *reserve(size_t size)
{
    if (size > part_size - used) {
        if (part)
            munmap(part, part_size);
        part_size = part_size < FIRST_PART ? FIRST_PART : part_size < LARGEST_USUAL_PART ? 2 * part_size : part_size;
        part_size = size > part_size ? size : part_size;
        part = share_with_command(part_size);
        part_size = part ? part_size : 0;
        used = 0;
    }
    used += part ? size : 0;
    return part ? part + used - size : NULL;
}

void write_record(struct profile_record record, const struct bytes *texts, size_t text_count)
{
    size_t size = sizeof record;
    for (size_t i = 0; i < text_count; i++)
        size += texts[i].size + 1;
    size += -size % _Alignof(struct profile_record);
    anycl__mutex_lock(&lock);
    char *place = size <= UINT32_MAX ? reserve(size) : NULL;
    if (place) {
        char *text = mempcpy(place, &record, sizeof record);
        for (size_t i = 0; i < text_count; i++)
            text = (char *)mempcpy(text, texts[i].data, texts[i].size) + 1;
        atomic_store_explicit((_Atomic uint32_t *)place, (uint32_t)size, memory_order_release);
    }
    anycl__mutex_unlock(&lock);
}

void write_named_record(struct profile_record record, const char *name)
{
    write_record(record, &(struct bytes){name, strlen(name)}, 1);
}
