/* What the profiler in a program leaves for `anycl profile`. Both come from one build, so the form is free to change.
 */
#ifndef ANYCL_WATCH_PROFILE_RECORDS_H
#define ANYCL_WATCH_PROFILE_RECORDS_H

#include <stdint.h>

enum record_kind {
    RECORD_QUEUE,      /* the device's name; `amount` is 1 for the built-in one */
    RECORD_KERNEL,     /* its name; `amount` is the work-items in its vectors, or 0 */
    RECORD_TRANSFER,   /* what it does; `amount` is its bytes */
    RECORD_UNFINISHED, /* `amount` commands had failed or not ended */
    RECORD_BUILD,      /* the call, the kernels and the options; `amount` is the same for programs that are alike */
    RECORD_SOURCE,     /* the text, the target and the working folder, within the build on its thread */
    RECORD_GENERATION, /* the kernel's name */
    RECORD_WAIT,       /* the call */
    RECORD_KIND_COUNT
};

/* It is followed by the texts that its kind lists, each with a NUL, and then by zeros up to a multiple of 8 bytes. */
struct profile_record {
    uint32_t size; /* with all that; a 0 ends the file */
    uint32_t kind;
    uint64_t track;   /* the queue's number, or else the thread's */
    uint64_t program; /* its handle, which a later one may have again */
    uint64_t amount;
    uint64_t called, returned;   /* by the host's clock, in nanoseconds */
    uint64_t queued, start, end; /* by the device's */
    uint64_t global[3];          /* with zeros for unused dimensions */
    uint32_t local[3], reserved;
};

#endif
