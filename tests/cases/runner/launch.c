/* A test runs with known bytes after each buffer, which show a store past its end. On a CPU it then runs twice more
 * with the buffers up against unreadable pages, where a vector that loads more than its lanes need would crash. */
#include "launch.h"

#include "storage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MISMATCHES_SHOWN = 4 };

struct launch {
    const struct opened_device *opened;
    const struct case_file *file;
    const struct case_test *test;
    enum fence fence;
    cl_kernel kernel;
    struct storage storages[CASE_MAX_ARGUMENTS];
    cl_mem buffers[CASE_MAX_ARGUMENTS];
};

static void start_failure(const struct launch *launch)
{
    printf("FAIL %s [%s]: ", launch->file->path, launch->test->name);
}

static bool succeeded(const struct launch *launch, cl_int error, const char *call)
{
    if (error != CL_SUCCESS) {
        start_failure(launch);
        printf("%s returned %d\n", call, error);
    }
    return error == CL_SUCCESS;
}

static cl_mem create_buffer(struct launch *launch, cl_uint index, cl_int *error)
{
    const struct case_argument *argument = &launch->test->arguments[index];
    size_t size = argument_size(argument);
    struct storage storage = launch->storages[index] = storage_create(size, launch->fence);
    if (argument->input)
        memcpy(storage.data, argument->input, size);
    cl_mem_flags flags = launch->fence == FENCE_BYTES ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR;
    return clCreateBuffer(launch->opened->context, flags, size + storage.guard_size, storage.data, error);
}

static bool set_argument(struct launch *launch, cl_uint index)
{
    const struct case_argument *argument = &launch->test->arguments[index];
    if (argument->kind == ARGUMENT_ALIAS)
        return succeeded(launch,
                         clSetKernelArg(launch->kernel, index, sizeof(cl_mem), &launch->buffers[argument->original]),
                         "clSetKernelArg");
    if (argument->kind != ARGUMENT_BUFFER)
        return succeeded(launch, clSetKernelArg(launch->kernel, index, argument_size(argument), argument->input),
                         "clSetKernelArg");
    cl_int error = CL_SUCCESS;
    launch->buffers[index] = create_buffer(launch, index, &error);
    return succeeded(launch, error, "clCreateBuffer") &&
           succeeded(launch, clSetKernelArg(launch->kernel, index, sizeof(cl_mem), &launch->buffers[index]),
                     "clSetKernelArg");
}

static bool check_values(const struct launch *launch, cl_uint index, const char *actual)
{
    const struct case_argument *argument = &launch->test->arguments[index];
    size_t total = argument->length * argument->width, wrong = 0;
    for (size_t i = 0; i < total; i++) {
        size_t at = argument_offset(argument, i);
        if (element_matches(argument->type, actual + at, argument->expected + at, argument->tolerance))
            continue;
        if (wrong == 0) {
            start_failure(launch);
            printf("argument %u:", index);
        }
        if (wrong++ < MISMATCHES_SHOWN) {
            char got[32], wanted[32];
            element_format(argument->type, actual + at, got, sizeof got);
            element_format(argument->type, argument->expected + at, wanted, sizeof wanted);
            printf(" [%lu] is %s, not %s;", (unsigned long)i, got, wanted);
        }
    }
    if (wrong)
        printf(" %lu of %lu wrong\n", (unsigned long)wrong, (unsigned long)total);
    return wrong == 0;
}

static bool check_guard(const struct launch *launch, cl_uint index, const char *guard)
{
    for (int i = 0; i < (int)launch->storages[index].guard_size; i++) {
        if ((unsigned char)guard[i] != FILL_BYTE) {
            start_failure(launch);
            printf("argument %u: byte %d past its end was written\n", index, i);
            return false;
        }
    }
    return true;
}

static bool check_buffer(const struct launch *launch, cl_uint index)
{
    const struct case_argument *argument = &launch->test->arguments[index];
    size_t size = argument_size(argument), guarded_size = size + launch->storages[index].guard_size;
    char *actual = allocate(guarded_size, 1);
    cl_int error = clEnqueueReadBuffer(launch->opened->queue, launch->buffers[index], CL_TRUE, 0, guarded_size, actual,
                                       0, NULL, NULL);
    bool passed = succeeded(launch, error, "clEnqueueReadBuffer") && check_guard(launch, index, actual + size) &&
                  (!argument->expected || check_values(launch, index, actual));
    free(actual);
    return passed;
}

static bool run_and_check(struct launch *launch)
{
    const struct case_test *test = launch->test;
    for (cl_uint i = 0; i < CASE_MAX_ARGUMENTS; i++)
        if (test->arguments[i].type && !set_argument(launch, i))
            return false;
    cl_int error =
        clEnqueueNDRangeKernel(launch->opened->queue, launch->kernel, test->dimensions, test->global_offset,
                               test->global_size, test->local_size[0] ? test->local_size : NULL, 0, NULL, NULL);
    if (!succeeded(launch, error, "clEnqueueNDRangeKernel") ||
        !succeeded(launch, clFinish(launch->opened->queue), "clFinish"))
        return false;
    bool passed = true;
    for (cl_uint i = 0; i < CASE_MAX_ARGUMENTS; i++)
        if (launch->buffers[i] && !check_buffer(launch, i))
            passed = false;
    return passed;
}

static void release_buffers(struct launch *launch)
{
    for (size_t i = 0; i < CASE_MAX_ARGUMENTS; i++) {
        if (launch->buffers[i])
            clReleaseMemObject(launch->buffers[i]);
        storage_free(&launch->storages[i]);
    }
}

bool launch_test(const struct opened_device *opened, cl_program program, const struct case_file *file,
                 const struct case_test *test)
{
    cl_device_type type = 0;
    clGetDeviceInfo(opened->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    const enum fence last = type & CL_DEVICE_TYPE_CPU ? FENCE_PAGE_AFTER : FENCE_BYTES;
    bool passed = true;
    for (enum fence fence = FENCE_BYTES; passed && fence <= last; fence++) {
        cl_int error = CL_SUCCESS;
        struct launch launch = {opened, file, test, fence,
                                .kernel = clCreateKernel(program, test->kernel_name, &error)};
        if (!succeeded(&launch, error, "clCreateKernel"))
            return false;
        passed = run_and_check(&launch);
        release_buffers(&launch);
        clReleaseKernel(launch.kernel);
    }
    return passed;
}
