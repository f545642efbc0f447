/* Profiles a device through the standard queries. */
#include "runtime/programs/bundles/profile.h"

#include "os/ascii.h"
#include "runtime/programs/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10de, OLDEST_NVIDIA_CAPABILITY = 35 };

/* AMD's runtime names a device by its target and modes, as in "gfx90a:sramecc+:xnack-". */
const struct amd_processor *anycl__find_amd_processor(const char *name)
{
    static const struct amd_processor processors[] = {
#define PROCESSOR(...) {__VA_ARGS__},
#include "bundle/amd_processors.def"
    };
    size_t length = strcspn(name, ": ");
    for (size_t i = 0; i < sizeof processors / sizeof *processors; i++)
        if (strlen(processors[i].name) == length && starts_with(name, processors[i].name))
            return &processors[i];
    return NULL;
}

bool anycl__lists_extension(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = strstr(list, name); found; found = strstr(found + 1, name))
        if ((found == list || found[-1] == ' ') && (found[length] == ' ' || found[length] == '\0'))
            return true;
    return false;
}

const char *anycl__device_answer(cl_device_id device, cl_device_info name, struct pool *pool, size_t *result_size)
{
    size_t size = 0;
    char *answer = NULL;
    if (DISPATCH(clGetDeviceInfo, device, name, 0, NULL, &size) == CL_SUCCESS && size > 0)
        answer = anycl__pool_allocate(pool, size + 1, 1);
    if (answer && DISPATCH(clGetDeviceInfo, device, name, size, answer, NULL) != CL_SUCCESS)
        answer = NULL;
    if (result_size)
        *result_size = answer ? size : 0;
    return answer ? answer : "";
}

