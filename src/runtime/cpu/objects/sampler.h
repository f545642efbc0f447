/* Samplers. A kernel argument takes a copy of the bits, so only the application keeps one alive. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_SAMPLER_H
#define ANYCL_RUNTIME_CPU_OBJECTS_SAMPLER_H

#include "runtime/core/object.h"

struct sampler_settings {
    cl_sampler_properties normalized, addressing, filter;
};

struct _cl_sampler {
    struct object object;
    cl_context context;
    struct sampler_settings settings;
    uint32_t bits;                          /* enum abi_sampler */
    cl_sampler_properties property_list[7]; /* as the application gave it */
    unsigned property_list_length;
};

#endif
