/* The time, memory and stack that one step of a build may take, and what to tell the user when a step dies. */
#ifndef ANYCL_COMPILER_SUPPORT_RESOURCES_H
#define ANYCL_COMPILER_SUPPORT_RESOURCES_H

#include "bundle/containers/buffer.h"

#include <stdint.h>
#include <sys/types.h>

struct resources {
    uint64_t seconds, memory_size, stack_size;
    bool has_small_stack; /* so a fault most likely means that the code is nested too deeply */
};

/* Neither gives more time or memory than this process has, so a user's `ulimit` holds. clang gets less, in step with
 * its text, so that macros that multiply without end are stopped early. */
struct resources step_resources(void);
struct resources clang_resources(size_t text_size);

/* `process` is a child, or 0 for this one. */
void limit_resources(pid_t process, struct resources resources);

/* Has the calling process killed when the one that started it ends, however that comes about. It lasts across exec.
 * Linux takes the end of the starting thread for that, so `parent` must have only one. */
void end_with_parent(pid_t parent);

/* A process that has ended. */
struct process_end {
    const char *name, *messages;
    int status; /* from wait() */
    struct resources resources;
};

/* Appends what it printed, less any dump of its stack. If it failed without saying why, this says it. */
void log_process_end(const struct process_end *end, struct buffer *log);

#endif
