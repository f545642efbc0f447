/* Kernel objects and their launches. It runs with several numbers of threads. */
#include "runtime/cpu/fixture.h"

#include <stdatomic.h>

struct range {
    size_t global[3], local[3];
};

static const struct range ranges[] = {
    {{1, 1, 1}, {1, 1, 1}},    {{70001, 1, 1}, {64, 1, 1}}, {{300, 131, 1}, {16, 16, 1}},
    {{33, 20, 17}, {5, 4, 3}}, {{2, 5000, 1}, {1, 7, 1}},   {{5000, 1, 1}, {4096, 1, 1}},
};

static size_t count_items(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

static void release(cl_kernel kernel, cl_mem buffer)
{
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(buffer));
}

static void every_work_item_runs_once_in_each_launch(void **state)
{
    (void)state;
    enum { LAUNCH_COUNT = 6 };
    for (const struct range *range = ranges; range < ranges + COUNT_OF(ranges); range++) {
        cl_mem buffer = make_buffer(count_items(range->global) * sizeof(cl_uint), NULL);
        cl_kernel kernel = make_kernel("increment", buffer);
        for (int i = 0; i < LAUNCH_COUNT; i++)
            assert_success(clEnqueueNDRangeKernel(queue, kernel, 3, (size_t[]){i, 7, SIZE_MAX / 2}, range->global,
                                                  i % 2 ? range->local : NULL, NO_EVENTS));
        cl_uint *counts = read_buffer(buffer);
        for (size_t i = 0; i < count_items(range->global); i++)
            assert_int_equal(counts[i], LAUNCH_COUNT);
        free(counts);
        release(kernel, buffer);
    }
}

static size_t size_of_group_at(const struct range *range, size_t index)
{
    size_t size = 1;
    for (int d = 0; d < 3; index /= range->global[d++]) {
        size_t left = range->global[d] - index % range->global[d] / range->local[d] * range->local[d];
        size *= left < range->local[d] ? left : range->local[d];
    }
    return size;
}

static void groups_at_the_edges_are_smaller(void **state)
{
    (void)state;
    for (const struct range *range = ranges; range < ranges + COUNT_OF(ranges); range++) {
        cl_mem buffer = make_buffer(count_items(range->global) * sizeof(cl_uint), NULL);
        cl_kernel kernel = make_kernel("add_group_size", buffer);
        assert_success(clSetKernelArg(kernel, 1, count_items(range->local) * sizeof(cl_uint), NULL));
        assert_success(clSetKernelArg(kernel, 2, sizeof(cl_uint), NULL));
        assert_success(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, range->global, range->local, NO_EVENTS));
        cl_uint *sizes = read_buffer(buffer);
        for (size_t i = 0; i < count_items(range->global); i++)
            assert_int_equal(sizes[i], size_of_group_at(range, i));
        free(sizes);
        release(kernel, buffer);
    }
}

enum { TABLE_COUNT = 8, TABLE_SIZE = 1001, PARITIES = 5 };

static void update_in_plain_c(cl_uint item, cl_ulong tables[TABLE_COUNT][TABLE_SIZE])
{
    cl_uint value = item * 2654435761U, at = item % TABLE_SIZE, *words[TABLE_COUNT];
    for (int i = 0; i < TABLE_COUNT; i++)
        words[i] = (cl_uint *)tables[i] + at;
    *words[0] += value;
    *words[1] = (cl_int)value < (cl_int)*words[1] ? value : *words[1];
    *words[2] = value > *words[2] ? value : *words[2];
    *words[3] &= value | 0xffff0000;
    *words[4] |= value & 0xffff;
    tables[PARITIES][at] ^= (cl_ulong)value * value;
    *words[6] = value < *words[6] ? value : *words[6];
    *words[7] = (cl_int)value > (cl_int)*words[7] ? value : *words[7];
}

