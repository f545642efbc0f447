/* An OpenCL driver with one platform, whose devices can be listed, put in a context and given binaries, and nothing
 * more. A copy of it named FILE does what FILE.plan says, and adds a line to FILE.loads each time that it is asked for
 * platforms.
 *
 * The plan's first line is "crash", "hang", "exit", "absent", "reenter" or the platform's name. Each other line is a
 * device: "gpu", "integrated" or "cpu", then its vendor, its name and its extensions, all separated by '|'. A device
 * with the extension "refuses" builds nothing. Two names of platforms bring their real habits:
 *
 *   Apple    The platform and its devices are numbers, not pointers.
 *   Managed  It follows cl_khr_icd 2.0, and its own table has nothing but the tags. */
#include "runtime/core/export.h"

#include "os/clock.h"
#include "os/library.h"
#include "runtime/core/info.h"
#include "runtime/drivers/loading/managed_dispatch.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_FAKE_DEVICES = 8, FIELD_SIZE = 128, PATH_SIZE = 4096 };

struct _cl_device_id {
    struct icd_handle start;
    char kind[FIELD_SIZE], vendor[FIELD_SIZE], name[FIELD_SIZE], extensions[FIELD_SIZE];
};

static struct _cl_platform_id {
    struct icd_handle start;
    char name[FIELD_SIZE];
    struct _cl_device_id devices[MAX_FAKE_DEVICES];
    cl_uint device_count;
} the_platform;

static struct _cl_context {
    struct icd_handle start;
    cl_device_id device;
} the_context;

static struct icd_handle the_program;

static bool is_told_to(const char *action)
{
    return strcmp(the_platform.name, action) == 0;
}

static const uintptr_t apples_devices[MAX_FAKE_DEVICES] = {0xffffffff, 0x1024500, 0x1021c00};

static cl_platform_id platform_handle(void)
{
    return is_told_to("Apple") ? (cl_platform_id)0x7fff0000 : &the_platform;
}

static cl_device_id device_handle(cl_uint index)
{
    return is_told_to("Apple") ? (cl_device_id)apples_devices[index] : &the_platform.devices[index];
}

static cl_device_id device_behind(cl_device_id handle)
{
    for (cl_uint i = 0; i < the_platform.device_count; i++)
        if (device_handle(i) == handle)
            return &the_platform.devices[i];
    abort();
}

static cl_device_type type_of(cl_device_id device)
{
    return strcmp(device->kind, "cpu") == 0 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t capacity, void *value,
                                     size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    if (platform != platform_handle())
        return CL_INVALID_PLATFORM;
    if (query == CL_PLATFORM_VERSION)
        return reply_text(reply, "OpenCL 1.2 fake");
    return reply_text(reply, query == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : the_platform.name);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                                  cl_uint *count)
{
    if (platform != platform_handle())
        return CL_INVALID_PLATFORM;
    cl_uint found = 0;
    for (cl_uint i = 0; i < the_platform.device_count; i++) {
        cl_device_id device = &the_platform.devices[i];
        if (!(type & type_of(device)) && !(type == CL_DEVICE_TYPE_DEFAULT && i == 0))
            continue;
        if (devices && found < capacity)
            devices[found] = device_handle(i);
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t capacity, void *value,
                                   size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    device = device_behind(device);
    switch (query) {
    case CL_DEVICE_TYPE:
        return REPLY_VALUE(reply, cl_device_type, type_of(device));
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return REPLY_VALUE(reply, cl_bool, strcmp(device->kind, "gpu") != 0);
    case CL_DEVICE_PLATFORM:
        return REPLY_VALUE(reply, cl_platform_id, platform_handle());
    case CL_DEVICE_NAME:
        return reply_text(reply, device->name);
    case CL_DEVICE_VENDOR:
        return reply_text(reply, device->vendor);
    case CL_DEVICE_EXTENSIONS:
        return reply_text(reply, device->extensions);
    case CL_DEVICE_VERSION:
        return reply_text(reply, "OpenCL 1.2 fake");
    default:
        return CL_INVALID_VALUE;
    }
}

/* Like a real driver, it refuses a platform that is not its own handle. */
cl_context CL_API_CALL clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                                       const cl_device_id *devices, context_error_callback callback, void *data,
                                       cl_int *error)
{
    (void)device_count, (void)callback, (void)data;
    bool is_foreign = properties && properties[0] && properties[1] != (cl_context_properties)platform_handle();
    the_context = (struct _cl_context){the_platform.start, devices[0]};
    return reply_object(&the_context, is_foreign ? CL_INVALID_PLATFORM : CL_SUCCESS, error);
}

cl_context CL_API_CALL clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                               context_error_callback callback, void *data, cl_int *error)
{
    cl_device_id device = NULL;
    cl_int status = clGetDeviceIDs(platform_handle(), type, 1, &device, NULL);
    return device ? clCreateContext(properties, 1, &device, callback, data, error) : reply_object(NULL, status, error);
}

cl_int CL_API_CALL clGetContextInfo(cl_context context, cl_context_info query, size_t capacity, void *value,
                                    size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    return query == CL_CONTEXT_DEVICES ? REPLY_VALUE(reply, cl_device_id, context->device) : CL_INVALID_VALUE;
}

