/* clGetDeviceInfo, made from device_queries.def. */
#include "bundle/containers/hash.h"
#include "bundle/cpu_features.h"
#include "bundle/kernel_abi.h"
#include "os/clock.h"
#include "runtime/core/guise.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/device_queries.h"
#include "runtime/cpu/objects/entry_points.h"
#include "runtime/programs/il.h"

#include <stdio.h>

#define IEEE_754_ARITHMETIC \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA)

#define ATOMIC_CAPABILITIES                                                                             \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)

/* Debian 12's headers lack cl_ext_float_atomics. */
#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

/* Three bits for global memory and three for local: loads and stores, addition, and minima and maxima. */
#define FLOAT_ATOMIC_CAPABILITIES (7 | 7 << 16)

#define SVM_CAPABILITIES                                                                                     \
    (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | \
     CL_DEVICE_SVM_ATOMICS)

#define UNIFIED_MEMORY_CAPABILITIES                                                         \
    (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL | \
     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)

#define LANGUAGE_VERSION(major, minor) {CL_MAKE_VERSION(major, minor, 0), "OpenCL C"},
#define LANGUAGE_FEATURE(name) {CL_MAKE_VERSION(3, 0, 0), #name},

static const cl_name_version language_versions[] = {CPU_LANGUAGE_VERSIONS(LANGUAGE_VERSION)};
static const cl_name_version language_features[] = {CPU_LANGUAGE_FEATURES(LANGUAGE_FEATURE)};
static const cl_device_integer_dot_product_acceleration_properties_khr dot_product_acceleration[1] = {{CL_FALSE}};
static const cl_uchar no_luid[CL_LUID_SIZE_KHR];
static const size_t sub_group_sizes[] = {ABI_LEAST_SUB_GROUP_SIZE, 8, ABI_SUB_GROUP_SIZE, ABI_MOST_SUB_GROUP_SIZE};
static const size_t max_item_sizes[3] = {ABI_MAX_GROUP_SIZE, ABI_MAX_GROUP_SIZE, ABI_MAX_GROUP_SIZE};

cl_uint anycl__device_vector_width(cl_uint element_size)
{
    enum os_cpu_level level = anycl__device_level();
    cl_uint register_size = level == OS_CPU_X86_64_V4 ? 64 : level == OS_CPU_X86_64_V3 ? 32 : 16;
    return register_size / element_size < 16 ? register_size / element_size : 16;
}

cl_int anycl__reply_empty_list(struct info_reply reply)
{
    return reply_bytes(reply, "", 0);
}

/* Version 8 of RFC 9562 leaves all other bits to the maker. */
static cl_int reply_uuid(struct info_reply reply, const char *kind, const char *name)
{
    struct hash hash = anycl__hash_extend_text(anycl__hash(kind, strlen(kind)), name);
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    memcpy(uuid, &hash, sizeof uuid);
    uuid[6] = (uuid[6] & 0x0f) | 0x80;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return reply_bytes(reply, uuid, sizeof uuid);
}

/* It may not change with the release, so it depends on the processor's name alone. */
cl_int anycl__reply_device_uuid(struct info_reply reply)
{
    return reply_uuid(reply, "AnyCL device", anycl__device_description()->name);
}

cl_int anycl__reply_driver_uuid(struct info_reply reply)
{
    return reply_uuid(reply, "AnyCL driver", ANYCL_VERSION);
}

cl_int anycl__reply_device_version(struct info_reply reply)
{
    char version[64];
    (void)snprintf(version, sizeof version, DEVICE_OPENCL_VERSION " %s", anycl__cpu_level_name(anycl__device_level()));
    return reply_text(reply, version);
}

cl_int CL_API_CALL anycl__cpu_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                                              size_t *size)
{
    REQUIRE_DEVICE(NULL, device);
    struct info_reply reply = {capacity, value, size};
    cl_int guise_status;
    if (anycl__guise_replies(name, reply, &guise_status))
        return guise_status;
    switch (name) {
#define FUNCTION(query, function) ANSWER(query, function(reply))
#define VALUE(query, type, expression) ANSWER(query, REPLY_VALUE(reply, type, expression))
#define TEXT(query, expression) ANSWER(query, reply_text(reply, expression))
#define ARRAY(query, array) ANSWER(query, reply_bytes(reply, array, sizeof(array)))
#define ANSWER(query, status) \
    case query:               \
        return status;
#include "runtime/cpu/objects/device_queries.def"
    }
    return anycl__is_il_query(name) ? anycl__reply_il_query(name, true, reply) : anycl__refuse_query(name);
}
