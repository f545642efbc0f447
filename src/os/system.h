/* What the folder of each system gives to the portable files of src/os, and they to it. Private to src/os. */
#ifndef ANYCL_OS_SYSTEM_H
#define ANYCL_OS_SYSTEM_H

#include "os/cpu.h"
#include "os/file.h"
#include "os/process.h"

enum { OS_DEFAULT_STACK_SIZE = 1 << 20, OS_WAITING_ROOMS = 127 };

/* Where threads wait for a word on systems without a futex. */
static inline size_t waiting_room_of(const _Atomic uint32_t *word)
{
    return (uintptr_t)word / sizeof *word % OS_WAITING_ROOMS;
}

/* Takes a data cache into a description, in any order. */
void anycl__cpu_note_cache(struct os_cpu_description *description, unsigned level, uint64_t size, uint32_t line_size);

/* Fills in what the system knows and the processor has not told, which is still zero. */
void anycl__cpu_describe_from_system(struct os_cpu_description *description);

/* Takes about 0.1 ms, and rounds to 100 MHz. */
uint32_t anycl__cpu_measure_megahertz(void);

/* Adds a folder's names in any order, "." and ".." included. */
bool anycl__folder_read(const char *path, struct os_names *list);

/* Makes one folder whose parent exists. */
bool anycl__folder_make_one(const char *path);

/* A name beside `path` that no other thread or process is using, for the caller to free(). */
char *anycl__temporary_path(const char *path);

/* Appends to a child's output. On failure, says in `result` why the child must be stopped. */
bool anycl__output_append(struct os_output *output, const void *data, size_t size, size_t limit,
                          struct os_process_result *result);

#endif
