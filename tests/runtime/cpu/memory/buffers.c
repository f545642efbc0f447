/* Buffers and shared memory. Copies and fills are compared with plain loops, at sizes on both sides of each threshold.
 */
#include "runtime/cpu/fixture.h"

#include "support/random.h"

static const size_t sizes[] = {128, 4096 + 128, 130 << 10, 1100 << 10};

static void assert_buffer_holds(cl_mem buffer, const void *expected, size_t size)
{
    void *actual = read_buffer(buffer);
    assert_int_equal(memcmp(actual, expected, size), 0);
    free(actual);
}

static void copies_change_their_range_alone(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = sizes[i];
        unsigned char *from = make_noise(size), *to = make_noise(size);
        cl_mem source = make_buffer(size, NULL), target = make_buffer(size, to);
        assert_success(clEnqueueWriteBuffer(queue, source, CL_FALSE, 0, size, from, NO_EVENTS));
        assert_success(clEnqueueCopyBuffer(queue, source, target, 3, 5, size - 12, NO_EVENTS));
        assert_success(clReleaseMemObject(source));
        memcpy(to + 5, from + 3, size - 12);
        assert_buffer_holds(target, to, size);
        assert_success(clReleaseMemObject(target));
        free(from);
        free(to);
    }
}

static void fills_repeat_every_pattern(void **state)
{
    (void)state;
    enum { SIZE = 400 << 10 };
    unsigned char *expected = make_noise(SIZE), *pattern = make_noise(128);
    cl_mem buffer = make_buffer(SIZE, expected);
    for (size_t pattern_size = 1; pattern_size <= 128; pattern_size *= 2) {
        size_t lengths[] = {SIZE - 3 * pattern_size, 37 * pattern_size, pattern_size};
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            pattern[0]++;
            assert_success(
                clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, pattern_size, lengths[i], NO_EVENTS));
            for (size_t offset = 0; offset < lengths[i]; offset += pattern_size)
                memcpy(expected + pattern_size + offset, pattern, pattern_size);
        }
        assert_buffer_holds(buffer, expected, SIZE);
    }
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, pattern, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, pattern, 4, 2, 8, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, pattern, 4, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    assert_success(clReleaseMemObject(buffer));
    free(expected);
    free(pattern);
}

enum { ROW_PITCH = 12, SLICE_PITCH = 72, CUBE_SIZE = 6 * SLICE_PITCH };

/* Does the copy in `cube`, unless a byte is both read and written. */
static bool copy_plainly(unsigned char *cube, const size_t from[3], const size_t to[3], const size_t region[3])
{
    unsigned char result[CUBE_SIZE], use[CUBE_SIZE] = {0};
    memcpy(result, cube, CUBE_SIZE);
    for (size_t i = 0; i < region[0] * region[1] * region[2]; i++) {
        size_t x = i % region[0], y = i / region[0] % region[1], z = i / region[0] / region[1];
        size_t source = from[0] + x + (from[1] + y) * ROW_PITCH + (from[2] + z) * SLICE_PITCH;
        size_t target = to[0] + x + (to[1] + y) * ROW_PITCH + (to[2] + z) * SLICE_PITCH;
        if (use[source]++ || use[target]++)
            return false;
        result[target] = cube[source];
    }
    memcpy(cube, result, CUBE_SIZE);
    return true;
}

static void rectangles_in_one_buffer_are_refused_only_if_they_overlap(void **state)
{
    (void)state;
    unsigned char *cube = make_noise(CUBE_SIZE);
    cl_mem buffer = make_buffer(CUBE_SIZE, cube);
    uint64_t seed = 1;
    for (int trial = 0; trial < 400; trial++) {
        size_t from[3], to[3], region[3];
        for (int d = 0; d < 3; d++) {
            size_t extent = d == 0 ? ROW_PITCH : 6;
            region[d] = 1 + random_below(&seed, extent * 2 / 3);
            from[d] = random_below(&seed, extent - region[d] + 1);
            to[d] = random_below(&seed, extent - region[d] + 1);
        }
        assert_int_equal(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, region, ROW_PITCH, SLICE_PITCH,
                                                 ROW_PITCH, SLICE_PITCH, NO_EVENTS),
                         copy_plainly(cube, from, to, region) ? CL_SUCCESS : CL_MEM_COPY_OVERLAP);
        assert_buffer_holds(buffer, cube, CUBE_SIZE);
    }
    assert_success(clReleaseMemObject(buffer));
    free(cube);
}