/* In the small launch the threads share the buffers, and in the large one a few of them have copies. */
static void privatized_atomics_equal_those_of_plain_c(void **state)
{
    (void)state;
    for (cl_uint count = 1500; count <= 150000; count *= 100) {
        cl_ulong(*expected)[TABLE_SIZE] = (void *)make_noise(TABLE_COUNT * sizeof *expected);
        cl_kernel kernel = make_kernel("update_tables", NULL);
        cl_mem buffers[TABLE_COUNT];
        for (cl_uint i = 0; i < TABLE_COUNT; i++) {
            buffers[i] = make_buffer(TABLE_SIZE * (i == PARITIES ? sizeof(cl_ulong) : sizeof(cl_uint)), expected[i]);
            assert_success(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
        }
        assert_success(clSetKernelArg(kernel, TABLE_COUNT, sizeof(cl_uint), &(cl_uint){TABLE_SIZE}));
        assert_success(launch(kernel, count, 0));
        for (cl_uint item = 0; item < count; item++)
            update_in_plain_c(item, expected);
        for (cl_uint i = 0; i < TABLE_COUNT; i++) {
            void *actual = read_buffer(buffers[i]);
            assert_memory_equal(actual, expected[i], TABLE_SIZE * (i == PARITIES ? sizeof(cl_ulong) : sizeof(cl_uint)));
            free(actual);
            assert_success(clReleaseMemObject(buffers[i]));
        }
        assert_success(clReleaseKernel(kernel));
        free(expected);
    }
}

static void uneven_work_gives_the_right_results(void **state)
{
    (void)state;
    enum { COUNT = 10000 };
    cl_mem buffer = make_buffer(COUNT * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("count_steps", buffer);
    assert_success(launch(kernel, COUNT, 0));
    cl_uint *steps = read_buffer(buffer);
    assert_int_equal(steps[0], 0);
    for (size_t n = 2; n <= COUNT; n++) {
        size_t next = n % 2 ? 3 * n + 1 : n / 2;
        assert_true(next > COUNT ? steps[n - 1] > 0 : steps[n - 1] == steps[next - 1] + 1);
    }
    free(steps);
    release(kernel, buffer);
}

static size_t group_of(const struct range *range, size_t item)
{
    size_t group = 0, stride = 1;
    for (int d = 0; d < 3; item /= range->global[d], d++) {
        group += item % range->global[d] / range->local[d] * stride;
        stride *= range->global[d] / range->local[d];
    }
    return group;
}

/* Every work-item waits for the last of the group before its own. */
static void check_chain_of_groups(const char *name, const struct range *range)
{
    size_t count = count_items(range->global);
    cl_int *last_items = malloc(count * sizeof *last_items), *before = malloc(count * sizeof *before);
    for (size_t i = 0; i < count; i++)
        last_items[group_of(range, i)] = (cl_int)i;
    for (size_t i = 0; i < count; i++)
        before[i] = group_of(range, i) ? last_items[group_of(range, i) - 1] : -1;
    cl_mem levels = make_buffer(count * sizeof(cl_uint), NULL), links = make_buffer(count * sizeof *before, before);
    cl_kernel kernel = make_kernel(name, levels);
    assert_success(clSetKernelArg(kernel, 1, sizeof links, &links));
    for (int turn = 0; turn < 4; turn++) {
        assert_success(clEnqueueFillBuffer(queue, levels, &(char){0}, 1, 0, count * sizeof(cl_uint), NO_EVENTS));
        assert_success(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, range->global, range->local, NO_EVENTS));
        cl_uint *found = read_buffer(levels);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(found[i], group_of(range, i) + 1);
        free(found);
    }
    free(last_items);
    free(before);
    assert_success(clReleaseMemObject(links));
    release(kernel, levels);
}

static void a_group_may_wait_for_an_earlier_one(void **state)
{
    (void)state;
    static const struct range chains[] = {
        {{1 << 17, 1, 1}, {64, 1, 1}}, {{3000, 1, 1}, {1, 1, 1}}, {{9000, 1, 1}, {3, 1, 1}},
        {{256, 256, 1}, {8, 8, 1}},    {{48, 40, 36}, {4, 5, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        check_chain_of_groups("follow", &chains[i]);
        check_chain_of_groups("follow_in_groups", &chains[i]);
    }
}

static void a_launch_keeps_the_arguments_and_objects_it_was_given(void **state)
{
    (void)state;
    cl_uint results[2] = {0};
    cl_event gate = make_user_event();
    assert_success(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof results, results, NULL);
    cl_kernel kernel = make_kernel("store", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){11}));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){22}));
    assert_success(launch(kernel, 2, 0));
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){33}));
    assert_success(clEnqueueTask(queue, clone, NO_EVENTS));
    assert_success(clReleaseKernel(clone));
    release(kernel, buffer);

    assert_success(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate) | clFinish(queue));
    assert_true(results[0] == 11 && results[1] == 22);
}

static void a_kernel_runs_beside_the_host(void **state)
{
    (void)state;
    atomic_int flags[2] = {0};
    cl_kernel kernel = start_endless_kernel(flags);
    /* A long queue slows the caller down, but must not stop it. */
    for (int i = 0; i < 2600; i++)
        assert_success(clEnqueueBarrier(queue));
    flags[1] = 1;
    assert_success(clFinish(queue) | clReleaseKernel(kernel));
}