static cl_uint device_number(cl_device_id device, cl_device_info name)
{
    cl_uint value = 0;
    return DISPATCH(clGetDeviceInfo, device, name, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

/* Reads "1.2" as 102. */
static uint32_t read_version(const char *text)
{
    char *end = NULL;
    unsigned long major = strtoul(text, &end, 10);
    return *end == '.' ? (uint32_t)(major * 100 + strtoul(end + 1, NULL, 10)) : 0;
}

/* The highest version that follows `prefix` anywhere in the text. */
static uint32_t newest_version(const char *text, const char *prefix)
{
    uint32_t newest = 0;
    for (const char *found = strstr(text, prefix); found; found = strstr(found + 1, prefix)) {
        uint32_t version = read_version(found + strlen(prefix));
        newest = version > newest ? version : newest;
    }
    return newest;
}

static uint32_t find_features(cl_device_id device, const char *extensions, uint32_t version)
{
    size_t variable_size = 0;
    if (version >= 200)
        DISPATCH(clGetDeviceInfo, device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof(size_t), &variable_size, NULL);
    bool is_2 = version >= 200 && version < 300, is_3 = version >= 300;
    const struct {
        enum device_feature feature;
        bool is_present;
    } features[] = {
        {FEATURE_DOUBLE, anycl__lists_extension(extensions, "cl_khr_fp64")},
        {FEATURE_HALF, anycl__lists_extension(extensions, "cl_khr_fp16")},
        {FEATURE_IMAGES, device_number(device, CL_DEVICE_IMAGE_SUPPORT)},
        {FEATURE_INT64_ATOMICS, anycl__lists_extension(extensions, "cl_khr_int64_base_atomics")},
        {FEATURE_GENERIC_ADDRESS_SPACE,
         is_2 || (is_3 && device_number(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))},
        {FEATURE_PROGRAM_SCOPE_VARIABLES, variable_size > 0},
        {FEATURE_WORK_GROUP_COLLECTIVES,
         is_2 || (is_3 && device_number(device, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT))},
        {FEATURE_SUB_GROUPS, anycl__lists_extension(extensions, "cl_khr_subgroups") ||
                                 (version >= 201 && device_number(device, CL_DEVICE_MAX_NUM_SUB_GROUPS))},
        {FEATURE_SUB_GROUP_TYPES, anycl__lists_extension(extensions, "cl_khr_subgroup_extended_types")},
        {FEATURE_SUB_GROUP_VOTES, anycl__lists_extension(extensions, "cl_khr_subgroup_non_uniform_vote")},
        {FEATURE_SUB_GROUP_BALLOTS, anycl__lists_extension(extensions, "cl_khr_subgroup_ballot")},
        {FEATURE_SUB_GROUP_ARITHMETIC, anycl__lists_extension(extensions, "cl_khr_subgroup_non_uniform_arithmetic")},
        {FEATURE_SUB_GROUP_SHUFFLES, anycl__lists_extension(extensions, "cl_khr_subgroup_shuffle")},
        {FEATURE_SUB_GROUP_RELATIVE_SHUFFLES, anycl__lists_extension(extensions, "cl_khr_subgroup_shuffle_relative")},
        {FEATURE_SUB_GROUP_CLUSTERS, anycl__lists_extension(extensions, "cl_khr_subgroup_clustered_reduce")},
        {FEATURE_SUB_GROUP_ROTATION, anycl__lists_extension(extensions, "cl_khr_subgroup_rotate")},
    };
    uint32_t found = 0;
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        found |= features[i].is_present ? features[i].feature : 0;
    return found;
}

static void read_platform_name(cl_device_id device, char *name, size_t capacity)
{
    cl_platform_id platform = NULL;
    DISPATCH(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (!platform || DISPATCH(clGetPlatformInfo, platform, CL_PLATFORM_NAME, capacity, name, NULL) != CL_SUCCESS)
        name[0] = '\0';
}

/* These drive NVIDIA's and AMD's GPUs too, but take binaries in formats of their own. */
static bool is_third_party_driver(const char *platform_name)
{
    static const char *const names[] = {
        "Portable Computing Language", "rusticl", "Clover", "clvk", "OpenCLOn12", "Apple"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(platform_name, names[i]))
            return true;
    return false;
}

static enum driver_maker find_maker(cl_device_id device, const char *vendor)
{
    if (device_number(device, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID || strstr(vendor, "NVIDIA"))
        return MAKER_NVIDIA;
    cl_device_type type = 0;
    DISPATCH(clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (strstr(vendor, "Intel"))
        return type & CL_DEVICE_TYPE_CPU ? MAKER_INTEL_CPU : MAKER_INTEL;
    if (starts_ignoring_case(vendor, "Arm"))
        return MAKER_ARM;
    return starts_ignoring_case(vendor, "Qualcomm") ? MAKER_QUALCOMM : MAKER_OTHER;
}

static void find_nvidia_target(cl_device_id device, struct device_profile *profile)
{
    cl_uint capability = device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                         device_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    if (capability > 0 && capability < OLDEST_NVIDIA_CAPABILITY)
        return;
    profile->family = FAMILY_NVIDIA;
    if (capability > 0)
        snprintf(profile->target, sizeof profile->target, "sm_%u", capability);
}

/* AMD's older compiler, which its driver's version names, takes no code objects. With it, Polaris is named "Ellesmere"
 * or "Baffin", but some GPUs have "gfx" names all the same. */
static void find_amd_target(const char *driver_version, struct device_profile *profile)
{
    const struct amd_processor *processor = anycl__find_amd_processor(profile->name);
    if (!processor || strstr(driver_version, "HSAIL"))
        return;
    profile->family = FAMILY_AMD;
    snprintf(profile->target, sizeof profile->target, "%s", processor->name);
}

static struct hash find_identity(cl_device_id device, const char *platform_name, struct pool *pool)
{
    static const cl_device_info names[] = {CL_DEVICE_NAME,    CL_DEVICE_VENDOR,     CL_DEVICE_VERSION,
                                           CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS, CL_DEVICE_ADDRESS_BITS};
    struct hash identity = anycl__hash(platform_name, strlen(platform_name));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t size = 0;
        const char *answer = anycl__device_answer(device, names[i], pool, &size);
        identity = anycl__hash_extend(identity, answer, size);
    }
    return identity;
}

static void profile_vendor_device(cl_device_id device, struct pool *pool, struct device_profile *profile)
{
    const char *extensions = anycl__device_answer(device, CL_DEVICE_EXTENSIONS, pool, NULL);
    char platform_name[256];
    read_platform_name(device, platform_name, sizeof platform_name);

    snprintf(profile->name, sizeof profile->name, "%s", anycl__device_answer(device, CL_DEVICE_NAME, pool, NULL));
    profile->version = newest_version(anycl__device_answer(device, CL_DEVICE_VERSION, pool, NULL), "OpenCL ");
    profile->features = find_features(device, extensions, profile->version);
    profile->has_compiler = device_number(device, CL_DEVICE_COMPILER_AVAILABLE);
    profile->knows_cpp = anycl__lists_extension(extensions, "cl_ext_cxx_for_opencl");
    profile->identity = find_identity(device, platform_name, pool);

    /* Every image has 64-bit pointers. */
    if (device_number(device, CL_DEVICE_ADDRESS_BITS) == 32)
        return;
    if (profile->version >= 201 || anycl__lists_extension(extensions, "cl_khr_il_program"))
        profile->spirv_version =
            newest_version(anycl__device_answer(device, CL_DEVICE_IL_VERSION, pool, NULL), "SPIR-V_");
    if (!is_third_party_driver(platform_name)) {
        profile->maker = find_maker(device, anycl__device_answer(device, CL_DEVICE_VENDOR, pool, NULL));
        if (profile->maker == MAKER_NVIDIA)
            find_nvidia_target(device, profile);
        else
            find_amd_target(anycl__device_answer(device, CL_DRIVER_VERSION, pool, NULL), profile);
    }
    /* Intel's CPU runtime does not list the extension, but runs some loops too far without it. */
    profile->takes_no_wrap_hints = profile->maker == MAKER_INTEL || profile->maker == MAKER_INTEL_CPU ||
                                   anycl__lists_extension(extensions, "cl_khr_spirv_no_integer_wrap_decoration");
}

cl_int anycl__profile_device(cl_device_id device, struct device_profile *profile)
{
    if (anycl__dispatch_of(device) == anycl__cpu_backend.dispatch) {
        anycl__cpu_backend.profile(profile);
        return CL_SUCCESS;
    }

    struct pool pool = {0};
    *profile = (struct device_profile){0};
    profile_vendor_device(device, &pool, profile);
    cl_int status = pool.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    anycl__pool_free(&pool);
    return status;
}
