/* The entry points that put a wrapper around a vendor's program, and those of kernels, which keep it alive. */
#include "runtime/api/entry_points.h"

#include "runtime/core/object.h"
#include "runtime/programs/calls.h"
#include "runtime/programs/vendors/wrapper.h"

cl_program CL_API_CALL anycl__api_clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                                            const size_t *lengths, cl_int *error)
{
    return anycl__program_create_with_source(context, count, strings, lengths, error);
}

cl_program CL_API_CALL anycl__api_clCreateProgramWithBinary(cl_context context, cl_uint device_count,
                                                            const cl_device_id *devices, const size_t *sizes,
                                                            const unsigned char **binaries, cl_int *statuses,
                                                            cl_int *error)
{
    return anycl__program_create_with_binary(context, device_count, devices, sizes, binaries, statuses, error);
}

cl_program CL_API_CALL anycl__api_clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *error)
{
    return anycl__program_create_with_il(context, il, size, error);
}

cl_program CL_API_CALL anycl__api_clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                                const char *options, cl_uint input_count, const cl_program *inputs,
                                                program_callback callback, void *user_data, cl_int *error)
{
    return anycl__program_link(context, device_count, devices, options, input_count, inputs, callback, user_data,
                               error);
}

static bool is_built_in(cl_kernel kernel)
{
    return anycl__dispatch_of(kernel) == &anycl__cpu_dispatch;
}

cl_int CL_API_CALL anycl__api_clRetainKernel(cl_kernel kernel)
{
    if (!kernel)
        return CL_INVALID_KERNEL;
    return is_built_in(kernel) ? anycl__cpu_dispatch.clRetainKernel(kernel) : anycl__vendor_kernel_retain(kernel);
}

cl_int CL_API_CALL anycl__api_clReleaseKernel(cl_kernel kernel)
{
    if (!kernel)
        return CL_INVALID_KERNEL;
    return is_built_in(kernel) ? anycl__cpu_dispatch.clReleaseKernel(kernel) : anycl__vendor_kernel_release(kernel);
}

cl_kernel CL_API_CALL anycl__api_clCloneKernel(cl_kernel kernel, cl_int *error)
{
    if (!kernel)
        return reply_object(NULL, CL_INVALID_KERNEL, error);
    return is_built_in(kernel) ? DISPATCH(clCloneKernel, kernel, error) : anycl__vendor_kernel_clone(kernel, error);
}

cl_int CL_API_CALL anycl__api_clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                                              size_t *size)
{
    if (!kernel)
        return CL_INVALID_KERNEL;
    if (is_built_in(kernel))
        return DISPATCH(clGetKernelInfo, kernel, name, capacity, value, size);
    return anycl__vendor_kernel_get_info(kernel, name, (struct info_reply){capacity, value, size});
}

cl_int CL_API_CALL anycl__api_clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                                 size_t capacity, void *value, size_t *size)
{
    if (!kernel)
        return CL_INVALID_KERNEL;
    if (is_built_in(kernel))
        return DISPATCH(clGetKernelArgInfo, kernel, index, name, capacity, value, size);
    return anycl__vendor_kernel_get_argument_info(kernel, index, name, (struct info_reply){capacity, value, size});
}

cl_int CL_API_CALL anycl__api_clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                                                      cl_kernel_sub_group_info name, size_t input_size,
                                                      const void *input, size_t capacity, void *value, size_t *size)
{
    if (!kernel)
        return CL_INVALID_KERNEL;
    if (is_built_in(kernel))
        return DISPATCH(clGetKernelSubGroupInfo, kernel, device, name, input_size, input, capacity, value, size);
    return anycl__vendor_kernel_get_sub_group_info(
        kernel, device, (struct sub_group_query){name, input_size, input, {capacity, value, size}}, false);
}

cl_int CL_API_CALL anycl__api_clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device,
                                                         cl_kernel_sub_group_info name, size_t input_size,
                                                         const void *input, size_t capacity, void *value, size_t *size)
{
    if (!kernel || is_built_in(kernel))
        return anycl__api_clGetKernelSubGroupInfo(kernel, device, name, input_size, input, capacity, value, size);
    return anycl__vendor_kernel_get_sub_group_info(
        kernel, device, (struct sub_group_query){name, input_size, input, {capacity, value, size}}, true);
}
