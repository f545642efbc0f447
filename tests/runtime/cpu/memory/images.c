/* Images and samplers, as the host sees them. */
#include "runtime/cpu/fixture.h"

#include <math.h>

static const cl_image_format bytes = {CL_R, CL_UNSIGNED_INT8};
static const size_t corner[3] = {0, 0, 0};

/* Each has 4 by 3 by 2 pixels, as far as it has those dimensions. */
static const struct {
    cl_mem_object_type type;
    size_t extents[3];
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE1D, {4, 1, 1}}, {CL_MEM_OBJECT_IMAGE1D_ARRAY, {4, 2, 1}},
    {CL_MEM_OBJECT_IMAGE2D, {4, 3, 1}}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, {4, 3, 2}},
    {CL_MEM_OBJECT_IMAGE3D, {4, 3, 2}},
};

static void every_type_keeps_pixels_that_came_with_pitches(void **state)
{
    (void)state;
    enum { ROW_PITCH = 5, SLICE_PITCH = 20 };
    unsigned char *data = make_noise(2 * SLICE_PITCH);
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const size_t *extents = shapes[i / 2].extents;
        cl_image_desc description = {shapes[i / 2].type, 4, 3, 2, 2, ROW_PITCH, .image_slice_pitch = SLICE_PITCH};
        cl_mem image = clCreateImage(context, i % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, &bytes, &description,
                                     data, NULL);
        unsigned char packed[4 * 3 * 2];
        assert_success(clEnqueueReadImage(queue, image, CL_TRUE, corner, extents, 0, 0, packed, NO_EVENTS));
        size_t second_pitch = description.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? SLICE_PITCH : ROW_PITCH;
        for (size_t row = 0; row < extents[1] * extents[2]; row++)
            assert_memory_equal(packed + 4 * row,
                                data + row % extents[1] * second_pitch + row / extents[1] * SLICE_PITCH, 4);
        assert_int_equal(
            clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){0, 1, 0}, extents, 0, 0, packed, NO_EVENTS),
            CL_INVALID_VALUE);
        assert_success(clReleaseMemObject(image));
    }
    free(data);
}

static void fills_convert_colours(void **state)
{
    (void)state;
    static const struct {
        cl_image_format format;
        union {
            float reals[4];
            int32_t integers[4];
        } colour;
        unsigned char pixel[8];
    } cases[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {{0.5F, 2, -1, NAN}}, {128, 255, 0, 0}},
        {{CL_BGRA, CL_SNORM_INT8}, {{1, -1, 0.25F, -5}}, {32, 0x81, 127, 0x80}},
        {{CL_ARGB, CL_SIGNED_INT8}, {.integers = {300, -300, -1, 4}}, {4, 127, 0x80, 0xff}},
        {{CL_RA, CL_UNSIGNED_INT16}, {.integers = {70000, 1, 2, 0x0102}}, {0xff, 0xff, 2, 1}},
        {{CL_RG, CL_HALF_FLOAT}, {{1, -65536}}, {0x00, 0x3c, 0x00, 0xfc}},
        {{CL_DEPTH, CL_FLOAT}, {{1}}, {0, 0, 0x80, 0x3f}},
        {{CL_sRGBA, CL_UNORM_INT8}, {{0.5F, 0.002F, 0.1F, 0.2F}}, {188, 7, 89, 51}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_mem image = clCreateImage2D(context, CL_MEM_READ_ONLY, &cases[i].format, 3, 2, 0, NULL, NULL);
        unsigned char pixel[8] = {0};
        assert_success(clEnqueueFillImage(queue, image, &cases[i].colour, corner, (size_t[]){3, 2, 1}, NO_EVENTS));
        assert_success(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[]){2, 1, 0}, (size_t[]){1, 1, 1}, 0, 0, pixel,
                                          NO_EVENTS));
        assert_memory_equal(pixel, cases[i].pixel, sizeof pixel);
        assert_success(clReleaseMemObject(image));
    }
}

