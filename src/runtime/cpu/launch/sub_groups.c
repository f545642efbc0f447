/* Tells an application how a kernel's groups divide into sub-groups. */
#include "runtime/programs/sub_groups.h"

#include "runtime/cpu/launch/kernel.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

cl_int CL_API_CALL anycl__cpu_clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                                                      cl_kernel_sub_group_info name, size_t input_size,
                                                      const void *input, size_t capacity, void *value, size_t *size)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    if (device)
        REQUIRE_DEVICE(kernel->context, device);
    struct sub_group_limits limits = {ABI_SUB_GROUP_SIZE, largest_kernel_group(kernel), kernel->context};
    return anycl__reply_sub_group_info(kernel->signature, limits,
                                       (struct sub_group_query){name, input_size, input, {capacity, value, size}});
}

cl_int CL_API_CALL anycl__cpu_clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device,
                                                         cl_kernel_sub_group_info name, size_t input_size,
                                                         const void *input, size_t capacity, void *value, size_t *size)
{
    return anycl__cpu_clGetKernelSubGroupInfo(kernel, device, name, input_size, input, capacity, value, size);
}
