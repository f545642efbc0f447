/* What the built-in device tells `anycl profile` that no OpenCL call can. A program linked today will meet a newer
 * command, so the name never changes, and the struct grows only at its end. */
#ifndef ANYCL_RUNTIME_CORE_OBSERVER_H
#define ANYCL_RUNTIME_CORE_OBSERVER_H

#include <stddef.h>
#include <stdint.h>

/* An extension function of the built-in platform, of the type of anycl__observe. */
#define OBSERVE_FUNCTION "anycl_observe"

struct observer {
    /* On the thread of the clBuildProgram, if no bundle serves it. */
    void (*builds_source)(const char *source, size_t size, const char *target);
    /* On any thread. The name is NULL for all of a program's kernels, and the start is from anycl__clock_now. */
    void (*has_generated)(const char *kernel, uint64_t start);
    /* On the thread that enqueues a kernel. The count is 0 for a draft. */
    void (*launches)(uint32_t lane_count);
};

extern const struct observer *_Atomic anycl__observer; /* or NULL */

void anycl__observe(const struct observer *observer);

#endif
