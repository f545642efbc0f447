/* Images. Inside the device every image is slices of rows: each layer of an array is a slice, even in a 1D array. */
#ifndef ANYCL_RUNTIME_CPU_MEMORY_IMAGE_H
#define ANYCL_RUNTIME_CPU_MEMORY_IMAGE_H

#include "runtime/cpu/memory/box.h"

static inline bool has_rows(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
}

static inline bool has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool has_slices(cl_mem_object_type type)
{
    return has_layers(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

#endif
