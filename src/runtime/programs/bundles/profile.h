/* What choosing code for a device needs to know about it. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_PROFILE_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_PROFILE_H

#include "bundle/format/bundle.h"

#include <CL/cl.h>

/* Whose native code the driver takes. */
enum device_family { FAMILY_OTHER, FAMILY_BUILT_IN, FAMILY_NVIDIA, FAMILY_AMD };

/* Whose options the driver takes. Intel's CPU runtime refuses those of its GPUs. */
enum driver_maker { MAKER_OTHER, MAKER_NVIDIA, MAKER_INTEL, MAKER_INTEL_CPU, MAKER_ARM, MAKER_QUALCOMM };

struct device_profile {
    enum device_family family;
    char name[128];
    char target[32];        /* its own: "x86-64-v3", "sm_90", "gfx1030"; or "" */
    uint32_t features;      /* enum device_feature */
    uint32_t version;       /* of OpenCL, as major * 100 + minor */
    uint32_t spirv_version; /* the newest that it takes, in the same form, or 0 */
    bool has_compiler, knows_cpp;
    bool takes_no_wrap_hints; /* SPV_KHR_no_integer_wrap_decoration */
    enum driver_maker maker;
    struct hash identity; /* of the device and its driver, for the cache */
};

/* A row of bundle/amd_processors.def. */
struct amd_processor {
    char name[8];
    uint8_t number;
    char generic_target[16];
    bool is_integrated;
};

/* By a target or a device's name. NULL if the compiler makes no code for it. */
const struct amd_processor *anycl__find_amd_processor(const char *name);

/* Fails only if memory runs out. What a driver does not answer counts as absent. */
cl_int anycl__profile_device(cl_device_id device, struct device_profile *profile);

/* Whether a list such as CL_DEVICE_EXTENSIONS holds a name. */
bool anycl__lists_extension(const char *list, const char *name);

/* A device's answer to a query, followed by a NUL; empty if it gives none or the pool fails. `size` may be NULL. */
const char *anycl__device_answer(cl_device_id device, cl_device_info name, struct pool *pool, size_t *size);

#endif
