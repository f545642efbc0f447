/* Mapping. It copies nothing: the application gets a pointer to the object's own data. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_MAPPING_H
#define ANYCL_RUNTIME_CPU_COMMANDS_TRANSFERS_MAPPING_H

#include "runtime/cpu/commands/transfers/transfer.h"

cl_int anycl__check_map_flags(cl_context context, cl_map_flags flags);

/* Maps place.start, for an enqueue call that has been checked. */
cl_int anycl__enqueue_map(const struct enqueue *enqueue, cl_map_flags flags, struct place place);

cl_int anycl__check_migration_flags(cl_context context, cl_mem_migration_flags flags);

#endif
