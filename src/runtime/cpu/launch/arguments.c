/* Setting and querying the arguments of a kernel object. */
#include "runtime/cpu/launch/code/prefetch.h"
#include "runtime/cpu/launch/kernel.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/cpu/objects/sampler.h"
#include "runtime/programs/bundles/signature.h"

#define REQUIRE_ARGUMENT(kernel, index, condition, code, problem)                                                \
    REQUIRE((kernel)->context, condition, code, "argument %u of kernel %s %s", index, (kernel)->signature->name, \
            problem)

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    REQUIRE_ARGUMENT(kernel, index, index < kernel->signature->argument_count, CL_INVALID_ARG_INDEX, "does not exist");
    if (kernel->deferred)
        anycl__prefetch_expect(kernel->deferred);
    return CL_SUCCESS;
}

static cl_int store(cl_kernel kernel, cl_uint index, const void *bytes, cl_mem memory)
{
    memcpy(kernel->block + kernel->interface->argument_offsets[index], bytes,
           argument_size(&kernel->signature->arguments[index]));
    kernel->arguments[index] = (struct argument_state){.is_set = true, .memory = memory};
    return CL_SUCCESS;
}

/* The application's handle need not be aligned. */
static void *read_handle(const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    return handle;
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    REQUIRE_ARGUMENT(kernel, index, !buffer || (is_buffer(buffer) && buffer->context == kernel->context),
                     CL_INVALID_MEM_OBJECT, "takes NULL or a buffer of the kernel's context");
    return store(kernel, index, &(uint64_t){buffer ? (uintptr_t)buffer->data : 0}, buffer);
}

static cl_int set_image(cl_kernel kernel, cl_uint index, cl_mem image)
{
    const struct bundle_argument *argument = &kernel->signature->arguments[index];
    REQUIRE_ARGUMENT(kernel, index, is_image(image) && image->context == kernel->context, CL_INVALID_MEM_OBJECT,
                     "takes an image of the kernel's context");
    REQUIRE_ARGUMENT(kernel, index, image->type == argument->image_type, CL_INVALID_ARG_VALUE,
                     "takes another type of image");
    cl_mem_flags forbidding = argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
                              : argument->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                                                                                    : 0;
    REQUIRE_ARGUMENT(kernel, index, !(image->flags & forbidding), CL_INVALID_ARG_VALUE,
                     "needs an access that the image's flags deny");
    return store(kernel, index, &(uint64_t){(uintptr_t)&image->image}, image);
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    REQUIRE_ARGUMENT(kernel, index, is_object(sampler, OBJECT_SAMPLER) && sampler->context == kernel->context,
                     CL_INVALID_SAMPLER, "takes a sampler of the kernel's context");
    return store(kernel, index, &(uint64_t){sampler->bits}, NULL);
}

static cl_int set_local(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    REQUIRE_ARGUMENT(kernel, index, !value, CL_INVALID_ARG_VALUE, "is local memory, so its value must be NULL");
    kernel->arguments[index] = (struct argument_state){.is_set = true, .local_size = size};
    return CL_SUCCESS;
}

static bool takes_buffer(const struct bundle_argument *argument)
{
    return argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT;
}

cl_int CL_API_CALL anycl__cpu_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    TRY(check_index(kernel, index));
    const struct bundle_argument *argument = &kernel->signature->arguments[index];
    if (argument->kind == ARGUMENT_LOCAL)
        return set_local(kernel, index, size, value);
    REQUIRE_ARGUMENT(kernel, index, value || takes_buffer(argument),
                     argument->kind == ARGUMENT_SAMPLER ? CL_INVALID_SAMPLER : CL_INVALID_ARG_VALUE,
                     "needs a value, not NULL");
    REQUIRE(kernel->context, size == argument_size(argument), CL_INVALID_ARG_SIZE,
            "argument %u of kernel %s has %zu bytes, not %zu", index, kernel->signature->name, argument_size(argument),
            size);
    if (takes_buffer(argument))
        return set_buffer(kernel, index, read_handle(value));
    if (argument->kind == ARGUMENT_IMAGE)
        return set_image(kernel, index, read_handle(value));
    if (argument->kind == ARGUMENT_SAMPLER)
        return set_sampler(kernel, index, read_handle(value));
    return store(kernel, index, value, NULL);
}

cl_int CL_API_CALL anycl__cpu_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    TRY(check_index(kernel, index));
    REQUIRE_ARGUMENT(kernel, index, takes_buffer(&kernel->signature->arguments[index]), CL_INVALID_ARG_VALUE,
                     "is not a global or constant pointer");
    TRY(store(kernel, index, &(uint64_t){(uintptr_t)pointer}, NULL));
    kernel->arguments[index].is_shared_pointer = true;
    return CL_SUCCESS;
}

/* Kernels can reach all memory, so it matters only that they are said to: see is_reached_indirectly. */
cl_int CL_API_CALL anycl__cpu_clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                                  const void *value)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    bool names_list = name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL;
    bool names_switch = name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM ||
                        name == CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL ||
                        name == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL ||
                        name == CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL;
    bool is_list = names_list && size % sizeof(void *) == 0 && (value || size == 0);
    bool is_switch = names_switch && size == sizeof(cl_bool) && value;
    REQUIRE(kernel->context, is_list || is_switch, CL_INVALID_VALUE,
            "the setting 0x%x is unknown, or its value is NULL or has the wrong size", name);
    kernel->has_indirect_access |= is_list ? size > 0 : memcmp(value, &(cl_bool){CL_FALSE}, size) != 0;
    return CL_SUCCESS;
}

uint64_t anycl__kernel_local_memory_size(cl_kernel kernel, const struct loaded_kernel *code)
{
    uint64_t size = code->builds[0].local_memory_size;
    for (uint32_t i = 0; i < kernel->signature->argument_count; i++)
        size = saturating_add(size, kernel->arguments[i].local_size);
    return size;
}

cl_int CL_API_CALL anycl__cpu_clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                                 size_t capacity, void *value, size_t *size)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    return anycl__reply_argument_info(kernel->signature, index, name, (struct info_reply){capacity, value, size});
}
