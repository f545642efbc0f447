/* Which extension each function of sub-groups belongs to. They are the driver's own, and an image states its need. */
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

/* The first whose text is in a name decides. */
static const struct {
    const char *text;
    uint32_t feature;
} extensions[] = {
    {"rotate", FEATURE_SUB_GROUP_ROTATION},
    {"clustered", FEATURE_SUB_GROUP_CLUSTERS},
    {"shuffle_up", FEATURE_SUB_GROUP_RELATIVE_SHUFFLES},
    {"shuffle_down", FEATURE_SUB_GROUP_RELATIVE_SHUFFLES},
    {"shuffle", FEATURE_SUB_GROUP_SHUFFLES},
    {"ballot", FEATURE_SUB_GROUP_BALLOTS},
    {"_mask", FEATURE_SUB_GROUP_BALLOTS},
    {"broadcast_first", FEATURE_SUB_GROUP_BALLOTS},
    {"non_uniform_broadcast", FEATURE_SUB_GROUP_BALLOTS},
    {"non_uniform_reduce", FEATURE_SUB_GROUP_ARITHMETIC},
    {"non_uniform_scan", FEATURE_SUB_GROUP_ARITHMETIC},
    {"non_uniform", FEATURE_SUB_GROUP_VOTES},
    {"elect", FEATURE_SUB_GROUP_VOTES},
};

uint32_t needs_of_sub_group_function(const char *name, struct number_type first)
{
    if (!starts_with(name, "sub_group_") && !(starts_with(name, "get_") && strstr(name, "sub_group")))
        return 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strstr(name, extensions[i].text))
            return FEATURE_SUB_GROUPS | extensions[i].feature;
    bool is_extended = first.width > 1 || (first.bits < 32 && first.kind != NUMBER_FLOAT);
    return FEATURE_SUB_GROUPS | (is_extended ? FEATURE_SUB_GROUP_TYPES : 0);
}
