/* The commands that copy and fill memory. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_TRANSFER_H
#define ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_TRANSFER_H

#include "runtime/cpu/commands/command.h"
#include "runtime/cpu/memory/box.h"

enum { LARGEST_PATTERN = 128 };

/* These take an enqueue call that has been checked. */
cl_int anycl__enqueue_copy(const struct enqueue *enqueue, struct box box, struct place target, struct place source);

/* Checks the pattern too, which is copied. */
cl_int anycl__enqueue_fill(const struct enqueue *enqueue, struct box box, struct place target, const void *pattern,
                           size_t pattern_size);

#endif
