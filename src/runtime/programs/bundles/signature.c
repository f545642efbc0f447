/* Answers questions about kernels from their signatures. */
#include "runtime/programs/bundles/signature.h"

#include "runtime/core/checks.h"

const struct bundle_kernel *anycl__find_signature(const struct bundle_image *image, const char *name)
{
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (strcmp(image->kernels[i].name, name) == 0)
            return &image->kernels[i];
    return NULL;
}

static cl_kernel_arg_address_qualifier address_space(const struct bundle_argument *argument)
{
    switch (argument->kind) {
    case ARGUMENT_GLOBAL:
    case ARGUMENT_IMAGE:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ARGUMENT_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ARGUMENT_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

cl_int anycl__reply_argument_info(const struct bundle_kernel *signature, cl_uint index, cl_kernel_arg_info name,
                                  struct info_reply reply)
{
    REQUIRE(NULL, index < signature->argument_count, CL_INVALID_ARG_INDEX, "kernel '%s' has no argument %u",
            signature->name, index);
    const struct bundle_argument *argument = &signature->arguments[index];
    REQUIRE(NULL, argument->type_name[0], CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "kernel '%s' was built without -cl-kernel-arg-info", signature->name);
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return REPLY_VALUE(reply, cl_kernel_arg_address_qualifier, address_space(argument));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return REPLY_VALUE(reply, cl_kernel_arg_access_qualifier, argument->access);
    case CL_KERNEL_ARG_TYPE_NAME:
        return reply_text(reply, argument->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return REPLY_VALUE(reply, cl_kernel_arg_type_qualifier, argument->type_qualifiers);
    case CL_KERNEL_ARG_NAME:
        return reply_text(reply, argument->name);
    default:
        return CL_INVALID_VALUE;
    }
}
