/* What the commands on images and mappings share with those on buffers. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_BUFFER_COMMANDS_H
#define ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_BUFFER_COMMANDS_H

#include "runtime/cpu/commands/transfers/transfer.h"

/* Checks that `size` bytes from `offset` on lie in a buffer of the queue's context, and finds them. */
cl_int anycl__buffer_locate(const struct enqueue *enqueue, cl_mem buffer, size_t offset, size_t size,
                            struct place *place);

/* Copies between an object's place and the application's memory, in the direction that `access` names. */
cl_int anycl__enqueue_host_copy(const struct enqueue *enqueue, unsigned access, struct box box, struct place object,
                                struct place host);

/* Copies between two objects' places, which must not overlap. */
cl_int anycl__enqueue_object_copy(const struct enqueue *enqueue, struct box box, struct place target,
                                  struct place source);

#endif
