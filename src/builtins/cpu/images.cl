/* The image functions: samplers, filtering and queries. pixels.cl knows the formats.
 *
 * No coordinate can reach memory outside its image. Where the specification leaves the outcome open, a read gives the
 * border's colour and a write does nothing, since programs that were written for GPUs rely on their not crashing. */
#include "builtins/cpu/pixels.h"

#define IMAGE(handle) AS(image_pointer, handle)
#define SAMPLER_BITS(sampler) ((uint)AS(ulong, sampler))
#define ADDRESS_MODE(sampler) ((sampler) & 0xe)

/* The two pixels that a coordinate lies between along one axis, and the weight of the second. */
struct taps {
    int first, second;
    float weight;
};

constant void *__translate_sampler_initializer(int bits)
{
    return (constant void *)(ulong)bits;
}

HELPER int3 size_of(image_pointer image)
{
    return (int3)(image->width, image->height, image->depth);
}

HELPER int clamp_layer(image_pointer image, int layer)
{
    return clamp(layer, 0, (int)image->array_size - 1);
}

HELPER int clamp_layer(image_pointer image, float layer)
{
    return (int)rint(clamp(layer, 0.0f, image->array_size - 1.0f));
}

HELPER bool is_inside(image_pointer image, int3 place, int dimensions)
{
    uint3 index = as_uint3(place), size = as_uint3(size_of(image));
    return index.x < size.x & (dimensions < 2 | index.y < size.y) & (dimensions < 3 | index.z < size.z);
}

HELPER bool has_border(uint sampler)
{
    return ADDRESS_MODE(sampler) == ABI_SAMPLER_CLAMP | ADDRESS_MODE(sampler) == ABI_SAMPLER_ADDRESS_NONE;
}

/* A sampler without a border takes the nearest pixel for any other. */
HELPER int3 confine(image_pointer image, uint sampler, int3 place, int dimensions)
{
    int3 last = size_of(image) - 1;
    if (!has_border(sampler)) {
#pragma unroll
        for (int axis = 0; axis < dimensions; axis++)
            place[axis] = clamp(place[axis], 0, last[axis]);
    }
    return place;
}

/* The coordinate in pixels. It is limited to just beyond the image, so that it converts to an int whatever it was. */
HELPER float to_pixels(uint sampler, float coordinate, int size)
{
    if (ADDRESS_MODE(sampler) == ABI_SAMPLER_REPEAT)
        coordinate -= floor(coordinate);
    else if (ADDRESS_MODE(sampler) == ABI_SAMPLER_MIRRORED_REPEAT)
        coordinate = fabs(coordinate - 2 * rint(0.5f * coordinate));
    if (sampler & ABI_SAMPLER_NORMALIZED)
        coordinate *= size;
    return min(fmax(coordinate, -2.0f), size + 2.0f);
}

HELPER int wrap(uint sampler, int index, int size)
{
    if (ADDRESS_MODE(sampler) != ABI_SAMPLER_REPEAT)
        return index;
    return index < 0 ? index + size : index >= size ? index - size : index;
}

HELPER int3 nearest_place(image_pointer image, uint sampler, float3 coordinates, int layer, int dimensions)
{
    int3 place = (int3)(0, 0, layer), size = size_of(image);
#pragma unroll
    for (int axis = 0; axis < dimensions; axis++)
        place[axis] = wrap(sampler, (int)floor(to_pixels(sampler, coordinates[axis], size[axis])), size[axis]);
    return place;
}

HELPER struct taps taps_of(uint sampler, float coordinate, int size)
{
    float position = to_pixels(sampler, coordinate, size) - 0.5f, first = floor(position);
    return (struct taps){wrap(sampler, (int)first, size), wrap(sampler, (int)first + 1, size), position - first};
}

HELPER float4 floats_at(image_pointer image, uint sampler, int3 place, int dimensions)
{
    bool inside = !has_border(sampler) | is_inside(image, place, dimensions);
    return __read_floats(image, confine(image, sampler, place, dimensions), inside);
}

HELPER int4 integers_at(image_pointer image, uint sampler, int3 place, int dimensions)
{
    bool inside = !has_border(sampler) | is_inside(image, place, dimensions);
    return __read_integers(image, confine(image, sampler, place, dimensions), inside);
}