static void pixels_pass_through_images_buffers_and_mappings(void **state)
{
    (void)state;
    cl_mem source = make_buffer(7, "abcdef"), storage = make_buffer(12, "...........");
    cl_mem volume = clCreateImage3D(context, 0, &bytes, 4, 3, 2, 0, 0, NULL, NULL);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 3, 3, .image_row_pitch = 4, .buffer = storage};
    cl_mem view = clCreateImage(context, 0, &bytes, &description, NULL, NULL);
    const size_t inside[3] = {1, 1, 1}, region[3] = {3, 2, 1};
    assert_success(clEnqueueCopyBufferToImage(queue, source, volume, 0, inside, region, NO_EVENTS));
    assert_success(clEnqueueCopyImage(queue, volume, view, inside, (size_t[]){0, 1, 0}, region, NO_EVENTS));
    char *text = read_buffer(storage);
    assert_string_equal(text, "....abc.def");

    size_t row_pitch, slice_pitch;
    char *mapped = clEnqueueMapImage(queue, volume, CL_TRUE, CL_MAP_READ, inside, region, &row_pitch, &slice_pitch,
                                     NO_EVENTS, NULL);
    assert_memory_equal(mapped + row_pitch, "def", 3);
    assert_success(clEnqueueUnmapMemObject(queue, volume, mapped, NO_EVENTS));
    free(text);
    assert_success(clReleaseMemObject(source) | clReleaseMemObject(storage) | clReleaseMemObject(volume) |
                   clReleaseMemObject(view));
}

static void every_listed_format_can_be_made(void **state)
{
    (void)state;
    cl_image_format formats[256];
    cl_uint count;
    assert_success(clGetSupportedImageFormats(context, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, COUNT_OF(formats),
                                              formats, &count));
    assert_in_range(count, 37, COUNT_OF(formats));
    for (cl_uint i = 0; i < count; i++)
        assert_success(
            clReleaseMemObject(clCreateImage2D(context, CL_MEM_WRITE_ONLY, &formats[i], 2, 2, 0, NULL, NULL)));
}

static void bad_images_are_refused(void **state)
{
    (void)state;
    const cl_image_format packed = {CL_RGB, CL_UNORM_SHORT_565}, unknown = {1, 2};
    assert_refused(clCreateImage2D(context, 0, &packed, 2, 2, 0, NULL, &error), CL_IMAGE_FORMAT_NOT_SUPPORTED);
    assert_refused(clCreateImage2D(context, 0, &unknown, 2, 2, 0, NULL, &error), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_refused(clCreateImage2D(context, 0, &bytes, SIZE_MAX, 2, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);
    assert_refused(clCreateImage2D(context, 0, &bytes, 0, 2, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);
    assert_refused(clCreateImage(context, 0, &bytes, NULL, NULL, &error), CL_INVALID_IMAGE_DESCRIPTOR);

    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 9, .buffer = make_buffer(8, NULL)};
    assert_refused(clCreateImage(context, 0, &bytes, &description, NULL, &error), CL_INVALID_IMAGE_SIZE);
    assert_success(clReleaseMemObject(description.buffer));
}

static void samplers_keep_their_settings(void **state)
{
    (void)state;
    const cl_sampler_properties linear[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, linear, NULL);
    cl_uint value;
    assert_success(clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof value, &value, NULL));
    assert_int_equal(value, CL_FILTER_LINEAR);
    assert_success(clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof value, &value, NULL));
    assert_int_equal(value, CL_ADDRESS_CLAMP);
    assert_success(clReleaseSampler(sampler));
    assert_refused(clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &error), CL_INVALID_VALUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_keeps_pixels_that_came_with_pitches),
        cmocka_unit_test(fills_convert_colours),
        cmocka_unit_test(pixels_pass_through_images_buffers_and_mappings),
        cmocka_unit_test(every_listed_format_can_be_made),
        cmocka_unit_test(bad_images_are_refused),
        cmocka_unit_test(samplers_keep_their_settings),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
