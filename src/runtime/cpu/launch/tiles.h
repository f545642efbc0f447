/* The shape of a launch's groups, where the runtime gets to choose it. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_TILES_H
#define ANYCL_RUNTIME_CPU_LAUNCH_TILES_H

#include "bundle/limits.h"
#include "runtime/cpu/launch/schedule.h"

enum { CHUNKS_PER_THREAD = 4, CHUNKS_PER_THREAD_IF_UNEVEN = 32, MODEST_PRIVATE_MEMORY = MEBIBYTE };

/* Chooses a local size that divides the global size, for an application that gave none. */
void anycl__choose_local_size(const struct loaded_kernel *kernel, uint64_t largest_group, struct abi_launch *launch);

/* Sets schedule->across and schedule->thin_width, and returns whether strips are worth a trial. */
bool anycl__find_strips(struct schedule *schedule, const uint64_t global[3]);

uint64_t anycl__strip_width(const struct schedule *schedule, unsigned build);

/* Sets the local size of an ABI_KERNEL_GROUP_INDEPENDENT kernel, for `width` threads that take chunk_items at a time.
 * During a trial with strips the tile is a band, which is as high as a strip and a whole number of strips long. */
void anycl__choose_tile(const struct schedule *schedule, uint64_t chunk_items, unsigned width,
                        struct abi_launch *launch);

#endif