/* Moves `place` to a corner along the axes from `axis` on, and returns the weight of that. */
HELPER float choose_corner(const struct taps *taps, int corner, int axis, int dimensions, int3 *place)
{
    float weight = 1;
#pragma unroll
    for (; axis < dimensions; axis++) {
        bool is_second = corner >> axis & 1;
        (*place)[axis] = is_second ? taps[axis].second : taps[axis].first;
        weight *= is_second ? taps[axis].weight : 1 - taps[axis].weight;
    }
    return weight;
}

/* Every lane reads a pixel, so that the access needs no mask of its own. */
HELPER float one_float_at(image_pointer image, uint sampler, int3 place, int dimensions)
{
    float channel = __read_one_float(image, confine(image, ABI_SAMPLER_CLAMP_TO_EDGE, place, dimensions));
    return !has_border(sampler) | is_inside(image, place, dimensions) ? channel : 0;
}

/* Programs often interpolate along a row alone, so a row without weight is left out. That matters only where it holds
 * an infinity or a NaN, for which the specification defines no result. */
HELPER float filter_one_float(image_pointer image, uint sampler, const struct taps *taps, int layer, int dimensions)
{
    float sum = -0.0f;
#pragma unroll
    for (int corner = 0; corner < 1 << dimensions; corner += 2) {
        int3 place = (int3)(0, 0, layer);
        float weight = choose_corner(taps, corner, 1, dimensions, &place);
        if (weight == 0)
            continue;
        float left = one_float_at(image, sampler, (int3)(taps->first, place.yz), dimensions);
        float right = one_float_at(image, sampler, (int3)(taps->second, place.yz), dimensions);
        sum += weight * ((1 - taps->weight) * left + taps->weight * right);
    }
    return sum;
}

/* The corners are a loop, since each has code for all the common formats. */
HELPER float4 filter(image_pointer image, uint sampler, float3 coordinates, int layer, int dimensions)
{
    struct taps taps[3];
#pragma unroll
    for (int axis = 0; axis < dimensions; axis++)
        taps[axis] = taps_of(sampler, coordinates[axis], size_of(image)[axis]);
    if (__has_one_float(image))
        return __spread_one_float(image, filter_one_float(image, sampler, taps, layer, dimensions));
    float4 sum = -0.0f;
#pragma nounroll
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        int3 place = (int3)(0, 0, layer);
        float weight = choose_corner(taps, corner, 0, dimensions, &place);
        sum += weight * floats_at(image, sampler, place, dimensions);
    }
    return sum;
}

HELPER float4 sample_floats(image_pointer image, uint sampler, float3 coordinates, int layer, int dimensions)
{
    if (sampler & ABI_SAMPLER_LINEAR)
        return filter(image, sampler, coordinates, layer, dimensions);
    return floats_at(image, sampler, nearest_place(image, sampler, coordinates, layer, dimensions), dimensions);
}

HELPER int4 sample_integers(image_pointer image, uint sampler, float3 coordinates, int layer, int dimensions)
{
    return integers_at(image, sampler, nearest_place(image, sampler, coordinates, layer, dimensions), dimensions);
}

/* A shape is the width of its coordinates, its dimensions, and how to take from coordinates `c` those within a layer
 * and the layer. */
#define LINE , 1, (c, 0, 0), 0
#define LINES 2, 1, (c.x, 0, 0), clamp_layer(IMAGE(image), c.y)
#define PLANE 2, 2, (c, 0), 0
#define PLANES 4, 2, (c.xy, 0), clamp_layer(IMAGE(image), c.z)
#define VOLUME 4, 3, (c.xyz), 0
#define PLACE(within, layer) ((int3)within + (int3)(0, 0, layer))

/* A colour is its suffix, its type, its kind in pixels.h, and the conversions from and to that kind. */
#define FLOATS f, float4, floats, as_float4, as_float4
#define INTS i, int4, integers, as_int4, as_int4
#define UINTS ui, uint4, integers, as_uint4, as_int4
#define DEPTH f, float, floats, FIRST_CHANNEL, (float4)
#define FIRST_CHANNEL(color) (color).x

