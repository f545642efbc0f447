/* Converts between colours and the pixels of each image format.
 *
 * All work-items see the same format, so a test of it costs the vectoriser one scalar branch. The common formats get a
 * few inline instructions, with an access for each size of pixel so that its stride is known when compiling. To keep
 * kernels short, one call serves all the rest. */
#include "builtins/cpu/pixels.h"

#define PIXEL(type) (((global type *)row)[column])
#define GENERAL_CASE static __attribute__((noinline))

/* A host's own memory need only be aligned to a channel. */
typedef int4 __attribute__((aligned(4))) wide_pixel;
typedef int2 __attribute__((aligned(2))) long_pixel;
typedef uint __attribute__((aligned(1))) word_pixel;
typedef ushort __attribute__((aligned(1))) short_pixel;

/* Counts of channels are 1, 2 or 4. */
HELPER uint channel_size(image_pointer image)
{
    return image->element_size >> image->channel_count / 2;
}

HELPER global void *row_of(image_pointer image, int3 place)
{
    return (global uchar *)image->data + ((uint)place.z * image->slice_pitch + (uint)place.y * image->row_pitch);
}

HELPER uint load_word(image_pointer image, global void *row, int column)
{
    return image->element_size == 4 ? PIXEL(word_pixel) : image->element_size == 2 ? PIXEL(short_pixel) : PIXEL(uchar);
}

HELPER void store_word(image_pointer image, global void *row, int column, uint word)
{
    if (image->element_size == 4)
        PIXEL(word_pixel) = word;
    else if (image->element_size == 2)
        PIXEL(short_pixel) = word;
    else
        PIXEL(uchar) = word;
}

HELPER int4 to_unorm(float4 color, float largest)
{
    return __builtin_convertvector(rint(clamp(color, 0.0f, 1.0f) * largest), int4);
}

HELPER int4 to_snorm(float4 color, float largest)
{
    return __builtin_convertvector(rint(clamp((color == color ? color : 0) * largest, -largest - 1, largest)), int4);
}

static bool has_alpha(uint order)
{
    return order != CLK_R & order != CLK_RG & order != CLK_LUMINANCE & order != CLK_DEPTH;
}

/* Whether a channel narrower than 32 bits has a sign. */
static bool is_signed(uint type)
{
    return type == CLK_SNORM_INT8 | type == CLK_SNORM_INT16 | type == CLK_SIGNED_INT8 | type == CLK_SIGNED_INT16;
}

/* Absent colours are 0, and an absent alpha is `one`. */
static int4 from_stored_order(int4 stored, uint order, int one)
{
    switch (order) {
    case CLK_R:
    case CLK_RG:
    case CLK_DEPTH:
        return (int4)(stored.xyz, one);
    case CLK_A:
    case CLK_ARGB:
        return stored.yzwx;
    case CLK_RA:
        return stored.xzwy;
    case CLK_BGRA:
    case CLK_sBGRA:
        return stored.zyxw;
    case CLK_ABGR:
        return stored.wzyx;
    case CLK_INTENSITY:
        return stored.xxxx;
    case CLK_LUMINANCE:
        return (int4)(stored.xxx, one);
    default:
        return stored;
    }
}

static int4 to_stored_order(int4 color, uint order)
{
    switch (order) {
    case CLK_A:
    case CLK_ARGB:
        return color.wxyz;
    case CLK_RA:
        return color.xwyz;
    case CLK_BGRA:
    case CLK_sBGRA:
        return color.zyxw;
    case CLK_ABGR:
        return color.wzyx;
    default:
        return color;
    }
}

/* The channels as they are stored, widened, and followed by zeros. */
static int4 load_channels(image_pointer image, global void *row, int column)
{
    if (image->element_size == sizeof(wide_pixel))
        return PIXEL(wide_pixel);
    int2 words = image->element_size == sizeof(long_pixel) ? PIXEL(long_pixel) : (int2)(load_word(image, row, column), 0);
    bool with_sign = is_signed(image->channel_type);
    if (channel_size(image) == 1)
        return with_sign ? convert_int4(as_char4(words.x)) : convert_int4(as_uchar4(words.x));
    if (channel_size(image) == 2)
        return with_sign ? convert_int4(as_short4(words)) : convert_int4(as_ushort4(words));
    return (int4)(words, 0, 0);
}