static void a_private_array_of_16_megabytes_works(void **state)
{
    (void)state;
    enum { COUNT = 3, LENGTH = 1500 };
    cl_mem buffer = make_buffer(COUNT * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("walk_private_array", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){LENGTH}));
    assert_success(launch(kernel, COUNT, 0));
    cl_uint *places = read_buffer(buffer);
    for (cl_uint i = 0; i < COUNT; i++)
        assert_int_equal(places[i], LENGTH * 4099 % (1 << 22) + i);
    free(places);
    release(kernel, buffer);
}

static void images_and_samplers_reach_the_kernel(void **state)
{
    (void)state;
    cl_mem result = make_buffer(sizeof(cl_float4), NULL);
    cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT}, 2, 2, 0,
                                   (float[]){1, 2, 4, 8}, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, NULL);
    cl_kernel kernel = make_kernel("sample", result);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof result, &result), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(kernel, 2, sizeof image, &image), CL_INVALID_SAMPLER);
    assert_success(clSetKernelArg(kernel, 1, sizeof image, &image) |
                   clSetKernelArg(kernel, 2, sizeof sampler, &sampler));
    assert_success(clSetKernelArg(kernel, 3, sizeof(cl_float2), (float[]){1.5F, 0.75F}));
    assert_success(launch(kernel, 1, 1));
    float *colour = read_buffer(result);
    assert_true(colour[0] == 6 && colour[3] == 1);
    free(colour);
    assert_success(clReleaseSampler(sampler) | clReleaseMemObject(image));
    release(kernel, result);
}

static void a_required_group_size_is_the_default_and_the_only_one(void **state)
{
    (void)state;
    cl_mem buffer = make_buffer(8 * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("store_local_id", buffer);
    assert_int_equal(launch(kernel, 8, 8), CL_INVALID_WORK_GROUP_SIZE);
    assert_success(launch(kernel, 8, 0));
    cl_uint *ids = read_buffer(buffer), expected[] = {0, 1, 2, 3, 0, 1, 2, 3};
    assert_memory_equal(ids, expected, sizeof expected);
    free(ids);
    release(kernel, buffer);
}

static void run_on_host_memory(const char *name, cl_uint *words, size_t size)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, words, NULL);
    cl_kernel kernel = make_kernel(name, buffer);
    assert_success(launch(kernel, 1, 1));
    assert_success(clFinish(queue));
    release(kernel, buffer);
}

static void host_memory_need_only_be_aligned_for_its_elements(void **state)
{
    (void)state;
    _Alignas(cl_uint4) cl_uint words[] = {9, 9, 9, 9, 9, 1, 2, 3, 4};
    const cl_uint expected[] = {9, 1, 2, 3, 4, 1, 2, 3, 4};
    run_on_host_memory("set_fields", words + 1, sizeof(cl_uint4));
    run_on_host_memory("add_after_barriers", words + 1, 2 * sizeof(cl_uint4));
    assert_memory_equal(words, expected, sizeof expected);
}