cl_int CL_API_CALL clReleaseContext(cl_context context)
{
    return context == &the_context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

/* Some drivers call the loader that is loading them. The program exports its entry points for this. */
static void call_back_into_program(void)
{
    char reason[FIELD_SIZE];
    cl_uint count = 0;
    struct os_library *program = anycl__library_open(NULL, reason, sizeof reason);
    ((cl_int(CL_API_CALL *)(cl_uint, cl_platform_id *, cl_uint *))anycl__library_function(program, "clGetPlatformIDs"))(
        0, NULL, &count);
}

cl_program CL_API_CALL clCreateProgramWithBinary(cl_context context, cl_uint device_count, const cl_device_id *devices,
                                                 const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error)
{
    (void)device_count, (void)devices, (void)sizes, (void)binaries, (void)statuses;
    the_program = context->start;
    return reply_object(&the_program, CL_SUCCESS, error);
}

cl_int CL_API_CALL clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                  const char *options, program_callback callback, void *data)
{
    (void)program, (void)device_count, (void)options, (void)callback, (void)data;
    if (is_told_to("reenter"))
        call_back_into_program();
    return strstr(device_behind(devices[0])->extensions, "refuses") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int CL_API_CALL clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query,
                                         size_t capacity, void *value, size_t *size)
{
    (void)program, (void)device, (void)query;
    return reply_text((struct info_reply){capacity, value, size}, "");
}

cl_int CL_API_CALL clReleaseProgram(cl_program program)
{
    return program == (cl_program)&the_program ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

/* As in Windows's OpenCL.dll, this is not exported. */
static cl_int CL_API_CALL get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info query,
                                              size_t capacity, void *value, size_t *size)
{
    (void)properties, (void)query;
    return REPLY_VALUE(((struct info_reply){capacity, value, size}), cl_device_id, device_handle(0));
}

static const struct dispatch tags = {.clGetPlatformIDs = (void *)MANAGED_DISPATCH_TAG,
                                     .clUnloadCompiler = (void *)MANAGED_DISPATCH_TAG};

static const struct dispatch table = {
    .clCreateProgramWithBinary = clCreateProgramWithBinary,
    .clBuildProgram = clBuildProgram,
    .clGetProgramBuildInfo = clGetProgramBuildInfo,
    .clReleaseProgram = clReleaseProgram,
    .clGetGLContextInfoKHR = get_gl_context_info,
    .clGetPlatformInfo = clGetPlatformInfo,
    .clGetDeviceIDs = clGetDeviceIDs,
    .clGetDeviceInfo = clGetDeviceInfo,
    .clCreateContext = clCreateContext,
    .clCreateContextFromType = clCreateContextFromType,
    .clGetContextInfo = clGetContextInfo,
    .clReleaseContext = clReleaseContext,
};

static FILE *open_beside(const char *suffix, const char *mode)
{
    char path[PATH_SIZE], *library = anycl__library_path_of((os_function)open_beside);
    snprintf(path, sizeof path, "%s%s", library, suffix);
    free(library);
    FILE *file = fopen(path, mode);
    if (!file)
        abort();
    return file;
}

static void read_plan(void)
{
    FILE *loads = open_beside(".loads", "a"), *plan = open_beside(".plan", "r");
    fputs("loaded\n", loads);
    fclose(loads);
    if (fscanf(plan, "%127[^\n]", the_platform.name) != 1)
        abort();
    the_platform.start.dispatch = is_told_to("Managed") ? &tags : &table;
    for (cl_device_id device = the_platform.devices; the_platform.device_count < MAX_FAKE_DEVICES; device++) {
        if (fscanf(plan, " %127[^|]|%127[^|]|%127[^|\n]|%127[^\n]", device->kind, device->vendor, device->name,
                   device->extensions) < 3)
            break;
        device->start = the_platform.start;
        the_platform.device_count++;
    }
    fclose(plan);
}

cl_int CL_API_CALL clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (!the_platform.start.dispatch)
        read_plan();
    if (is_told_to("crash"))
        __builtin_trap();
    if (is_told_to("exit"))
        _Exit(3);
    while (is_told_to("hang"))
        anycl__sleep(NANOSECONDS_PER_SECOND);
    if (is_told_to("absent"))
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (is_told_to("reenter"))
        call_back_into_program();
    if (platforms && capacity > 0)
        platforms[0] = platform_handle();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static void *CL_API_CALL find_for_loader(cl_platform_id platform, const char *wanted)
{
    (void)platform;
#define STATUS(version, name, ...)  \
    if (strcmp(wanted, #name) == 0) \
        return (void *)table.name;
#define OBJECT(version, result, name, ...) STATUS(version, name, __VA_ARGS__)
#define CUSTOM OBJECT
#define ABSENT(name)
#include "runtime/core/entry_points.def"
    return NULL;
}

static cl_int CL_API_CALL take_loaders_table(cl_platform_id platform, void *loaders)
{
    platform->start.managed = loaders;
    for (cl_uint i = 0; i < platform->device_count; i++)
        platform->devices[i].start = platform->start;
    return CL_SUCCESS;
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)find_for_loader;
    if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return (void *)take_loaders_table;
    if (strcmp(name, "clGetGLContextInfoKHR") == 0)
        return (void *)get_gl_context_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clGetPlatformIDs : NULL;
}