static void store_channels(image_pointer image, global void *row, int column, int4 channels)
{
    if (channel_size(image) == 1)
        channels.x = as_int(convert_uchar4(channels));
    else if (channel_size(image) == 2)
        channels.xy = as_int2(convert_ushort4(channels));

    if (image->element_size == sizeof(wide_pixel))
        PIXEL(wide_pixel) = channels;
    else if (image->element_size == sizeof(long_pixel))
        PIXEL(long_pixel) = channels.xy;
    else
        store_word(image, row, column, channels.x);
}

/* What stands for 1 in a normalised type. */
static float largest_of(uint type)
{
    return (type == CLK_UNORM_INT8 | type == CLK_SNORM_INT8 ? UCHAR_MAX : USHRT_MAX) >> is_signed(type);
}

static float4 decode(int4 channels, uint type)
{
    if (type == CLK_FLOAT)
        return as_float4(channels);
    if (type == CLK_HALF_FLOAT) {
        ushort4 halves = convert_ushort4(channels);
        return vload_half4(0, (const half *)&halves);
    }
    return max(convert_float4(channels) / largest_of(type), -1.0f);
}

static int4 encode(float4 color, uint type)
{
    if (type == CLK_FLOAT)
        return as_int4(color);
    if (type == CLK_HALF_FLOAT) {
        ushort4 halves;
        vstore_half4(color, 0, (half *)&halves);
        return convert_int4(halves);
    }
    return is_signed(type) ? to_snorm(color, largest_of(type)) : to_unorm(color, largest_of(type));
}

static int4 saturate(int4 color, uint type)
{
    int largest = type == CLK_SIGNED_INT8 ? CHAR_MAX : SHRT_MAX;
    if (is_signed(type))
        return clamp(color, -largest - 1, largest);
    uint limit = type == CLK_UNSIGNED_INT8 ? UCHAR_MAX : type == CLK_UNSIGNED_INT16 ? USHRT_MAX : UINT_MAX;
    return as_int4(min(as_uint4(color), limit));
}

static float3 from_srgb(float3 color)
{
    float3 curved = native_powr((color + 0.055f) / 1.055f, (float3)2.4f);
    return color <= 0.04045f ? color / 12.92f : color < 1 ? curved : 1;
}

GENERAL_CASE __attribute__((pure)) float4 read_any_floats(image_pointer image, global void *row, int column)
{
    float4 stored = decode(load_channels(image, row, column), image->channel_type);
    float4 color = as_float4(from_stored_order(as_int4(stored), image->channel_order, as_int(1.0f)));
    if (image->channel_order == CLK_sRGBA | image->channel_order == CLK_sBGRA)
        color.xyz = from_srgb(color.xyz);
    return color;
}

GENERAL_CASE __attribute__((pure)) int4 read_any_integers(image_pointer image, global void *row, int column)
{
    return from_stored_order(load_channels(image, row, column), image->channel_order, 1);
}

GENERAL_CASE void write_any_floats(image_pointer image, global void *row, int column, float4 color)
{
    store_channels(image, row, column, to_stored_order(encode(color, image->channel_type), image->channel_order));
}

GENERAL_CASE void write_any_integers(image_pointer image, global void *row, int column, int4 color)
{
    store_channels(image, row, column, to_stored_order(saturate(color, image->channel_type), image->channel_order));
}

/* The common formats are these, and those of four 32-bit channels in order. */
HELPER bool fits_word(image_pointer image, bool has_common_type)
{
    uint order = image->channel_order;
    bool has_common_order = order == CLK_R | order == CLK_RG | order == CLK_RGBA | order == CLK_BGRA;
    return has_common_type & has_common_order & image->element_size <= 4;
}

