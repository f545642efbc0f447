/* The image formats that the device supports. The built-ins read and write the same ones. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_IMAGE_FORMAT_H
#define ANYCL_RUNTIME_CPU_MEMORY_IMAGE_FORMAT_H

#include "bundle/kernel_abi.h"
#include "runtime/core/object.h"

enum { LARGEST_PIXEL = 16 };

/* Checks a format for an image of this type and these flags, and sets the image's four fields on channels. */
cl_int anycl__image_set_format(cl_context context, const cl_image_format *format, cl_mem_object_type type,
                               cl_mem_flags flags, struct abi_image *image);

/* Whether an image of one channel order may share the data of another. */
bool anycl__channel_orders_are_compatible(cl_channel_order one, cl_channel_order other);

/* Converts the colour of clEnqueueFillImage into a pixel, as a kernel's write would. */
void anycl__image_encode_colour(const struct abi_image *image, const void *colour, char pixel[LARGEST_PIXEL]);

static inline bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

#endif
