/* Runs a launch with a kernel's draft. If that turns out to take long, the rest of the launch gets proper code. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_DRAFT_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_DRAFT_H

#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/launch/code/deferred.h"

struct draft_launch {
    struct kernel_form *draft;
    const struct abi_launch *launch;
    uint64_t local_memory_size;
    _Atomic uint64_t *time; /* gains the nanoseconds spent in the draft */
};

/* One thread's share. */
cl_int anycl__draft_run(const struct draft_launch *work, struct participant *participant);

#endif
