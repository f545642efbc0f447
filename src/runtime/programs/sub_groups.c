/* Answers from the kernel's signature, so that no code need be asked. */
#include "runtime/programs/sub_groups.h"

#include "bundle/kernel_abi.h"
#include "runtime/core/checks.h"

#include <CL/cl_ext.h>
#include <stdlib.h>

/* Or 0. */
static size_t required_sub_group_size(const struct bundle_kernel *signature)
{
    const char *attribute = strstr(signature->attributes, ABI_SUB_GROUP_ATTRIBUTE "(");
    return attribute ? strtoul(attribute + strlen(ABI_SUB_GROUP_ATTRIBUTE "("), NULL, 10) : 0;
}

size_t anycl__sub_group_size(const struct bundle_kernel *signature, size_t usual_size)
{
    size_t required = required_sub_group_size(signature);
    return required ? required : usual_size;
}

static size_t count_sub_groups(size_t item_count, size_t size)
{
    return item_count / size + (item_count % size != 0);
}

static bool holds_sizes(size_t bytes)
{
    return bytes == sizeof(size_t) || bytes == 2 * sizeof(size_t) || bytes == 3 * sizeof(size_t);
}

static cl_int reply_for_local_size(struct sub_group_limits limits, size_t size, struct sub_group_query query)
{
    REQUIRE(limits.told_context, query.input && holds_sizes(query.input_size), CL_INVALID_VALUE,
            "the query takes a local size of 1, 2 or 3 dimensions");
    size_t local[3] = {1, 1, 1};
    memcpy(local, query.input, query.input_size);
    bool asks_for_count = query.name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    return REPLY_VALUE(query.reply, size_t,
                       asks_for_count ? count_sub_groups(local[0] * local[1] * local[2], size) : size);
}

/* The caller's capacity says how many dimensions it wants. Zeros say that no group has so many whole sub-groups. */
static cl_int reply_local_size(const struct bundle_kernel *signature, struct sub_group_limits limits, size_t size,
                               struct sub_group_query query)
{
    size_t count = 0, bytes = query.reply.capacity || query.reply.value ? query.reply.capacity : 3 * sizeof(size_t);
    REQUIRE(limits.told_context, query.input && query.input_size == sizeof count, CL_INVALID_VALUE,
            "the query takes the number of sub-groups as a size_t");
    REQUIRE(limits.told_context, holds_sizes(bytes), CL_INVALID_VALUE, "a local size has 1, 2 or 3 dimensions");
    memcpy(&count, query.input, sizeof count);
    const uint32_t *required = signature->required_size;
    size_t local[3] = {count * size, 1, 1}, item_count = 1;
    for (size_t d = 0; d < bytes / sizeof(size_t); d++)
        item_count *= local[d] = required[0] ? required[d] : local[d];
    bool is_whole = !required[0] || item_count == (size_t)required[0] * required[1] * required[2];
    if (!count || count > limits.largest_group / size || item_count != count * size || !is_whole)
        memset(local, 0, sizeof local);
    return reply_bytes(query.reply, local, bytes);
}

cl_int anycl__reply_sub_group_info(const struct bundle_kernel *signature, struct sub_group_limits limits,
                                   struct sub_group_query query)
{
    size_t size = anycl__sub_group_size(signature, limits.usual_size);
    switch (query.name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return reply_for_local_size(limits, size, query);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return reply_local_size(signature, limits, size, query);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return REPLY_VALUE(query.reply, size_t, count_sub_groups(limits.largest_group, size));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return REPLY_VALUE(query.reply, size_t, 0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return REPLY_VALUE(query.reply, size_t, required_sub_group_size(signature));
    }
    anycl__report(limits.told_context, CL_INVALID_VALUE, "0x%x is no query about sub-groups", query.name);
    return CL_INVALID_VALUE;
}
