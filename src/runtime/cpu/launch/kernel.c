/* Making, releasing and querying kernel objects. */
#include "runtime/cpu/launch/kernel.h"

#include "runtime/core/guise.h"
#include "runtime/cpu/launch/code/prefetch.h"
#include "runtime/cpu/launch/code/program.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/programs/sub_groups.h"

#include <CL/cl_ext.h>
#include <stdlib.h>

static bool arguments_fit_block(const struct program_kernel *found)
{
    if (found->signature->argument_count != found->code->argument_count)
        return false;
    for (uint32_t i = 0; i < found->code->argument_count; i++) {
        if (!fits_within(found->code->argument_offsets[i], argument_size(&found->signature->arguments[i]),
                         found->code->argument_block_size))
            return false;
    }
    return true;
}

static size_t states_size(const struct bundle_kernel *signature)
{
    return signature->argument_count * sizeof(struct argument_state);
}

static cl_int make_object(cl_program program, const struct program_kernel *found, cl_kernel *created)
{
    cl_context context = anycl__program_context(program);
    REQUIRE(context, arguments_fit_block(found), CL_INVALID_KERNEL_DEFINITION,
            "the code of kernel %s does not match its signature", found->signature->name);
    cl_kernel kernel = calloc(1, sizeof *kernel + states_size(found->signature) + found->code->argument_block_size);
    REQUIRE_MEMORY(context, kernel);
    object_start(&kernel->object, OBJECT_KERNEL, APPLICATION_REFERENCE);
    kernel->context = context;
    kernel->program = program;
    kernel->interface = found->code;
    kernel->deferred = found->deferred;
    kernel->code = found->deferred ? NULL : loaded_kernel_of(found->code);
    if (found->deferred && found->deferred->program->kernel_count == 1)
        anycl__prefetch_expect(found->deferred);
    kernel->signature = found->signature;
    kernel->block = (char *)kernel->arguments + states_size(found->signature);
    *created = kernel;
    return CL_SUCCESS;
}

static cl_int create_kernel(cl_program program, const char *name, size_t index, cl_kernel *created)
{
    struct program_kernel found;
    TRY(anycl__program_attach_kernel(program, name, index, &found));
    cl_int status = make_object(program, &found, created);
    if (status != CL_SUCCESS)
        anycl__program_detach_kernel(program);
    return status;
}

static cl_int create_named_kernel(cl_program program, const char *name, cl_kernel *created)
{
    size_t count;
    TRY(anycl__program_count_kernels(program, &count));
    REQUIRE(anycl__program_context(program), name, CL_INVALID_VALUE, "the kernel's name is NULL");
    return create_kernel(program, name, 0, created);
}

cl_kernel CL_API_CALL anycl__cpu_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    cl_kernel kernel = NULL;
    cl_int status = create_named_kernel(program, name, &kernel);
    return reply_object(kernel, status, error);
}

cl_int CL_API_CALL anycl__cpu_clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels,
                                                       cl_uint *count)
{
    size_t total;
    TRY(anycl__program_count_kernels(program, &total));
    REQUIRE(anycl__program_context(program), !kernels || capacity >= total, CL_INVALID_VALUE,
            "the program has %zu kernels, and there is room for %u", total, capacity);
    for (size_t made = 0; kernels && made < total; made++) {
        cl_int status = create_kernel(program, NULL, made, &kernels[made]);
        if (status == CL_SUCCESS)
            continue;
        while (made > 0)
            anycl__kernel_release(kernels[--made], APPLICATION_REFERENCE);
        return status;
    }
    if (count)
        *count = (cl_uint)total;
    return CL_SUCCESS;
}

static cl_int clone_kernel(cl_kernel source, cl_kernel *created)
{
    REQUIRE_OBJECT(source, OBJECT_KERNEL, CL_INVALID_KERNEL);
    TRY(create_kernel(source->program, source->signature->name, 0, created));
    memcpy((*created)->arguments, source->arguments, states_size(source->signature));
    (*created)->has_indirect_access = source->has_indirect_access;
    memcpy((*created)->block, source->block, source->interface->argument_block_size);
    return CL_SUCCESS;
}

