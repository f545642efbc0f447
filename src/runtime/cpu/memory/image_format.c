/* Channel orders and types, and turning a colour into a pixel. */
#include "runtime/cpu/memory/image_format.h"

#include "os/float_mode.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/entry_points.h"

#include <CL/cl_half.h>

enum { RED, GREEN, BLUE, ALPHA };

enum order_family { ORDER_PLAIN, ORDER_FOUR_BYTES, ORDER_GREY, ORDER_DEPTH, ORDER_SRGB };

static const struct order {
    cl_channel_order name;
    enum order_family family;
    uint8_t count, components[4];
} orders[] = {
    {CL_R, ORDER_PLAIN, 1, {RED}},
    {CL_A, ORDER_PLAIN, 1, {ALPHA}},
    {CL_RG, ORDER_PLAIN, 2, {RED, GREEN}},
    {CL_RA, ORDER_PLAIN, 2, {RED, ALPHA}},
    {CL_RGBA, ORDER_PLAIN, 4, {RED, GREEN, BLUE, ALPHA}},
    {CL_BGRA, ORDER_FOUR_BYTES, 4, {BLUE, GREEN, RED, ALPHA}},
    {CL_ARGB, ORDER_FOUR_BYTES, 4, {ALPHA, RED, GREEN, BLUE}},
    {CL_ABGR, ORDER_FOUR_BYTES, 4, {ALPHA, BLUE, GREEN, RED}},
    {CL_INTENSITY, ORDER_GREY, 1, {RED}},
    {CL_LUMINANCE, ORDER_GREY, 1, {RED}},
    {CL_DEPTH, ORDER_DEPTH, 1, {RED}},
    {CL_sRGBA, ORDER_SRGB, 4, {RED, GREEN, BLUE, ALPHA}},
    {CL_sBGRA, ORDER_SRGB, 4, {BLUE, GREEN, RED, ALPHA}},
};

enum type_family { TYPE_NORMALIZED, TYPE_INTEGER, TYPE_REAL };

static const struct type {
    cl_channel_type name;
    enum type_family family;
    uint8_t size;
    bool is_signed;
} types[] = {
    {CL_UNORM_INT8, TYPE_NORMALIZED, 1, false},  {CL_UNORM_INT16, TYPE_NORMALIZED, 2, false},
    {CL_SNORM_INT8, TYPE_NORMALIZED, 1, true},   {CL_SNORM_INT16, TYPE_NORMALIZED, 2, true},
    {CL_UNSIGNED_INT8, TYPE_INTEGER, 1, false},  {CL_UNSIGNED_INT16, TYPE_INTEGER, 2, false},
    {CL_UNSIGNED_INT32, TYPE_INTEGER, 4, false}, {CL_SIGNED_INT8, TYPE_INTEGER, 1, true},
    {CL_SIGNED_INT16, TYPE_INTEGER, 2, true},    {CL_SIGNED_INT32, TYPE_INTEGER, 4, true},
    {CL_HALF_FLOAT, TYPE_REAL, 2, true},         {CL_FLOAT, TYPE_REAL, 4, true},
};

enum { ORDER_COUNT = sizeof orders / sizeof *orders, TYPE_COUNT = sizeof types / sizeof *types };

static const struct order *find_order(cl_channel_order name)
{
    for (const struct order *order = orders; order < orders + ORDER_COUNT; order++) {
        if (order->name == name)
            return order;
    }
    return NULL;
}

static const struct type *find_type(cl_channel_type name)
{
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        if (type->name == name)
            return type;
    }
    return NULL;
}

static bool is_valid_pair(const struct order *order, const struct type *type)
{
    switch (order->family) {
    case ORDER_FOUR_BYTES:
        return type->size == 1;
    case ORDER_GREY:
        return type->family != TYPE_INTEGER;
    case ORDER_DEPTH:
        return type->name == CL_UNORM_INT16 || type->name == CL_FLOAT;
    case ORDER_SRGB:
        return type->name == CL_UNORM_INT8;
    default:
        return true;
    }
}

/* Kernels cannot write sRGB images, but the host can, so they are refused only where writing is their whole use. */
static bool suits_image(const struct order *order, cl_mem_object_type type, cl_mem_flags flags)
{
    if (order->family == ORDER_DEPTH)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return order->family != ORDER_SRGB || !(flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE));
}

static bool has_known_names(const cl_image_format *format)
{
    return format->image_channel_order >= CL_R && format->image_channel_order <= CL_ABGR &&
           format->image_channel_data_type >= CL_SNORM_INT8 && format->image_channel_data_type <= CL_UNORM_INT_101010_2;
}

