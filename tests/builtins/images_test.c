/* Checks image formats, and each sampler, against the specification's formulas. */
#include "builtins/device.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 37, HEIGHT = 3, DEPTH = 2, SAMPLES = 200 };

static cl_program program;

static const struct channel_type {
    cl_channel_type type;
    const char *kind;
    size_t size;
    double lowest, highest; /* as stored */
} channel_types[] = {
    {CL_UNORM_INT8, "floats", 1, 0, 255},
    {CL_UNORM_INT16, "floats", 2, 0, 65535},
    {CL_SNORM_INT8, "floats", 1, -128, 127},
    {CL_SNORM_INT16, "floats", 2, -32768, 32767},
    {CL_UNSIGNED_INT8, "uints", 1, 0, 255},
    {CL_UNSIGNED_INT16, "uints", 2, 0, 65535},
    {CL_UNSIGNED_INT32, "uints", 4, 0, UINT32_MAX},
    {CL_SIGNED_INT8, "ints", 1, -128, 127},
    {CL_SIGNED_INT16, "ints", 2, -32768, 32767},
    {CL_SIGNED_INT32, "ints", 4, INT32_MIN, INT32_MAX},
    {CL_HALF_FLOAT, "floats", 2, 0, 0},
    {CL_FLOAT, "floats", 4, 0, 0},
};

/* Which colour each stored channel holds, and which stored channel or constant each colour is read from. */
static const struct channel_order {
    cl_channel_order order;
    const char *stored, *read;
} channel_orders[] = {
    {CL_R, "r", "r001"},         {CL_A, "a", "000a"},         {CL_RG, "rg", "rg01"},     {CL_RA, "ra", "r00a"},
    {CL_RGBA, "rgba", "rgba"},   {CL_BGRA, "bgra", "rgba"},   {CL_ARGB, "argb", "rgba"}, {CL_ABGR, "abgr", "rgba"},
    {CL_INTENSITY, "r", "rrrr"}, {CL_LUMINANCE, "r", "rrr1"},
};

union channel {
    cl_float as_float;
    cl_int as_int;
    cl_uint as_uint;
};

static double value_of(union channel channel, const struct channel_type *type)
{
    return *type->kind == 'f' ? channel.as_float : *type->kind == 'i' ? (double)channel.as_int : channel.as_uint;
}

static bool is_normalized(const struct channel_type *type)
{
    return *type->kind == 'f' && type->highest > 0;
}

/* The value that a channel holds once `value` is written to it. The test's floats fit a half. */
static double held_value(double value, const struct channel_type *type)
{
    if (is_normalized(type))
        value = rintf((float)(value * type->highest));
    return type->highest > 0 ? fmin(fmax(value, type->lowest), type->highest) : value;
}

static double stored_value(const unsigned char *bytes, const struct channel_type *type)
{
    union channel channel = {.as_uint = 0};
    memcpy(&channel, bytes, type->size);
    cl_uint bits = channel.as_uint;
    if (type->type == CL_HALF_FLOAT)
        return bits & 0x7fff ? ldexp(1024 + (bits & 1023), (int)(bits >> 10 & 31) - 25) * (bits >> 15 ? -1 : 1) : 0;
    if (type->type == CL_FLOAT)
        return channel.as_float;
    return bits > type->highest ? bits + 2 * type->lowest : bits;
}

static double read_value(const union channel *color, char source, const struct channel_type *type)
{
    if (source == '0' || source == '1')
        return source - '0';
    double value = held_value(value_of(color[strcspn("rgba", (char[]){source, 0})], type), type);
    return is_normalized(type) ? fmax(value / type->highest, -1) : value;
}

/* Twice as many work-items run as the image has columns. */
static void run_copy(const char *verb, const struct channel_type *type, cl_mem image,
                     union channel colors[2 * WIDTH][4])
{
    char name[32];
    snprintf(name, sizeof name, "%s_%s", verb, type->kind);
    run_kernel(program, name, (struct range){.global = {2 * WIDTH}},
               (struct argument[]){{(void *)&image, sizeof(cl_mem), 1}, {colors, 2 * WIDTH * sizeof *colors, 0}, {0}});
}