cl_kernel CL_API_CALL anycl__cpu_clCloneKernel(cl_kernel source, cl_int *error)
{
    cl_kernel kernel = NULL;
    cl_int status = clone_kernel(source, &kernel);
    return reply_object(kernel, status, error);
}

void anycl__kernel_release(cl_kernel kernel, uint64_t reference)
{
    if (!object_release(&kernel->object, reference))
        return;
    anycl__program_detach_kernel(kernel->program);
    free(kernel);
}

cl_int CL_API_CALL anycl__cpu_clRetainKernel(cl_kernel kernel)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    object_retain(&kernel->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseKernel(cl_kernel kernel)
{
    REQUIRE_OWNED(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    anycl__kernel_release(kernel, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                                              size_t *size)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return reply_text(reply, kernel->signature->name);
    case CL_KERNEL_NUM_ARGS:
        return REPLY_VALUE(reply, cl_uint, kernel->signature->argument_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&kernel->object));
    case CL_KERNEL_CONTEXT:
        return REPLY_VALUE(reply, cl_context, kernel->context);
    case CL_KERNEL_PROGRAM:
        return REPLY_VALUE(reply, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return reply_text(reply, kernel->signature->attributes);
    }
    return anycl__refuse_query(name);
}

cl_int anycl__kernel_code(cl_kernel kernel, struct loaded_kernel **code)
{
    struct kernel_form *form = kernel->deferred ? &kernel->deferred->forms[FORM_FOR_ANY_LAUNCH] : NULL;
    if (form)
        TRY(anycl__deferred_prepare(form, kernel->context));
    *code = form ? form->first : kernel->code;
    return CL_SUCCESS;
}

/* A partial sub-group runs with a mask, however short the CPU's vectors are. */
static size_t preferred_multiple(const struct bundle_kernel *signature)
{
    return signature->flags & KERNEL_USES_SUB_GROUPS ? anycl__sub_group_size(signature, ABI_SUB_GROUP_SIZE)
                                                     : anycl__device_vector_width(sizeof(cl_float));
}

cl_int CL_API_CALL anycl__cpu_clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                                       cl_kernel_work_group_info name, size_t capacity, void *value,
                                                       size_t *size)
{
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    if (device)
        REQUIRE_DEVICE(kernel->context, device);
    struct info_reply reply = {capacity, value, size};
    const uint32_t *required = kernel->signature->required_size;
    /* Some programs ask these of every kernel, so they need no code. */
    size_t largest_group = largest_kernel_group(kernel);
    uint64_t posed_group = anycl__guise_number(CL_KERNEL_WORK_GROUP_SIZE, largest_group);
    largest_group = smaller(larger(posed_group, (uint64_t)required[0] * required[1] * required[2]), largest_group);
    uint64_t multiple =
        anycl__guise_number(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, preferred_multiple(kernel->signature));
    struct loaded_kernel *code;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return REPLY_VALUE(reply, size_t, largest_group);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return reply_bytes(reply, (size_t[]){required[0], required[1], required[2]}, 3 * sizeof(size_t));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return REPLY_VALUE(reply, size_t, smaller(multiple, largest_group));
    case CL_KERNEL_LOCAL_MEM_SIZE:
        TRY(anycl__kernel_code(kernel, &code));
        return REPLY_VALUE(reply, cl_ulong, anycl__kernel_local_memory_size(kernel, code));
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        return REPLY_VALUE(reply, cl_ulong, 0);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        TRY(anycl__kernel_code(kernel, &code));
        return REPLY_VALUE(reply, cl_ulong, code->private_memory_fixed + code->private_memory_per_item);
    }
    return anycl__refuse_query(name);
}
