/* Launches whose rows are too short to fill vectors, and the builds for them: see ABI_KERNEL_SPANS. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_SPANS_H
#define ANYCL_RUNTIME_CPU_LAUNCH_SPANS_H

#include "runtime/cpu/launch/code/module.h"

/* Whether the launch is one to ask for a spanning build for, and if so with which compiler_request.span_size. */
bool anycl__find_span_size(const struct loaded_kernel *kernel, const struct abi_launch *launch, uint32_t size[3]);

/* Sets a tile that the spanning build of an ABI_KERNEL_GROUP_INDEPENDENT kernel can run, of about that many items. */
void anycl__tile_for_span(const struct loaded_kernel *kernel, uint64_t items, struct abi_launch *launch);

/* The number of groups that a chunk needs to fill the build's vectors. */
uint64_t anycl__span_grain(const struct abi_kernel *build, const struct abi_launch *launch);

#endif