static void bad_launches_are_refused(void **state)
{
    (void)state;
    cl_mem buffer = make_buffer(sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("add_group_size", buffer);
    assert_int_equal(launch(kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
    assert_int_equal(clSetKernelArg(kernel, 3, 4, NULL), CL_INVALID_ARG_INDEX);
    assert_int_equal(clSetKernelArg(kernel, 0, 4, &buffer), CL_INVALID_ARG_SIZE);
    assert_int_equal(clSetKernelArg(kernel, 1, 4, &buffer), CL_INVALID_ARG_VALUE);
    assert_success(clSetKernelArg(kernel, 1, SIZE_MAX, NULL) | clSetKernelArg(kernel, 2, 4, NULL));
    assert_int_equal(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
    assert_success(clSetKernelArg(kernel, 1, 0, NULL));
    assert_success(clSetKernelArg(kernel, 1, 4, NULL));

    const size_t huge[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    assert_int_equal(launch(kernel, 8192, 8192), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 4, NULL, huge, NULL, NO_EVENTS), CL_INVALID_WORK_DIMENSION);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 1, huge, huge, NULL, NO_EVENTS), CL_INVALID_GLOBAL_OFFSET);
    assert_int_equal(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, huge, NULL, NO_EVENTS),
                     CL_INVALID_GLOBAL_WORK_SIZE);
    assert_success(launch(kernel, 0, 0));
    cl_uint *untouched = read_buffer(buffer);
    assert_int_equal(*untouched, 0);
    free(untouched);
    release(kernel, buffer);
}

static void a_launch_that_runs_alone_loses_no_update_of_another_queue(void **state)
{
    (void)state;
    enum { ITEMS_PER_COUNT = 30000, FEW_PER_COUNT = 100, ROUNDS = 40, SMALL_LAUNCHES = 20 };
    cl_mem buffer = make_buffer(3 * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("tally", buffer);
    cl_command_queue other = make_queue(0);
    for (int round = 0; round < ROUNDS; round++) {
        assert_success(launch(kernel, 3 * ITEMS_PER_COUNT, 0));
        for (int i = 0; round >= ROUNDS / 2 && i < SMALL_LAUNCHES; i++) {
            assert_success(
                clEnqueueNDRangeKernel(other, kernel, 1, NULL, &(size_t){3 * FEW_PER_COUNT}, NULL, NO_EVENTS));
            assert_success(clFinish(other));
        }
        assert_success(clFinish(queue));
    }
    cl_uint *counts = read_buffer(buffer);
    for (int i = 0; i < 3; i++)
        assert_int_equal(counts[i], ROUNDS * ITEMS_PER_COUNT + ROUNDS / 2 * SMALL_LAUNCHES * FEW_PER_COUNT);
    free(counts);
    assert_success(clReleaseCommandQueue(other));
    release(kernel, buffer);
}

/* The large launches have copies, which a thread adds up alone unless a small launch with atomics is running. The
 * words between the bins get plain stores meanwhile. */
static void large_copies_add_up_where_bins_are_full_and_where_empty(void **state)
{
    (void)state;
    enum { BINS = 20003, ITEMS_PER_BIN = 40, ROUNDS = 3 };
    cl_mem buffer = make_buffer(BINS * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("count_in_runs", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){BINS}));
    for (int round = 0; round < ROUNDS; round++)
        assert_success(launch(kernel, BINS * ITEMS_PER_BIN, 0));
    cl_uint *bins = read_buffer(buffer);
    for (int i = 0; i < BINS; i++)
        assert_int_equal(bins[i], (i + 1) / 64 % 3 ? ROUNDS * ITEMS_PER_BIN * i : 0);
    free(bins);
    release(kernel, buffer);
}

static void adding_large_copies_loses_no_update_of_another_queue(void **state)
{
    (void)state;
    enum { BINS = 20001, ITEMS_PER_BIN = 40, ROUNDS = 60, SMALL_LAUNCHES = 10 };
    cl_mem buffer = make_buffer((2 * BINS - 1) * sizeof(cl_uint), NULL);
    cl_kernel kernel = make_kernel("count_in_bins", buffer);
    cl_kernel plain = make_kernel("count_between_bins", buffer);
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){BINS}));
    cl_command_queue other = make_queue(0);
    for (int round = 0; round < ROUNDS; round++) {
        assert_success(launch(kernel, BINS * ITEMS_PER_BIN, 0));
        for (int i = 0; i < SMALL_LAUNCHES; i++) {
            size_t count = round % 2 ? BINS : BINS - 1;
            assert_success(clEnqueueNDRangeKernel(other, round % 2 ? kernel : plain, 1, NULL, &count, NULL, NO_EVENTS));
            assert_success(clFinish(other));
        }
        assert_success(clFinish(queue));
    }
    cl_uint *bins = read_buffer(buffer);
    for (int i = 0; i < 2 * BINS - 1; i++)
        assert_int_equal(bins[i], (i % 2 ? 0 : ROUNDS * ITEMS_PER_BIN) + ROUNDS / 2 * SMALL_LAUNCHES);
    free(bins);
    assert_success(clReleaseKernel(plain));
    assert_success(clReleaseCommandQueue(other));
    release(kernel, buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_work_item_runs_once_in_each_launch),
        cmocka_unit_test(groups_at_the_edges_are_smaller),
        cmocka_unit_test(privatized_atomics_equal_those_of_plain_c),
        cmocka_unit_test(a_launch_that_runs_alone_loses_no_update_of_another_queue),
        cmocka_unit_test(large_copies_add_up_where_bins_are_full_and_where_empty),
        cmocka_unit_test(adding_large_copies_loses_no_update_of_another_queue),
        cmocka_unit_test(uneven_work_gives_the_right_results),
        cmocka_unit_test(a_group_may_wait_for_an_earlier_one),
        cmocka_unit_test(a_launch_keeps_the_arguments_and_objects_it_was_given),
        cmocka_unit_test(a_kernel_runs_beside_the_host),
        cmocka_unit_test(a_private_array_of_16_megabytes_works),
        cmocka_unit_test(images_and_samplers_reach_the_kernel),
        cmocka_unit_test(a_required_group_size_is_the_default_and_the_only_one),
        cmocka_unit_test(host_memory_need_only_be_aligned_for_its_elements),
        cmocka_unit_test(bad_launches_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
