/* Converts between colours and the pixels of each image format.
 *
 * All work-items see the same format, so a test of it costs the vectoriser one scalar branch. Each size of pixel has
 * an access of its own, so that its stride is known when compiling, and the common formats get a few inline
 * instructions. The rest go through SHARED functions, which exist once in a program and are vectorised as functions.
 * There a channel order is a shift and a mask for each colour. */
#include "builtins/cpu/pixels.h"
#include "builtins/half.h"

#define PIXEL(type) (((global type *)row)[column])
#define SHARED __attribute__((noinline))
#define USUALLY(condition) __builtin_expect(condition, 1)

/* A host's own memory need only be aligned to a channel. */
typedef float4 __attribute__((aligned(4))) wide_pixel;
typedef uint2 __attribute__((aligned(2))) long_pixel;
typedef uint __attribute__((aligned(1))) word_pixel;
typedef ushort __attribute__((aligned(1))) short_pixel;

BUILTIN float4 __from_half(ushort4 half_bits);
BUILTIN ushort4 __to_half(float4 x, enum rounding rounding);

struct format {
    uint order, type, pixel_bits, channel_bits;
};

/* For each order, the channels that red, green, blue and alpha are read from. */
enum { NONE = 4 };
#define ORDERS(X, color)                                                                           \
    (X(color, R, 0, NONE, NONE, NONE) | X(color, A, NONE, NONE, NONE, 0) |                         \
     X(color, RG, 0, 1, NONE, NONE) | X(color, RA, 0, NONE, NONE, 1) | X(color, RGBA, 0, 1, 2, 3) | \
     X(color, BGRA, 2, 1, 0, 3) | X(color, ARGB, 1, 2, 3, 0) | X(color, ABGR, 3, 2, 1, 0) |        \
     X(color, INTENSITY, 0, 0, 0, 0) | X(color, LUMINANCE, 0, 0, 0, NONE) |                        \
     X(color, DEPTH, 0, NONE, NONE, NONE) | X(color, sRGBA, 0, 1, 2, 3) | X(color, sBGRA, 2, 1, 0, 3))
