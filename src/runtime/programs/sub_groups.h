/* clGetKernelSubGroupInfo for a kernel whose sub-groups AnyCL's compiler has made. They are runs of one size in the
 * order of the linear local ids, whatever the shape of the group. */
#ifndef ANYCL_RUNTIME_PROGRAMS_SUB_GROUPS_H
#define ANYCL_RUNTIME_PROGRAMS_SUB_GROUPS_H

#include "bundle/format/bundle.h"
#include "runtime/core/info.h"

struct sub_group_query {
    cl_kernel_sub_group_info name;
    size_t input_size;
    const void *input;
    struct info_reply reply;
};

/* In work-items. */
struct sub_group_limits {
    size_t usual_size;       /* of a sub-group, unless the kernel requires another */
    size_t largest_group;    /* of this kernel */
    cl_context told_context; /* as for REQUIRE */
};

size_t anycl__sub_group_size(const struct bundle_kernel *signature, size_t usual_size);

cl_int anycl__reply_sub_group_info(const struct bundle_kernel *signature, struct sub_group_limits limits,
                                   struct sub_group_query query);

#endif
