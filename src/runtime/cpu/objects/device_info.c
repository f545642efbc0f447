/* clGetDeviceInfo. */
#include "bundle/cpu_features.h"
#include "bundle/kernel_abi.h"
#include "os/clock.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

#include <stdio.h>

#define IEEE_754_ARITHMETIC \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA)

#define ATOMIC_CAPABILITIES                                                                             \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)

#define SVM_CAPABILITIES                                                                                     \
    (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | \
     CL_DEVICE_SVM_ATOMICS)

/* An answer that is the same integer on every machine. */
struct constant {
    uint16_t name, size;
    uint32_t value;
};

#define CONSTANT(name, type, value) {CL_DEVICE_##name, sizeof(type), value}

static const struct constant constants[] = {
    CONSTANT(TYPE, cl_device_type, CL_DEVICE_TYPE_CPU),
    CONSTANT(NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 0, 0)),
    CONSTANT(CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version,
             CL_MAKE_VERSION(CPU_CXX_VERSION_MAJOR, CPU_CXX_VERSION_MINOR, 0)),
    CONSTANT(AVAILABLE, cl_bool, CL_TRUE),
    CONSTANT(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    CONSTANT(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    CONSTANT(REFERENCE_COUNT, cl_uint, 1),
    CONSTANT(ADDRESS_BITS, cl_uint, 64),
    CONSTANT(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    CONSTANT(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    CONSTANT(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    CONSTANT(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    CONSTANT(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, QUEUE_SUPPORTED_PROPERTIES),

    /* Kernels */
    CONSTANT(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    CONSTANT(MAX_WORK_GROUP_SIZE, size_t, ABI_MAX_GROUP_SIZE),
    CONSTANT(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    CONSTANT(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    CONSTANT(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    CONSTANT(MAX_PARAMETER_SIZE, size_t, 4096),
    CONSTANT(MAX_CONSTANT_ARGS, cl_uint, 64),
    CONSTANT(PRINTF_BUFFER_SIZE, size_t, 16 * MEBIBYTE),
    CONSTANT(SINGLE_FP_CONFIG, cl_device_fp_config, IEEE_754_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    CONSTANT(DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_754_ARITHMETIC),
    CONSTANT(ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities, ATOMIC_CAPABILITIES),
    CONSTANT(ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
             ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),

    /* Memory */
    CONSTANT(HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    CONSTANT(MEM_BASE_ADDR_ALIGN, cl_uint, ABI_ALIGNMENT * 8),
    CONSTANT(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, ABI_ALIGNMENT),
    CONSTANT(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    CONSTANT(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_GLOBAL),
    CONSTANT(LOCAL_MEM_SIZE, cl_ulong, DEVICE_LOCAL_MEMORY_SIZE),
    CONSTANT(MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 16 * MEBIBYTE),
    CONSTANT(MAX_GLOBAL_VARIABLE_SIZE, size_t, 16 * MEBIBYTE),
    CONSTANT(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 16 * MEBIBYTE),
    CONSTANT(SVM_CAPABILITIES, cl_device_svm_capabilities, SVM_CAPABILITIES),
    CONSTANT(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 64),
    CONSTANT(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 64),
    CONSTANT(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    /* Images */
    CONSTANT(IMAGE_SUPPORT, cl_bool, CL_TRUE),
    CONSTANT(MAX_READ_IMAGE_ARGS, cl_uint, 128),
    CONSTANT(MAX_WRITE_IMAGE_ARGS, cl_uint, 128),
    CONSTANT(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 128),
    CONSTANT(MAX_SAMPLERS, cl_uint, 32),
    CONSTANT(IMAGE2D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_2D_SIDE),
    CONSTANT(IMAGE2D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_2D_SIDE),
    CONSTANT(IMAGE3D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_3D_SIDE),
    CONSTANT(IMAGE3D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_3D_SIDE),
    CONSTANT(IMAGE3D_MAX_DEPTH, size_t, DEVICE_MAX_IMAGE_3D_SIDE),
    CONSTANT(IMAGE_MAX_BUFFER_SIZE, size_t, DEVICE_MAX_IMAGE_BUFFER_PIXELS),
    CONSTANT(IMAGE_MAX_ARRAY_SIZE, size_t, DEVICE_MAX_IMAGE_LAYERS),
    CONSTANT(IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    CONSTANT(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),

    /* What the device lacks */
    CONSTANT(PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 0),
    CONSTANT(NATIVE_VECTOR_WIDTH_HALF, cl_uint, 0),
    CONSTANT(HALF_FP_CONFIG, cl_device_fp_config, 0),
    CONSTANT(PARENT_DEVICE, cl_device_id, 0),
    CONSTANT(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    CONSTANT(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    CONSTANT(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    CONSTANT(PARTITION_TYPE, cl_device_partition_property, 0),
    CONSTANT(DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
    CONSTANT(QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
    CONSTANT(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    CONSTANT(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    CONSTANT(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    CONSTANT(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    CONSTANT(PIPE_SUPPORT, cl_bool, CL_FALSE),
    CONSTANT(MAX_PIPE_ARGS, cl_uint, 0),
    CONSTANT(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    CONSTANT(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    CONSTANT(MAX_NUM_SUB_GROUPS, cl_uint, 0),
    CONSTANT(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
};

#define LANGUAGE_VERSION(major, minor) {CL_MAKE_VERSION(major, minor, 0), "OpenCL C"},
#define LANGUAGE_FEATURE(name) {CL_MAKE_VERSION(3, 0, 0), #name},

static const cl_name_version language_versions[] = {CPU_LANGUAGE_VERSIONS(LANGUAGE_VERSION)};
static const cl_name_version language_features[] = {CPU_LANGUAGE_FEATURES(LANGUAGE_FEATURE)};
static const size_t max_item_sizes[3] = {ABI_MAX_GROUP_SIZE, ABI_MAX_GROUP_SIZE, ABI_MAX_GROUP_SIZE};

/* The elements of a type that fill a vector register, or the widest OpenCL vector. */
static cl_uint vector_width(cl_uint element_size)
{
    enum os_cpu_level level = anycl__device_level();
    cl_uint register_size = level == OS_CPU_X86_64_V4 ? 64 : level == OS_CPU_X86_64_V3 ? 32 : 16;
    return register_size / element_size < 16 ? register_size / element_size : 16;
}

static cl_int reply_vector_width(cl_device_info name, struct info_reply reply)
{
    switch (name) {
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return REPLY_VALUE(reply, cl_uint, vector_width(sizeof(cl_char)));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return REPLY_VALUE(reply, cl_uint, vector_width(sizeof(cl_short)));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return REPLY_VALUE(reply, cl_uint, vector_width(sizeof(cl_int)));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return REPLY_VALUE(reply, cl_uint, vector_width(sizeof(cl_long)));
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return REPLY_VALUE(reply, size_t, vector_width(sizeof(cl_float)));
    }
    return anycl__refuse_query(name);
}

static cl_int reply_version(struct info_reply reply)
{
    char version[64];
    (void)snprintf(version, sizeof version, DEVICE_OPENCL_VERSION " %s", anycl__cpu_level_name(anycl__device_level()));
    return reply_text(reply, version);
}

static cl_int reply_about_machine(cl_device_info name, struct info_reply reply)
{
    switch (name) {
    case CL_DEVICE_NAME:
        return reply_text(reply, anycl__device_description()->name);
    case CL_DEVICE_VENDOR:
        return reply_text(reply, anycl__device_description()->vendor);
    case CL_DEVICE_VENDOR_ID:
        return REPLY_VALUE(reply, cl_uint, anycl__device_description()->vendor_id);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return REPLY_VALUE(reply, cl_uint, anycl__device_description()->megahertz);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return REPLY_VALUE(reply, cl_uint, anycl__device_description()->cache_line_size);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return REPLY_VALUE(reply, cl_ulong, anycl__device_description()->last_cache_size);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return REPLY_VALUE(reply, cl_uint, anycl__device_thread_count());
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return REPLY_VALUE(reply, cl_ulong, anycl__device_memory_size());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return REPLY_VALUE(reply, cl_ulong, anycl__device_max_allocation());
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return REPLY_VALUE(reply, size_t, anycl__clock_resolution());
    }
    return reply_vector_width(name, reply);
}

static cl_int reply_about_implementation(cl_device_info name, struct info_reply reply)
{
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return REPLY_VALUE(reply, cl_platform_id, anycl__cpu_platform());
    case CL_DEVICE_PROFILE:
        return reply_text(reply, "FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return reply_version(reply);
    case CL_DRIVER_VERSION:
        return reply_text(reply, ANYCL_VERSION);
    case CL_DEVICE_OPENCL_C_VERSION:
        return reply_text(reply, "OpenCL C 1.2 AnyCL");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return reply_bytes(reply, language_versions, sizeof language_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return reply_bytes(reply, language_features, sizeof language_features);
    case CL_DEVICE_EXTENSIONS:
        return anycl__reply_extensions(reply);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return anycl__reply_versioned_extensions(reply);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return reply_bytes(reply, max_item_sizes, sizeof max_item_sizes);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* none, in the form that the specification asks for */
        return reply_text(reply, "v0000-01-01-00");
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION:
        return reply_text(reply, "");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
        return reply_bytes(reply, "", 0);
    }
    return reply_about_machine(name, reply);
}

cl_int CL_API_CALL anycl__cpu_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                                              size_t *size)
{
    REQUIRE_DEVICE(NULL, device);
    struct info_reply reply = {capacity, value, size};
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (constants[i].name != name)
            continue;
        return constants[i].size == sizeof(cl_uint) ? REPLY_VALUE(reply, cl_uint, constants[i].value)
                                                    : REPLY_VALUE(reply, cl_ulong, constants[i].value);
    }
    return reply_about_implementation(name, reply);
}
