/* The block reads and writes of cl_intel_subgroups. Each lane has one word of each row of the block. */
#include "builtins/cpu/pixels.h"
#include "builtins/sub_group_primitives.h"

#define WORD(value, index) ((uint *)&value)[index]

/* In an image, x counts bytes. A read beyond an edge takes the nearest word, and a write there does nothing. */
HELPER long row_size(image_pointer image)
{
    return (long)image->width * image->element_size;
}

HELPER long own_column(int2 place)
{
    return place.x + 4L * __anycl_sub_group_lane();
}

HELPER global uchar *byte_of(image_pointer image, long x, long y)
{
    return (global uchar *)image->data + y * image->row_pitch + x;
}

HELPER uint read_word(image_pointer image, int2 place, int row)
{
    long x = min(max(own_column(place), 0L), row_size(image) - 4), y = clamp((long)place.y + row, 0L, image->height - 1L);
    return x < 0 ? 0 : as_uint(vload4(0, byte_of(image, x, y)));
}

HELPER void write_word(image_pointer image, int2 place, int row, uint word)
{
    long x = own_column(place), y = (long)place.y + row;
    if (x >= 0 & x + 4 <= row_size(image) & y >= 0 & y < image->height)
        vstore4(as_uchar4(word), 0, byte_of(image, x, y));
}

#define FOR_EACH_ROW(row, count) _Pragma("unroll") for (int row = 0; row < count; row++)
#define OWN_WORD(block, row) block[(size_t)row * __anycl_sub_group_size() + __anycl_sub_group_lane()]

#define READ(N, count, parameters, word)                          \
    BUILTIN uint##N intel_sub_group_block_read##N parameters      \
    {                                                             \
        uint##N value;                                            \
        FOR_EACH_ROW(row, count) WORD(value, row) = word;         \
        return value;                                             \
    }

#define IMAGE_WRITE(N, count, access)                                                              \
    BUILTIN void intel_sub_group_block_write##N(access image2d_t image, int2 place, uint##N value) \
    {                                                                                              \
        FOR_EACH_ROW(row, count) write_word(AS(image_pointer, image), place, row, WORD(value, row)); \
    }

#define BLOCKS(N, count)                                                                                       \
    READ(N, count, (const global uint *block), OWN_WORD(block, row))                                           \
    READ(N, count, (read_only image2d_t image, int2 place), read_word(AS(image_pointer, image), place, row))   \
    READ(N, count, (read_write image2d_t image, int2 place), read_word(AS(image_pointer, image), place, row))  \
    IMAGE_WRITE(N, count, write_only)                                                                          \
    IMAGE_WRITE(N, count, read_write)                                                                          \
    BUILTIN void intel_sub_group_block_write##N(global uint *block, uint##N value)                             \
    {                                                                                                          \
        FOR_EACH_ROW(row, count) OWN_WORD(block, row) = WORD(value, row);                                      \
    }

BLOCKS(, 1)
BLOCKS(2, 2)
BLOCKS(4, 4)
BLOCKS(8, 8)
