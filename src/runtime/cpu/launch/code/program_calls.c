/* What the built-in device's kernels ask of their program, and the kinds of program that the device does not have. */
#include "runtime/cpu/launch/code/program.h"

#include "runtime/cpu/launch/code/deferred.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/programs/program.h"

static struct program *built_in_program(cl_program handle)
{
    return is_object(handle, OBJECT_PROGRAM) ? (struct program *)handle : NULL;
}

cl_int anycl__program_count_kernels(cl_program handle, size_t *count)
{
    struct program *program = built_in_program(handle);
    REQUIRE_PROGRAM(program);
    anycl__mutex_lock(&program->lock);
    const struct program_device *built = anycl__program_executable(program);
    *count = built ? built->product.image->kernel_count : 0;
    anycl__mutex_unlock(&program->lock);
    REQUIRE(program->context, built, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
    return CL_SUCCESS;
}

cl_int anycl__program_attach_kernel(cl_program handle, const char *name, size_t index, struct program_kernel *kernel)
{
    struct program *program = built_in_program(handle);
    REQUIRE_PROGRAM(program);
    const struct program_device *built = anycl__program_attach(program);
    REQUIRE(program->context, built, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");

    const struct bundle_image *image = built->product.image;
    const struct bundle_kernel *signature = name                          ? anycl__find_signature(image, name)
                                            : index < image->kernel_count ? &image->kernels[index]
                                                                          : NULL;
    if (!signature)
        anycl__program_detach(program);
    REQUIRE(program->context, signature, CL_INVALID_KERNEL_NAME, "the program has no kernel '%s'", name ? name : "");
    *kernel = (struct program_kernel){.signature = signature};
    if (built->product.deferred) {
        kernel->deferred = &built->product.deferred->kernels[signature - image->kernels];
        kernel->code = &kernel->deferred->interface;
    } else {
        kernel->code = anycl__module_find_kernel(built->product.module, signature->name);
    }
    return CL_SUCCESS;
}

void anycl__program_detach_kernel(cl_program handle)
{
    anycl__program_detach((struct program *)handle);
}

cl_context anycl__program_context(cl_program handle)
{
    return ((const struct program *)handle)->context;
}

static cl_int refuse_built_in_kernels(cl_context context, cl_uint device_count, const cl_device_id *devices)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE(context, device_count > 0 && devices, CL_INVALID_VALUE, "the list of devices is empty");
    for (cl_uint i = 0; i < device_count; i++)
        REQUIRE(context, devices[i] == anycl__cpu_device(), CL_INVALID_DEVICE, "device %u is not in the context", i);
    anycl__report(context, CL_INVALID_VALUE, "the device has no built-in kernels");
    return CL_INVALID_VALUE;
}

cl_program CL_API_CALL anycl__program_create_with_built_in_kernels(cl_context context, cl_uint device_count,
                                                                   const cl_device_id *devices, const char *names,
                                                                   cl_int *error)
{
    (void)names;
    return reply_object(NULL, refuse_built_in_kernels(context, device_count, devices), error);
}