#define OCTAL_DIGIT(color, order, r, g, b, a) \
    (ulong)(color == 0 ? r : color == 1 ? g : color == 2 ? b : a) << 3 * (CLK_##order - CLK_R)

HELPER uint channel_of(uint order, int color)
{
    return ORDERS(OCTAL_DIGIT, color) >> 3 * (order - CLK_R) & 7;
}

/* Counts of channels are 1, 2 or 4. */
HELPER struct format format_of(image_pointer image)
{
    uint bits = 8 * image->element_size;
    return (struct format){image->channel_order, image->channel_type, bits, bits >> image->channel_count / 2};
}

HELPER bool is_long(struct format format)
{
    return format.pixel_bits & 8 * sizeof(long_pixel);
}

HELPER bool is_wide(struct format format)
{
    return format.pixel_bits & 8 * sizeof(wide_pixel);
}

HELPER bool is_srgb(struct format format)
{
    return format.order == CLK_sRGBA | format.order == CLK_sBGRA;
}

HELPER bool is_unorm(struct format format)
{
    return format.type == CLK_UNORM_INT8 | format.type == CLK_UNORM_INT16;
}

HELPER uint channel_mask(struct format format)
{
    return UINT_MAX >> (32 - format.channel_bits);
}

/* The sign bit of a channel that holds an integer, normalised or not, or 0 if it has none. */
HELPER uint sign_bit(struct format format)
{
    bool is_signed = format.type <= CLK_SNORM_INT16 | format.type - CLK_SIGNED_INT8 <= 2;
    return (uint)is_signed << (format.channel_bits - 1);
}

HELPER uint largest_of(struct format format)
{
    return channel_mask(format) - sign_bit(format);
}

HELPER float unorm_unit(struct format format)
{
    return format.channel_bits == 8 ? 1.0f / UCHAR_MAX : 1.0f / USHRT_MAX;
}

/* A shift, since a choice would become a branch in the kernel's loops. */
HELPER uint mask_if_present(struct format format, int color, uint mask)
{
    return (ulong)mask >> 8 * (channel_of(format.order, color) & NONE);
}

HELPER uint absent_alpha(uint order, uint one)
{
    return channel_of(order, 3) & NONE ? one : 0;
}

HELPER float4 with_alpha(struct format format, float4 color)
{
    color.w = as_float(as_uint(color.w) | absent_alpha(format.order, as_uint(1.0f)));
    return color;
}

/* The channel of each colour, widened, or 0 where it has none. */
HELPER int4 split(struct format format, uint2 words)
{
    int4 channels;
#pragma unroll
    for (int color = 0; color < 4; color++) {
        uint start = channel_of(format.order, color) * format.channel_bits;
        uint mask = mask_if_present(format, color, channel_mask(format));
        channels[color] = (start & 32 ? words.y : words.x) >> start & mask;
    }
    return as_int4((as_uint4(channels) ^ sign_bit(format)) - sign_bit(format));
}

/* No two colours may share a channel. */
HELPER uint2 join(struct format format, int4 channels)
{
    uint2 words = 0;
#pragma unroll
    for (int color = 0; color < 4; color++) {
        uint start = channel_of(format.order, color) * format.channel_bits;
        uint mask = mask_if_present(format, color, channel_mask(format));
        bool is_high = start & 32;
        words.x |= (channels[color] & (is_high ? 0 : mask)) << start;
        words.y |= (channels[color] & (is_high ? mask : 0)) << start;
    }
    return words;
}

HELPER global void *row_of(image_pointer image, int3 place)
{
    return (global uchar *)image->data + ((uint)place.z * image->slice_pitch + (uint)place.y * image->row_pitch);
}

/* Sizes are tested by their bits, since LLVM would make a slower switch of comparisons. */
HELPER void store_word(struct format format, global void *row, int column, uint word)
{
    if (format.pixel_bits & 32)
        PIXEL(word_pixel) = word;
    else if (format.pixel_bits & 16)
        PIXEL(short_pixel) = word;
    else
        PIXEL(uchar) = word;
}

/* Data is passed as floats, for which the back end makes no special code where they are uniform. */
SHARED float2 __anycl_shared_load_long(global void *row, int column)
{
    return as_float2(PIXEL(long_pixel));
}

SHARED void __anycl_shared_store_long(global void *row, int column, float2 words)
{
    PIXEL(long_pixel) = as_uint2(words);
}

HELPER uint2 load_words(struct format format, global void *row, int column)
{
    if (format.pixel_bits & 32)
        return (uint2)(PIXEL(word_pixel), 0);
    if (format.pixel_bits & 8)
        return (uint2)(PIXEL(uchar), 0);
    if (USUALLY(!is_long(format)))
        return (uint2)(PIXEL(short_pixel), 0);
    return as_uint2(__anycl_shared_load_long(row, column));
}

/* The product is rounded, and then the sum, which leaves the nearest integer in the low 16 bits. */
HELPER int4 to_normalized(float4 color, float least, float largest)
{
    color *= largest;
    color = color > least ? color : least;
    color = color < largest ? color : largest;
    return as_int4(color + 0x1.8p23f);
}

HELPER float3 from_srgb(float3 color)
{
    float3 base = color * (1 / 1.055f) + 0.055f / 1.055f, curved = native_powr(base, (float3)2.4f);
    return color <= 0.04045f ? color * (1 / 12.92f) : color < 1 ? curved : 1;
}

SHARED float4 __anycl_shared_decode(struct format format, float2 words)
{
    int4 channels = split(format, as_uint2(words));
    float4 color = as_float4(channels);
    if (format.type == CLK_HALF_FLOAT) {
        color = __from_half(convert_ushort4(channels));
    } else if (format.type != CLK_FLOAT) {
        color = convert_float4(channels) * (1.0f / (int)largest_of(format));
        color = color > -1 ? color : -1;
    }
    if (is_srgb(format))
        color.xyz = from_srgb(color.xyz);
    return with_alpha(format, color);
}

SHARED float2 __anycl_shared_encode(struct format format, float4 color)
{
    if (format.order == CLK_INTENSITY | format.order == CLK_LUMINANCE)
        format.order = CLK_R;
    int4 channels = as_int4(color);
    if (format.type == CLK_HALF_FLOAT)
        channels = convert_int4(__to_half(color, TO_NEAREST));
    else if (format.type != CLK_FLOAT)
        channels = to_normalized(color == color ? color : 0, -(int)sign_bit(format), (int)largest_of(format));
    return as_float2(join(format, channels));
}

SHARED float4 __anycl_shared_decode_integers(struct format format, float2 words)
{
    int4 color = split(format, as_uint2(words));
    color.w |= absent_alpha(format.order, 1);
    return as_float4(color);
}

/* Flipping the top bit of an unsigned number lets one signed clamp serve both kinds. */
SHARED float2 __anycl_shared_encode_integers(struct format format, float4 color)
{
    int flip = sign_bit(format) ? 0 : INT_MIN, least = -sign_bit(format) ^ flip, largest = largest_of(format) ^ flip;
    return as_float2(join(format, min(max(as_int4(color) ^ flip, least), largest) ^ flip));
}

/* The common formats are these, those of one float, and those of four 32-bit channels. */
HELPER bool is_common(struct format format, bool has_common_type)
{
    uint order = format.order;
    bool has_common_order = order == CLK_R | order == CLK_RG | order == CLK_RGBA | order == CLK_BGRA;
    return has_common_type & has_common_order & !is_long(format);
}

/* Whether its integers are unsigned, or fill a word. */
HELPER bool needs_no_sign(struct format format)
{
    return format.type != CLK_SIGNED_INT8 & format.type != CLK_SIGNED_INT16;
}

HELPER uint red_shift(struct format format)
{
    return format.order == CLK_BGRA ? 16 : 0;
}

HELPER bool has_four_bytes(struct format format)
{
    return format.pixel_bits == 4 * format.channel_bits;
}

HELPER int4 split_four(struct format format, uint word)
{
    uint red = red_shift(format);
    return (int4)(word >> red & 0xff, word >> 8 & 0xff, word >> (16 - red) & 0xff, word >> 24);
}

HELPER int2 split_two(struct format format, uint word)
{
    return (int2)(word & channel_mask(format), word >> 8 >> (format.channel_bits - 8));
}

HELPER uint join_four(struct format format, uint4 bytes)
{
    uint red = red_shift(format);
    return bytes.x << red | bytes.y << 8 | bytes.z << (16 - red) | bytes.w << 24;
}

/* Where the pixel has one channel, the second falls outside it. */
HELPER uint join_two(struct format format, uint2 channels)
{
    return channels.x | channels.y << 8 << (format.channel_bits - 8);
}

HELPER uint4 to_unorm(float4 color, uint largest)
{
    return as_uint4(to_normalized(color, 0, (int)largest)) & USHRT_MAX;
}

/* From and to the only channel of a float. */
HELPER float4 spread(struct format format, uint word)
{
    float4 color;
#pragma unroll
    for (int i = 0; i < 4; i++)
        color[i] = as_float(word & mask_if_present(format, i, UINT_MAX));
    return with_alpha(format, color);
}

HELPER uint pick(struct format format, float4 color)
{
    uint is_red = mask_if_present(format, 0, UINT_MAX);
    return as_uint(color.x) & is_red | as_uint(color.w) & ~is_red;
}

bool __has_one_float(image_pointer image)
{
    return image->channel_type == CLK_FLOAT & image->channel_count == 1;
}

float __read_one_float(image_pointer image, int3 place)
{
    return ((global float *)row_of(image, place))[place.x];
}

float4 __spread_one_float(image_pointer image, float channel)
{
    return spread(format_of(image), as_uint(channel));
}

float4 __read_floats(image_pointer image, int3 place, bool inside)
{
    struct format format = format_of(image);
    if (!inside)
        return with_alpha(format, (float4)0);
    global void *row = row_of(image, place);
    int column = place.x;
    if (is_wide(format))
        return PIXEL(wide_pixel);
    uint2 words = load_words(format, row, column);
    if (format.pixel_bits & 32 && format.type == CLK_FLOAT)
        return spread(format, words.x);
    if (!USUALLY(is_common(format, is_unorm(format))))
        return __anycl_shared_decode(format, as_float2(words));
    if (has_four_bytes(format))
        return convert_float4(split_four(format, words.x)) * (1.0f / UCHAR_MAX);
    return (float4)(convert_float2(split_two(format, words.x)) * unorm_unit(format), 0, 1);
}

int4 __read_integers(image_pointer image, int3 place, bool inside)
{
    struct format format = format_of(image);
    if (!inside)
        return (int4)(0, 0, 0, absent_alpha(format.order, 1));
    global void *row = row_of(image, place);
    int column = place.x;
    if (is_wide(format))
        return as_int4(PIXEL(wide_pixel));
    uint2 words = load_words(format, row, column);
    if (!USUALLY(is_common(format, needs_no_sign(format))))
        return as_int4(__anycl_shared_decode_integers(format, as_float2(words)));
    return has_four_bytes(format) ? split_four(format, words.x) : (int4)(split_two(format, words.x), 0, 1);
}

void __write_floats(image_pointer image, int3 place, float4 color)
{
    struct format format = format_of(image);
    global void *row = row_of(image, place);
    int column = place.x;
    uint word;
    if (is_wide(format)) {
        PIXEL(wide_pixel) = color;
        return;
    }
    if (__has_one_float(image)) {
        word = pick(format, color);
    } else if (USUALLY(is_common(format, is_unorm(format)))) {
        word = has_four_bytes(format) ? join_four(format, to_unorm(color, UCHAR_MAX))
                                      : join_two(format, to_unorm(color, channel_mask(format)).xy);
    } else {
        float2 words = __anycl_shared_encode(format, color);
        if (is_long(format)) {
            __anycl_shared_store_long(row, column, words);
            return;
        }
        word = as_uint(words.x);
    }
    store_word(format, row, column, word);
}

void __write_integers(image_pointer image, int3 place, int4 color)
{
    struct format format = format_of(image);
    global void *row = row_of(image, place);
    int column = place.x;
    uint word;
    if (is_wide(format)) {
        PIXEL(wide_pixel) = as_float4(color);
        return;
    }
    if (USUALLY(is_common(format, needs_no_sign(format)))) {
        uint4 channels = min(as_uint4(color), channel_mask(format));
        word = has_four_bytes(format) ? join_four(format, channels) : join_two(format, channels.xy);
    } else {
        float2 words = __anycl_shared_encode_integers(format, as_float4(color));
        if (is_long(format)) {
            __anycl_shared_store_long(row, column, words);
            return;
        }
        word = as_uint(words.x);
    }
    store_word(format, row, column, word);
}
