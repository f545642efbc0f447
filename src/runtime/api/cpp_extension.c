/* Adds C++ for OpenCL to a driver's answers. */
#include "runtime/api/cpp_extension.h"

#include "bundle/cpu_features.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/programs/vendors/vendor.h"

#define EXTENSION_NAME "cl_ext_cxx_for_opencl"

bool anycl__adds_cpp_to_answer(cl_device_id device, cl_device_info name)
{
    if (name != CL_DEVICE_EXTENSIONS && name != CL_DEVICE_EXTENSIONS_WITH_VERSION &&
        name != CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT)
        return false;
    struct device_profile profile;
    return anycl__dispatch_of(device) != &anycl__cpu_dispatch &&
           anycl__profile_device(device, &profile) == CL_SUCCESS && anycl__supplies_cpp(&profile);
}

static void add_extension(cl_device_info name, struct bytes list, struct buffer *answer)
{
    if (name == CL_DEVICE_EXTENSIONS) {
        const char *text = list.data;
        bool needs_space = text[0] && text[strlen(text) - 1] != ' ';
        anycl__buffer_printf(answer, "%s%s" EXTENSION_NAME "%c", text, needs_space ? " " : "", '\0');
        return;
    }
    static const cl_name_version extension = {CL_MAKE_VERSION(1, 0, 0), EXTENSION_NAME};
    anycl__buffer_append(answer, list.data, list.size);
    anycl__buffer_append(answer, &extension, sizeof extension);
}

cl_int anycl__answer_with_cpp(cl_device_id device, cl_device_info name, struct info_reply reply)
{
    if (name == CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT)
        return REPLY_VALUE(reply, cl_version, CL_MAKE_VERSION(CPU_CXX_VERSION_MAJOR, CPU_CXX_VERSION_MINOR, 0));
    struct bytes list = {0};
    TRY(DISPATCH(clGetDeviceInfo, device, name, 0, NULL, &list.size));

    struct pool pool = {0};
    struct buffer answer = {0};
    list.data = anycl__device_answer(device, name, &pool, &list.size);
    add_extension(name, list, &answer);
    cl_int status = pool.failed || answer.failed ? CL_OUT_OF_HOST_MEMORY : reply_bytes(reply, answer.data, answer.size);
    anycl__buffer_free(&answer);
    anycl__pool_free(&pool);
    return status;
}