static void check_pixel(const struct channel_order *order, const struct channel_type *type,
                        const union channel *written, const unsigned char *stored, const union channel *read)
{
    for (size_t i = 0; order->stored[i]; i++) {
        double expected = held_value(value_of(written[strcspn("rgba", (char[]){order->stored[i], 0})], type), type);
        if (stored_value(stored + i * type->size, type) != expected)
            fail_msg("channel %zu of %s %#x does not hold %g", i, order->stored, type->type, expected);
    }
    for (size_t i = 0; i < 4; i++) {
        double expected = read_value(written, order->read[i], type);
        if (!(fabs(value_of(read[i], type) - expected) <= (is_normalized(type) ? 0x1p-23 * fabs(expected) : 0)))
            fail_msg("colour %zu of %s %#x is %g, not %g", i, order->stored, type->type, value_of(read[i], type),
                     expected);
    }
}

/* Returns whether the device has the format. */
static bool check_format(const struct channel_order *order, const struct channel_type *type)
{
    unsigned char bytes[HEIGHT * WIDTH * 16] = {0}, zeros[WIDTH * 16] = {0};
    size_t pixel_size = strlen(order->stored) * type->size, row_size = WIDTH * pixel_size;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){order->order, type->type}, &shape, bytes, NULL);
    if (!image)
        return false;
    union channel written[2 * WIDTH][4], read[2 * WIDTH][4] = {0};
    for (size_t i = 0; i < 4 * COUNT_OF(written); i++) {
        union channel *channel = &written[i / 4][i % 4];
        if (*type->kind == 'f')
            channel->as_float = (float)(int)random_between(-700, 700) / 512;
        else
            channel->as_int = (cl_int)random_bits() >> random_bits() % 32;
    }
    run_copy("write", type, image, written);
    run_copy("read", type, image, read);
    assert_success(clEnqueueReadImage(queue, image, true, (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, 1}, 0, 0, bytes, 0,
                                      NULL, NULL));
    for (size_t x = 0; x < WIDTH; x++) {
        check_pixel(order, type, written[x], bytes + row_size + x * pixel_size, read[x]);
        assert_true(value_of(read[WIDTH + x][3], type) == (order->read[3] == '1'));
    }
    assert_memory_equal(bytes + 2 * row_size, zeros, row_size);
    assert_success(clReleaseMemObject(image));
    return true;
}

static void formats_convert_and_stay_inside(void **state)
{
    (void)state;
    size_t count = 0;
    for (size_t order = 0; order < COUNT_OF(channel_orders); order++)
        for (size_t type = 0; type < COUNT_OF(channel_types); type++)
            count += check_format(&channel_orders[order], &channel_types[type]);
    assert_true(count >= 3 * COUNT_OF(channel_types) + 1);
}

static void srgb_is_decoded(void **state)
{
    (void)state;
    unsigned char bytes[HEIGHT][WIDTH][4];
    for (size_t i = 0; i < sizeof bytes; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)(i * 7);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    for (int is_reversed = 0; is_reversed <= 1; is_reversed++) {
        cl_image_format format = {is_reversed ? CL_sBGRA : CL_sRGBA, CL_UNORM_INT8};
        cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, bytes, NULL);
        union channel read[2 * WIDTH][4] = {0};
        run_copy("read", &channel_types[0], image, read);
        for (size_t i = 0; i < 4 * WIDTH; i++) {
            size_t x = i / 4, color = i % 4;
            double stored = bytes[1][x][is_reversed && color < 3 ? 2 - color : color] / 255.0;
            double linear = stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4);
            assert_true(fabs(read[x][color].as_float - (color < 3 ? linear : stored)) < 1e-5);
        }
        assert_success(clReleaseMemObject(image));
    }
}

struct sampling {
    cl_addressing_mode addressing;
    bool normalized, linear;
};

/* The axis after the dimensions, if it has more than one element, holds layers. */
static const struct shape {
    const char *kernel;
    cl_image_desc description;
    int dimensions, size[3];
} shapes[] = {
    {"sample_image1d_array",
     {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = WIDTH, .image_array_size = HEIGHT},
     1,
     {WIDTH, HEIGHT, 1}},
    {"sample_image2d",
     {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT},
     2,
     {WIDTH, HEIGHT, 1}},
    {"sample_image3d",
     {.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = WIDTH, .image_height = HEIGHT, .image_depth = DEPTH},
     3,
     {WIDTH, HEIGHT, DEPTH}},
};

