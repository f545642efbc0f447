/* read_imageh and write_imageh, as the functions of floats. */
#include "builtins/fp16/halves.h"

#define SAMPLED_READ(type, coordinate)                                                   \
    BUILTIN half4 read_imageh(read_only type image, sampler_t sampler, coordinate place) \
    {                                                                                    \
        return __builtin_convertvector(read_imagef(image, sampler, place), half4);       \
    }

#define READ(access, type, coordinate)                                    \
    BUILTIN half4 read_imageh(access type image, coordinate place)        \
    {                                                                     \
        return __builtin_convertvector(read_imagef(image, place), half4); \
    }

#define WRITE(access, type, coordinate)                                         \
    BUILTIN void write_imageh(access type image, coordinate place, half4 color) \
    {                                                                           \
        write_imagef(image, place, __builtin_convertvector(color, float4));     \
    }

#define WITHOUT_SAMPLER(type, coordinate) \
    READ(read_only, type, coordinate)     \
    READ(read_write, type, coordinate)    \
    WRITE(write_only, type, coordinate)   \
    WRITE(read_write, type, coordinate)

#define IMAGE(type, width)           \
    SAMPLED_READ(type, int##width)   \
    SAMPLED_READ(type, float##width) \
    WITHOUT_SAMPLER(type, int##width)

IMAGE(image1d_t, )
IMAGE(image1d_array_t, 2)
IMAGE(image2d_t, 2)
IMAGE(image2d_array_t, 4)
IMAGE(image3d_t, 4)
WITHOUT_SAMPLER(image1d_buffer_t, int)