cl_int anycl__image_set_format(cl_context context, const cl_image_format *format, cl_mem_object_type image_type,
                               cl_mem_flags flags, struct abi_image *image)
{
    REQUIRE(context, format && has_known_names(format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the image format is NULL or unknown");
    const struct order *order = find_order(format->image_channel_order);
    const struct type *type = find_type(format->image_channel_data_type);
    REQUIRE(context, order && type && is_valid_pair(order, type) && suits_image(order, image_type, flags),
            CL_IMAGE_FORMAT_NOT_SUPPORTED, "channel order 0x%x with type 0x%x is not supported for such an image",
            format->image_channel_order, format->image_channel_data_type);
    image->channel_order = order->name;
    image->channel_type = type->name;
    image->channel_count = order->count;
    image->element_size = (uint32_t)order->count * type->size;
    return CL_SUCCESS;
}

static cl_channel_order plain_order(cl_channel_order order)
{
    return order == CL_sRGBA ? CL_RGBA : order == CL_sBGRA ? CL_BGRA : order == CL_DEPTH ? CL_R : order;
}

bool anycl__channel_orders_are_compatible(cl_channel_order one, cl_channel_order other)
{
    return plain_order(one) == plain_order(other);
}

cl_int CL_API_CALL anycl__cpu_clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                                         cl_mem_object_type image_type, cl_uint capacity,
                                                         cl_image_format *formats, cl_uint *count)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    TRY(anycl__memory_check_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    REQUIRE(context, is_image_type(image_type), CL_INVALID_VALUE, "0x%x is not a type of image", image_type);
    REQUIRE(context, !formats || capacity > 0, CL_INVALID_VALUE, "there is no room for any format");
    if (!(flags & CL_MEM_READ_ONLY))
        flags |= CL_MEM_WRITE_ONLY;

    cl_uint found = 0;
    for (const struct order *order = orders; order < orders + ORDER_COUNT; order++) {
        for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
            if (!is_valid_pair(order, type) || !suits_image(order, image_type, flags))
                continue;
            if (formats && found < capacity)
                formats[found] = (cl_image_format){order->name, type->name};
            found++;
        }
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}

/* Colours. The runtime has no maths library, hence the two small routines. */

static int64_t round_to_even(double value)
{
    const double no_fraction = 0x1.8p52;
    return (int64_t)(value + no_fraction - no_fraction);
}

/* 1 / 2.4 is 5 / 12. Newton's method falls towards the twelfth root from above. */
static double linear_to_srgb(double linear)
{
    if (linear <= 0.0031308)
        return 12.92 * linear;
    double fifth_power = linear * linear * linear * linear * linear, root = 1, previous;
    do {
        previous = root;
        double cube = root * root * root;
        root = (11 * root + fifth_power / (cube * cube * cube * root * root)) / 12;
    } while (root < previous);
    return 1.055 * root - 0.055;
}

static uint32_t encode_channel(const struct type *type, uint32_t bits, bool is_srgb)
{
    int64_t most = (INT64_C(1) << (8 * type->size - type->is_signed)) - 1, least = type->is_signed ? -most - 1 : 0;
    float real;
    memcpy(&real, &bits, sizeof real);
    if (type->family == TYPE_REAL)
        return type->size == sizeof real ? bits : cl_half_from_float(real, CL_HALF_RTE);

    int64_t value = type->is_signed ? (int64_t)(int32_t)bits : (int64_t)bits;
    if (type->family == TYPE_NORMALIZED) {
        float bounded = real > 1 ? 1 : real >= -2 ? real : real < -2 ? -2 : 0;
        value = round_to_even(is_srgb ? linear_to_srgb(bounded) * (double)most : bounded * (float)most);
    }
    return (uint32_t)(value < least ? least : value > most ? most : value);
}

void anycl__image_encode_colour(const struct abi_image *image, const void *colour, char pixel[LARGEST_PIXEL])
{
    const struct order *order = find_order(image->channel_order);
    const struct type *type = find_type(image->channel_type);
    struct os_float_mode callers_mode = anycl__float_mode_enter(false);
    for (unsigned i = 0; i < order->count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)colour + order->components[i] * sizeof bits, sizeof bits);
        bits = encode_channel(type, bits, order->family == ORDER_SRGB && order->components[i] != ALPHA);
        memcpy(pixel + i * type->size, &bits, type->size);
    }
    anycl__float_mode_restore(callers_mode);
}