/* How much pixel `index` of an axis adds to the sample at `coordinate`. */
static double weight_of(int index, int size, double coordinate, struct sampling how)
{
    if (how.addressing == CL_ADDRESS_MIRRORED_REPEAT)
        coordinate = fabs(remainder(coordinate, 2));
    double position = coordinate * (how.normalized ? size : 1) - (how.linear ? 0.5 : 0), weight = 0;
    for (int step = 0; step <= how.linear; step++) {
        double tap = floor(position) + step;
        double share = how.linear ? 1 - fabs(position - tap) : 1;
        if (how.addressing == CL_ADDRESS_REPEAT)
            tap -= floor(tap / size) * size;
        else if (how.addressing != CL_ADDRESS_CLAMP)
            tap = fmin(fmax(tap, 0), size - 1);
        weight += tap == index ? share : 0;
    }
    return weight;
}

static double sample(const struct shape *shape, const float *pixels, const float *at, struct sampling how)
{
    double sum = 0;
    for (int i = 0; i < shape->size[0] * shape->size[1] * shape->size[2]; i++) {
        double weight = 1;
        for (int axis = 0, rest = i; axis < 3 && weight != 0; rest /= shape->size[axis++]) {
            int index = rest % shape->size[axis], size = shape->size[axis];
            weight *= axis < shape->dimensions ? weight_of(index, size, at[axis], how)
                                               : index == fmin(fmax(rint((double)at[axis]), 0), size - 1);
        }
        sum += weight * pixels[i];
    }
    return sum;
}

/* Coordinates have few digits, so that none is rounded across the edge of a pixel. */
static void check_sampling(const struct shape *shape, cl_mem image, const float *pixels, struct sampling how)
{
    cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          how.normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          how.addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          how.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                                          0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, NULL);
    float at[SAMPLES][4] = {{1e30f, -1e30f, 1e30f}}, results[SAMPLES] = {0};
    for (size_t i = 1; i < SAMPLES; i++)
        for (int axis = 0; axis < 3; axis++)
            at[i][axis] = (float)((int)random_between(-100, 160) *
                                  (how.normalized && axis < shape->dimensions ? 1 : shape->size[axis])) /
                          64;
    run_kernel(program, shape->kernel, (struct range){.global = {SAMPLES}},
               (struct argument[]){{(void *)&image, sizeof(cl_mem), 1},
                                   {(void *)&sampler, sizeof(cl_sampler), 1},
                                   BUFFER(at),
                                   BUFFER(results),
                                   {0}});
    for (size_t i = how.addressing == CL_ADDRESS_REPEAT || how.linear; i < SAMPLES; i++)
        if (!(fabs(results[i] - sample(shape, pixels, at[i], how)) < 1e-6))
            fail_msg("%s, mode %#x, normalized %d, linear %d, at (%g, %g, %g) gives %g", shape->kernel, how.addressing,
                     how.normalized, how.linear, at[i][0], at[i][1], at[i][2], results[i]);
    assert_success(clReleaseSampler(sampler));
}

static void samplers_address_and_filter(void **state)
{
    (void)state;
    float pixels[WIDTH * HEIGHT * DEPTH];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (float)random_between(0, 1);
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT},
                                     &shape->description, pixels, NULL);
        for (cl_addressing_mode mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++)
            for (int normalized = mode >= CL_ADDRESS_REPEAT; normalized <= 1; normalized++)
                for (int linear = 0; linear <= 1; linear++)
                    check_sampling(shape, image, pixels, (struct sampling){mode, normalized, linear});
        assert_success(clReleaseMemObject(image));
    }
}

static int build_kernels(void **state)
{
    int status = open_device(state);
    program = build_source("#include \"" KERNEL_FILE "\"\n", "");
    return status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_convert_and_stay_inside),
        cmocka_unit_test(srgb_is_decoded),
        cmocka_unit_test(samplers_address_and_filter),
    };
    return cmocka_run_group_tests(tests, build_kernels, close_device);
}
