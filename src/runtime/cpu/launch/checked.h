/* Launches of kernels that were built for `anycl check`. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CHECKED_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CHECKED_H

#include "runtime/core/checker.h"
#include "runtime/cpu/commands/partition.h"
#include "runtime/cpu/launch/kernel.h"

/* Tells the checker of the kernel's arguments as they are now. */
cl_int anycl__checked_begin(cl_kernel kernel, const struct abi_kernel *code, const uint64_t *chosen_local_size,
                            struct launch_checks **checks);

/* Runs one thread's share. */
cl_int anycl__checked_run(struct launch_checks *checks, const struct abi_launch *launch,
                          const struct abi_worker *worker, struct share *share);

#endif