static void wide_rectangles_are_shared_between_threads(void **state)
{
    (void)state;
    enum { WIDTH = 70001, PITCH = 70100, ROWS = 4, SLICES = 3, SIZE = PITCH * (ROWS + 1) * SLICES };
    unsigned char *data = make_noise(SIZE), *packed = malloc(WIDTH * ROWS * SLICES);
    cl_mem buffer = make_buffer(SIZE, data);
    assert_success(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[]){7, 1, 0}, (size_t[]){0, 0, 0},
                                           (size_t[]){WIDTH, ROWS, SLICES}, PITCH, PITCH * (ROWS + 1), 0, 0, packed,
                                           NO_EVENTS));
    for (size_t row = 0; row < ROWS * SLICES; row++)
        assert_int_equal(memcmp(packed + row * WIDTH, data + (row + row / ROWS + 1) * PITCH + 7, WIDTH), 0);
    assert_success(clReleaseMemObject(buffer));
    free(data);
    free(packed);
}

static void ranges_that_overflow_are_refused(void **state)
{
    (void)state;
    char bytes[16];
    const size_t zero[3] = {0}, huge = SIZE_MAX / 2 + 1;
    cl_mem buffer = make_buffer(256, NULL);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, bytes, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 250, 7, bytes, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, (size_t[]){1, 3, 1}, huge, 0, 0, 0,
                                             bytes, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[]){0, huge, 0}, zero, (size_t[]){2, 1, 1},
                                             0, 0, 0, 0, bytes, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_refused(clCreateBuffer(context, 0, SIZE_MAX, NULL, &error), CL_INVALID_BUFFER_SIZE);
    assert_refused(clCreateBuffer(context, 0, 0, NULL, &error), CL_INVALID_BUFFER_SIZE);
    assert_success(clReleaseMemObject(buffer));
}

static cl_mem make_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, cl_int *error)
{
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, 256}, error);
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *count)
{
    (void)memory;
    ++*(int *)count;
}

static void a_sub_buffer_shares_and_keeps_its_parent(void **state)
{
    (void)state;
    unsigned char *data = make_noise(1024);
    int destroyed = 0;
    cl_mem parent =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR, 1024, data, NULL);
    assert_success(clSetMemObjectDestructorCallback(parent, count_destruction, &destroyed));
    assert_refused(make_sub_buffer(parent, CL_MEM_READ_WRITE, 0, &error), CL_INVALID_VALUE);
    assert_refused(make_sub_buffer(parent, 0, 4, &error), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_refused(make_sub_buffer(parent, 0, 896, &error), CL_INVALID_VALUE);

    cl_mem part = make_sub_buffer(parent, 0, 128, NULL);
    assert_refused(make_sub_buffer(part, 0, 0, &error), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clEnqueueCopyBuffer(queue, parent, part, 130, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_int_equal(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 1, data, NO_EVENTS), CL_INVALID_OPERATION);
    assert_success(clReleaseMemObject(parent));
    assert_buffer_holds(part, data + 128, 256);
    assert_int_equal(destroyed, 0);
    assert_success(clReleaseMemObject(part));
    assert_int_equal(destroyed, 1);
    free(data);
}

static void mapping_gives_aligned_data_in_place(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cl_mem buffer = make_buffer(sizes[i], NULL);
        char *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizes[i], NO_EVENTS, NULL);
        assert_int_equal((uintptr_t)mapped % 128, 0);
        assert_ptr_equal(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 8, 1, NO_EVENTS, NULL), mapped + 8);
        cl_uint count;
        assert_success(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
        assert_int_equal(count, 2);
        assert_success(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
        assert_int_equal(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
        assert_success(clReleaseMemObject(buffer));
    }
}

static void leave_noise_behind(size_t size)
{
    unsigned char *noise = make_noise(size);
    assert_success(clReleaseMemObject(make_buffer(size, noise)));
    free(noise);
}

static void new_memory_holds_zeros_at_every_size(void **state)
{
    (void)state;
    enum { LARGEST = 10 << 20, ROW = 160 };
    unsigned char *zeros = calloc(LARGEST, 1);
    for (size_t size = ROW; size <= LARGEST; size *= 4) {
        leave_noise_behind(size);
        cl_mem buffer = clCreateBuffer(context, 0, size, NULL, NULL);
        assert_buffer_holds(buffer, zeros, size);
        assert_success(clReleaseMemObject(buffer));

        leave_noise_behind(size + size / 8);
        void *shared = clSVMAlloc(context, 0, size, 0);
        assert_int_equal(memcmp(shared, zeros, size), 0);
        clSVMFree(context, shared);

        leave_noise_behind(size);
        size_t origin[3] = {0}, region[3] = {ROW, size / ROW / 4 + (size == ROW), 1};
        cl_mem image = clCreateImage2D(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, ROW, region[1], 0, NULL, NULL);
        unsigned char *pixels = make_noise(4 * size);
        assert_success(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, NO_EVENTS));
        assert_int_equal(memcmp(pixels, zeros, size), 0);
        free(pixels);
        assert_success(clReleaseMemObject(image));
    }
    free(zeros);
}

