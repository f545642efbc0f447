/* What a spanning build needs of a launch. */
#include "runtime/cpu/launch/spans.h"

#include "runtime/cpu/objects/arithmetic.h"

enum { SMALL_PLANE = 64 }; /* in work-items: up to this size, lanes span the planes of a range too */

static bool has_small_planes(const uint64_t global[3])
{
    return global[2] > 1 && global[1] <= SMALL_PLANE / global[0];
}

static bool find_range_size(const struct loaded_kernel *kernel, const uint64_t global[3], uint32_t size[3])
{
    if (global[0] >= ABI_SHORT_ROW || kernel->builds[0].vector_dimension != 0 || volume(global) == global[0])
        return false;
    size[0] = (uint32_t)global[0];
    size[1] = has_small_planes(global) ? (uint32_t)global[1] : 0;
    size[2] = 0;
    return true;
}

bool anycl__find_span_size(const struct loaded_kernel *kernel, const struct abi_launch *launch, uint32_t size[3])
{
    if (!kernel_has_flag(kernel, ABI_KERNEL_MAY_SPAN) || kernel->spanning_build)
        return false;
    if (kernel_has_flag(kernel, ABI_KERNEL_GROUP_INDEPENDENT))
        return find_range_size(kernel, launch->global_size, size);
    const uint64_t *local = launch->local_size;
    if (local[0] >= ABI_SHORT_ROW || volume(local) == 1)
        return false;
    for (unsigned d = 0; d < 3; d++) {
        if (launch->global_size[d] % local[d] != 0)
            return false;
        size[d] = (uint32_t)local[d];
    }
    if (kernel_has_flag(kernel, ABI_KERNEL_JOINS_GROUPS))
        return launch->global_size[0] > local[0];
    return volume(local) > local[0] && local[kernel->builds[0].vector_dimension] < ABI_SHORT_ROW;
}

void anycl__tile_for_span(const struct loaded_kernel *kernel, uint64_t items, struct abi_launch *launch)
{
    unsigned last = has_small_planes(launch->global_size) ? 2 : 1;
    uint64_t slice = 1;
    for (unsigned d = 0; d < 3; d++) {
        launch->local_size[d] = d < last ? launch->global_size[d] : 1;
        slice *= launch->local_size[d];
    }
    uint64_t count = larger(smaller(items, ABI_MAX_GROUP_SIZE) / slice, 1);
    /* So many slices make a whole number of vectors. */
    uint64_t granule = larger(kernel->builds[kernel->spanning_build].lane_count >> __builtin_ctzll(slice), 1);
    launch->local_size[last] = smaller(count < granule ? count : count - count % granule, launch->global_size[last]);
}

uint64_t anycl__span_grain(const struct abi_kernel *build, const struct abi_launch *launch)
{
    bool joins_groups = build->flags & ABI_KERNEL_SPANS && build->flags & ABI_KERNEL_JOINS_GROUPS;
    return joins_groups ? larger(build->lane_count >> __builtin_ctzll(launch->local_size[0]), 1) : 1;
}