HELPER bool floats_fit_word(image_pointer image)
{
    uint type = image->channel_type;
    return fits_word(image, type == CLK_UNORM_INT8 | type == CLK_UNORM_INT16 | type == CLK_FLOAT);
}

HELPER bool integers_fit_word(image_pointer image)
{
    return fits_word(image, !is_signed(image->channel_type));
}

HELPER bool is_wide(image_pointer image)
{
    return image->channel_order == CLK_RGBA & image->element_size == sizeof(wide_pixel);
}

HELPER uint channel_mask(image_pointer image)
{
    return UINT_MAX >> (32 - 8 * channel_size(image));
}

HELPER int4 split_four(image_pointer image, uint word)
{
    uint red = image->channel_order == CLK_BGRA ? 16 : 0;
    return (int4)(word >> red & 0xff, word >> 8 & 0xff, word >> (16 - red) & 0xff, word >> 24);
}

HELPER int2 split_two(image_pointer image, uint word)
{
    return (int2)(word & channel_mask(image), word >> 8 >> (8 * channel_size(image) - 8));
}

HELPER uint join_four(image_pointer image, int4 color)
{
    uint4 bytes = as_uint4(color);
    uint red = image->channel_order == CLK_BGRA ? 16 : 0;
    return bytes.x << red | bytes.y << 8 | bytes.z << (16 - red) | bytes.w << 24;
}

/* Where the pixel has one channel, the second falls outside it. */
HELPER uint join_two(image_pointer image, int2 color)
{
    return color.x | (uint)color.y << 8 << (8 * channel_size(image) - 8);
}

float4 __read_floats(image_pointer image, int3 place, bool inside)
{
    if (!inside)
        return (float4)(0, 0, 0, !has_alpha(image->channel_order));
    global void *row = row_of(image, place);
    int column = place.x;
    if (!floats_fit_word(image))
        return is_wide(image) ? as_float4(PIXEL(wide_pixel)) : read_any_floats(image, row, column);
    uint word = load_word(image, row, column);
    if (image->channel_count == 4)
        return convert_float4(split_four(image, word)) * (1.0f / UCHAR_MAX);
    if (image->channel_type == CLK_FLOAT)
        return (float4)(as_float(word), 0, 0, 1);
    float unit = image->channel_type == CLK_UNORM_INT8 ? 1.0f / UCHAR_MAX : 1.0f / USHRT_MAX;
    return (float4)(convert_float2(split_two(image, word)) * unit, 0, 1);
}

int4 __read_integers(image_pointer image, int3 place, bool inside)
{
    if (!inside)
        return (int4)(0, 0, 0, !has_alpha(image->channel_order));
    global void *row = row_of(image, place);
    int column = place.x;
    if (!integers_fit_word(image))
        return is_wide(image) ? PIXEL(wide_pixel) : read_any_integers(image, row, column);
    uint word = load_word(image, row, column);
    return image->channel_count == 4 ? split_four(image, word) : (int4)(split_two(image, word), 0, 1);
}

void __write_floats(image_pointer image, int3 place, float4 color)
{
    global void *row = row_of(image, place);
    int column = place.x;
    if (floats_fit_word(image)) {
        uint word = as_uint(color.x);
        if (image->channel_count == 4)
            word = join_four(image, to_unorm(color, UCHAR_MAX));
        else if (image->channel_type != CLK_FLOAT)
            word = join_two(image, to_unorm(color, channel_mask(image)).xy);
        store_word(image, row, column, word);
    } else if (is_wide(image)) {
        PIXEL(wide_pixel) = as_int4(color);
    } else {
        write_any_floats(image, row, column, color);
    }
}

void __write_integers(image_pointer image, int3 place, int4 color)
{
    global void *row = row_of(image, place);
    int column = place.x;
    if (integers_fit_word(image)) {
        color = as_int4(min(as_uint4(color), channel_mask(image)));
        store_word(image, row, column, image->channel_count == 4 ? join_four(image, color) : join_two(image, color.xy));
    } else if (is_wide(image)) {
        PIXEL(wide_pixel) = color;
    } else {
        write_any_integers(image, row, column, color);
    }
}