static void large_buffers_are_staggered_and_never_share_memory(void **state)
{
    (void)state;
    enum { SIZE = 256 << 10, COUNT = 12 };
    for (int round = 0; round < 2; round++) {
        cl_mem buffers[COUNT];
        char *starts[COUNT];
        for (int i = 0; i < COUNT; i++) {
            buffers[i] = clCreateBuffer(context, 0, SIZE, NULL, NULL);
            starts[i] = clEnqueueMapBuffer(queue, buffers[i], CL_TRUE, CL_MAP_WRITE, 0, SIZE, NO_EVENTS, NULL);
            memset(starts[i], i, SIZE);
            for (int earlier = 0; earlier < i; earlier++)
                assert_int_not_equal((uintptr_t)starts[earlier] % 4096, (uintptr_t)starts[i] % 4096);
        }
        for (int i = 0; i < COUNT; i++) {
            assert_true(starts[i][0] == i && starts[i][SIZE - 1] == i);
            assert_success(clReleaseMemObject(buffers[i]));
        }
    }
}

static void shared_memory_is_aligned_filled_copied_and_freed(void **state)
{
    (void)state;
    assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 64, 0));
    assert_null(clSVMAlloc(context, 0, 64, 3));
    uint32_t *words = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4 * sizeof *words, 4096), copy[4];
    assert_true(words && (uintptr_t)words % 4096 == 0);
    assert_success(clEnqueueSVMMemFill(queue, words, &(uint32_t){0x01020304}, sizeof *words, sizeof copy, NO_EVENTS));
    assert_success(clEnqueueSVMMemcpy(queue, CL_TRUE, copy, words, sizeof copy, NO_EVENTS));
    assert_true(copy[0] == 0x01020304 && copy[3] == 0x01020304);
    assert_int_equal(clEnqueueSVMMemcpy(queue, CL_TRUE, words + 1, words, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);

    assert_refused(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof copy, words + 1, &error),
                   CL_INVALID_BUFFER_SIZE);
    cl_mem view = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof copy, words, NULL);
    cl_bool is_shared;
    assert_success(clGetMemObjectInfo(view, CL_MEM_USES_SVM_POINTER, sizeof is_shared, &is_shared, NULL));
    assert_true(is_shared);
    assert_success(clReleaseMemObject(view));
    assert_success(clEnqueueSVMFree(queue, 1, (void *[]){words}, NULL, NULL, NO_EVENTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_change_their_range_alone),
        cmocka_unit_test(fills_repeat_every_pattern),
        cmocka_unit_test(rectangles_in_one_buffer_are_refused_only_if_they_overlap),
        cmocka_unit_test(wide_rectangles_are_shared_between_threads),
        cmocka_unit_test(ranges_that_overflow_are_refused),
        cmocka_unit_test(a_sub_buffer_shares_and_keeps_its_parent),
        cmocka_unit_test(mapping_gives_aligned_data_in_place),
        cmocka_unit_test(new_memory_holds_zeros_at_every_size),
        cmocka_unit_test(large_buffers_are_staggered_and_never_share_memory),
        cmocka_unit_test(shared_memory_is_aligned_filled_copied_and_freed),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