#define PLAIN_READ(access, type, width, dimensions, within, layer, suffix, color, kind, from_kind, to_kind)    \
    BUILTIN color read_image##suffix(access type image, int##width c)                                          \
    {                                                                                                          \
        return from_kind(kind##_at(IMAGE(image), ABI_SAMPLER_ADDRESS_NONE, PLACE(within, layer), dimensions)); \
    }

#define SAMPLED_READS(type, width, dimensions, within, layer, suffix, color, kind, from_kind, to_kind)           \
    BUILTIN color read_image##suffix(read_only type image, sampler_t sampler, int##width c)                      \
    {                                                                                                            \
        return from_kind(kind##_at(IMAGE(image), SAMPLER_BITS(sampler), PLACE(within, layer), dimensions));      \
    }                                                                                                            \
    BUILTIN color read_image##suffix(read_only type image, sampler_t sampler, float##width c)                    \
    {                                                                                                            \
        return from_kind(sample_##kind(IMAGE(image), SAMPLER_BITS(sampler), (float3)within, layer, dimensions)); \
    }

#define WRITE(access, type, width, dimensions, within, layer, suffix, color, kind, from_kind, to_kind) \
    BUILTIN void write_image##suffix(access type image, int##width c, color value)                     \
    {                                                                                                  \
        int3 place = PLACE(within, layer);                                                             \
        if (is_inside(IMAGE(image), place, dimensions))                                                \
            __write_##kind(IMAGE(image), place, to_kind(value));                                       \
    }

#define WITHOUT_SAMPLER(...)            \
    PLAIN_READ(read_only, __VA_ARGS__)  \
    PLAIN_READ(read_write, __VA_ARGS__) \
    WRITE(write_only, __VA_ARGS__)      \
    WRITE(read_write, __VA_ARGS__)
#define ACCESSES(...) WITHOUT_SAMPLER(__VA_ARGS__) SAMPLED_READS(__VA_ARGS__)
#define FOR_COLORS(accesses, ...) accesses(__VA_ARGS__, FLOATS) accesses(__VA_ARGS__, INTS) accesses(__VA_ARGS__, UINTS)

#define QUERY_WITH(access, type, result, name, ...)     \
    BUILTIN result get_image_##name(access type handle) \
    {                                                   \
        image_pointer image = IMAGE(handle);            \
        return __VA_ARGS__;                             \
    }
#define QUERY(...) \
    QUERY_WITH(read_only, __VA_ARGS__) QUERY_WITH(write_only, __VA_ARGS__) QUERY_WITH(read_write, __VA_ARGS__)

#define QUERIES_1D(type)                                     \
    QUERY(type, int, channel_order, image->channel_order)    \
    QUERY(type, int, channel_data_type, image->channel_type) \
    QUERY(type, int, width, image->width)
#define QUERIES_2D(type) \
    QUERIES_1D(type) QUERY(type, int, height, image->height) QUERY(type, int2, dim, size_of(image).xy)
#define QUERY_LAYERS(type) QUERY(type, size_t, array_size, image->array_size)

FOR_COLORS(ACCESSES, image1d_t, LINE)
QUERIES_1D(image1d_t)

FOR_COLORS(WITHOUT_SAMPLER, image1d_buffer_t, LINE)
QUERIES_1D(image1d_buffer_t)

FOR_COLORS(ACCESSES, image1d_array_t, LINES)
QUERIES_1D(image1d_array_t)
QUERY_LAYERS(image1d_array_t)

FOR_COLORS(ACCESSES, image2d_t, PLANE)
QUERIES_2D(image2d_t)

ACCESSES(image2d_depth_t, PLANE, DEPTH)
QUERIES_2D(image2d_depth_t)

FOR_COLORS(ACCESSES, image2d_array_t, PLANES)
QUERIES_2D(image2d_array_t)
QUERY_LAYERS(image2d_array_t)

ACCESSES(image2d_array_depth_t, PLANES, DEPTH)
QUERIES_2D(image2d_array_depth_t)
QUERY_LAYERS(image2d_array_depth_t)

FOR_COLORS(ACCESSES, image3d_t, VOLUME)
QUERIES_1D(image3d_t)
QUERY(image3d_t, int, height, image->height)
QUERY(image3d_t, int, depth, image->depth)
QUERY(image3d_t, int4, dim, (int4)(size_of(image), 0))
