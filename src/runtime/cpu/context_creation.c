/* Creating a context, which is where the whole device comes into use. */
#include "runtime/cpu/commands/fork.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

#include <stdlib.h>

struct context_request {
    const cl_context_properties *properties;
    context_error_callback on_error;
    void *user_data;
};

static cl_int check_property(cl_context_properties name, cl_context_properties value)
{
    if (name == CL_CONTEXT_PLATFORM) {
        REQUIRE(NULL, value == (cl_context_properties)anycl__cpu_platform(), CL_INVALID_PLATFORM,
                "CL_CONTEXT_PLATFORM is not the device's platform");
        return CL_SUCCESS;
    }
    REQUIRE(NULL, name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE), CL_INVALID_PROPERTY,
            "the context property 0x%llx, or its value, is not supported", (unsigned long long)name);
    return CL_SUCCESS;
}

static cl_int check_properties(const cl_context_properties *properties, unsigned *length)
{
    unsigned i = 0;
    for (; properties[i] != 0; i += 2) {
        for (unsigned earlier = 0; earlier < i; earlier += 2)
            REQUIRE(NULL, properties[earlier] != properties[i], CL_INVALID_PROPERTY, "a context property is repeated");
        TRY(check_property(properties[i], properties[i + 1]));
    }
    *length = i + 1;
    return CL_SUCCESS;
}

static cl_int create_context(const struct context_request *request, cl_context *created)
{
    unsigned length = 0;
    if (request->properties)
        TRY(check_properties(request->properties, &length));
    REQUIRE(NULL, request->on_error || !request->user_data, CL_INVALID_VALUE, "there is user data but no callback");
    REQUIRE_MEMORY(NULL, anycl__device_settle_in());
    cl_context context = calloc(1, sizeof *context);
    REQUIRE_MEMORY(NULL, context);

    object_start(&context->header.object, OBJECT_CONTEXT, APPLICATION_REFERENCE);
    if (length > 0)
        memcpy(context->properties, request->properties, length * sizeof *request->properties);
    context->property_length = length;
    context->header.on_error = request->on_error;
    context->header.user_data = request->user_data;
    *created = context;
    return CL_SUCCESS;
}

static cl_int check_devices(cl_uint count, const cl_device_id *devices)
{
    REQUIRE(NULL, count > 0 && devices, CL_INVALID_VALUE, "the list of devices is empty");
    for (cl_uint i = 0; i < count; i++)
        REQUIRE_DEVICE(NULL, devices[i]);
    return CL_SUCCESS;
}

cl_context CL_API_CALL anycl__cpu_clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                                                  const cl_device_id *devices, context_error_callback on_error,
                                                  void *user_data, cl_int *error)
{
    cl_context context = NULL;
    cl_int status = check_devices(device_count, devices);
    if (status == CL_SUCCESS)
        status = create_context(&(struct context_request){properties, on_error, user_data}, &context);
    return reply_object(context, status, error);
}

cl_context CL_API_CALL anycl__cpu_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                                          context_error_callback on_error, void *user_data,
                                                          cl_int *error)
{
    cl_context context = NULL;
    cl_int status = anycl__device_matches_type(type);
    if (status == CL_SUCCESS)
        status = create_context(&(struct context_request){properties, on_error, user_data}, &context);
    return reply_object(context, status, error);
}
