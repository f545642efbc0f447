/* cl_intel_unified_shared_memory. */
#include "runtime/cpu/fixture.h"

#include <CL/cl_ext.h>

#define CALL(name) ((name##_fn)find_call(#name))

enum { COUNT = 4096, SIZE = COUNT * sizeof(cl_uint) };

static void *find_call(const char *name)
{
    cl_platform_id platform;
    assert_success(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    assert_non_null(function);
    return function;
}

static uint64_t info(const void *pointer, cl_mem_info_intel name)
{
    uint64_t value = 0;
    assert_success(CALL(clGetMemAllocInfoINTEL)(context, pointer, name, sizeof value, &value, NULL));
    return value;
}

static void an_allocation_is_known_from_any_of_its_bytes(void **state)
{
    (void)state;
    const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    char *blocks[] = {CALL(clHostMemAllocINTEL)(context, NULL, 100, 0, NULL),
                      CALL(clDeviceMemAllocINTEL)(context, device, NULL, 100, 4096, NULL),
                      CALL(clSharedMemAllocINTEL)(context, NULL, placed, 100, 1, NULL)};
    assert_int_equal((uintptr_t)blocks[1] % 4096, 0);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(info(blocks[i] + 99, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL + i);
        assert_int_equal(info(blocks[i] + 99, CL_MEM_ALLOC_BASE_PTR_INTEL), (uintptr_t)blocks[i]);
        assert_int_equal(info(blocks[i], CL_MEM_ALLOC_SIZE_INTEL), 100);
        assert_int_equal(info(blocks[i], CL_MEM_ALLOC_DEVICE_INTEL), i == 1 ? (uintptr_t)device : 0);
        assert_int_equal(info(blocks[i], CL_MEM_ALLOC_FLAGS_INTEL), i == 2 ? placed[1] : 0);
        assert_int_equal(info(blocks[i] + 100, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
        assert_int_equal(CALL(clMemFreeINTEL)(context, blocks[i] + 1), CL_INVALID_VALUE);
        assert_success(CALL(clMemFreeINTEL)(context, blocks[i]));
        assert_int_equal(CALL(clMemFreeINTEL)(context, blocks[i]), CL_INVALID_VALUE);
    }
    assert_success(CALL(clMemBlockingFreeINTEL)(context, NULL));
    assert_refused(CALL(clHostMemAllocINTEL)(context, placed, 8, 0, &error), CL_INVALID_PROPERTY);
    assert_refused(CALL(clHostMemAllocINTEL)(context, NULL, 0, 0, &error), CL_INVALID_BUFFER_SIZE);
    assert_refused(CALL(clHostMemAllocINTEL)(context, NULL, 8, 3, &error), CL_INVALID_VALUE);
    assert_refused(CALL(clDeviceMemAllocINTEL)(context, NULL, NULL, 8, 0, &error), CL_INVALID_DEVICE);
}

static void thousands_are_told_apart_in_any_order_of_freeing(void **state)
{
    (void)state;
    static char *blocks[COUNT];
    for (size_t round = 0; round < 8; round++) {
        for (size_t i = 0; i < COUNT; i++)
            blocks[i] = blocks[i] ? blocks[i] : CALL(clHostMemAllocINTEL)(context, NULL, i % 300 + 1, 0, NULL);
        for (size_t turn = 0; turn < (round == 7 ? COUNT : COUNT / 2); turn++) {
            char **block = &blocks[turn * (round * 202 + 1) % COUNT];
            assert_success(CALL(clMemFreeINTEL)(context, *block));
            assert_int_equal(info(*block, CL_MEM_ALLOC_BASE_PTR_INTEL), 0);
            *block = NULL;
        }
        for (size_t i = 0; i < COUNT; i++)
            if (blocks[i])
                assert_int_equal(info(blocks[i] + i % 300, CL_MEM_ALLOC_BASE_PTR_INTEL), (uintptr_t)blocks[i]);
    }
}

static void commands_and_kernels_use_it(void **state)
{
    (void)state;
    cl_uint *words = CALL(clDeviceMemAllocINTEL)(context, device, NULL, SIZE, 0, NULL), copy[COUNT];
    cl_kernel kernel = make_kernel("increment", NULL);
    assert_success(CALL(clSetKernelArgMemPointerINTEL)(kernel, 0, words + 1));
    assert_success(CALL(clEnqueueMemFillINTEL)(queue, words, &(cl_uint){7}, sizeof *words, SIZE, NO_EVENTS));
    assert_success(CALL(clEnqueueMemsetINTEL)(queue, words + 2, 0x101, sizeof *words, NO_EVENTS));
    assert_success(CALL(clEnqueueMigrateMemINTEL)(queue, words, SIZE, 0, NO_EVENTS));
    assert_success(CALL(clEnqueueMemAdviseINTEL)(queue, words, SIZE, 0, NO_EVENTS));
    assert_success(launch(kernel, COUNT - 1, 0));
    cl_event event;
    cl_command_type type;
    assert_success(CALL(clEnqueueMemcpyINTEL)(queue, CL_TRUE, copy, words, SIZE, 0, NULL, &event));
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(copy[i], i == 0 ? 7 : i == 2 ? 0x01010102 : 8);
    assert_success(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    assert_int_equal(type, CL_COMMAND_MEMCPY_INTEL);
    assert_int_equal(CALL(clEnqueueMemcpyINTEL)(queue, CL_TRUE, words, words + 1, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_success(clReleaseEvent(event));
    assert_success(clReleaseKernel(kernel));
    assert_success(CALL(clMemFreeINTEL)(context, words));
}

static void a_blocking_free_waits_for_every_queue(void **state)
{
    (void)state;
    const size_t items = 1 << 20;
    void *steps = CALL(clSharedMemAllocINTEL)(context, device, NULL, items * sizeof(cl_uint), 0, NULL);
    cl_command_queue other = make_queue(0);
    cl_kernel kernel = make_kernel("count_steps", NULL);
    cl_event event;
    assert_success(CALL(clSetKernelArgMemPointerINTEL)(kernel, 0, steps));
    assert_success(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &items, NULL, 0, NULL, &event));
    assert_success(clReleaseCommandQueue(other));
    assert_success(CALL(clMemBlockingFreeINTEL)(context, steps));
    assert_int_equal(status_of(event), CL_COMPLETE);
    assert_success(clReleaseEvent(event));
    assert_success(clReleaseKernel(kernel));
}

/* A work-item would not see its own update if that had gone to a thread's private copy. */
static void atomics_stay_in_a_buffer_that_is_reached_indirectly(void **state)
{
    (void)state;
    _Alignas(64) cl_uint counts[4] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof counts, counts, NULL);
    cl_mem results = make_buffer(SIZE, NULL);
    cl_kernel original = make_kernel("count_and_peek", buffer);
    assert_success(clSetKernelArg(original, 1, sizeof results, &results));
    assert_success(clSetKernelArg(original, 2, sizeof(cl_ulong), &(cl_ulong){(uintptr_t)counts}));
    assert_success(clSetKernelExecInfo(original, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof(cl_bool),
                                       &(cl_bool){CL_TRUE}));
    cl_kernel kernel = clCloneKernel(original, NULL);
    assert_success(launch(kernel, COUNT, 0));
    cl_uint *seen = read_buffer(results);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_not_equal(seen[i], 0);
    assert_int_equal(counts[3], COUNT / 4);
    free(seen);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseKernel(original));
    assert_success(clReleaseMemObject(results));
    assert_success(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocation_is_known_from_any_of_its_bytes),
        cmocka_unit_test(thousands_are_told_apart_in_any_order_of_freeing),
        cmocka_unit_test(commands_and_kernels_use_it),
        cmocka_unit_test(a_blocking_free_waits_for_every_queue),
        cmocka_unit_test(atomics_stay_in_a_buffer_that_is_reached_indirectly),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
