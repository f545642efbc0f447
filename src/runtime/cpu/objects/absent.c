/* The entry points of features that the device lacks. Each returns what the specification prescribes for that case. */
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int lack(cl_int code, const char *feature)
{
    anycl__report(NULL, code, "the built-in device does not support %s", feature);
    return code;
}

/* Sub-devices */

cl_int CL_API_CALL anycl__cpu_clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                                                 cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    REQUIRE_DEVICE(NULL, device);
    return lack(CL_INVALID_VALUE, "partitioning");
}

cl_int CL_API_CALL anycl__cpu_clCreateSubDevicesEXT(cl_device_id device,
                                                    const cl_device_partition_property_ext *properties,
                                                    cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    return anycl__cpu_clCreateSubDevices(device, NULL, capacity, devices, count);
}

cl_int CL_API_CALL anycl__cpu_clRetainDeviceEXT(cl_device_id device)
{
    return anycl__cpu_clRetainDevice(device);
}

cl_int CL_API_CALL anycl__cpu_clReleaseDeviceEXT(cl_device_id device)
{
    return anycl__cpu_clReleaseDevice(device);
}

/* Pipes and device-side queues */

cl_mem CL_API_CALL anycl__cpu_clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                                           cl_uint capacity, const cl_pipe_properties *properties, cl_int *error)
{
    cl_int code = is_object(context, OBJECT_CONTEXT) ? CL_INVALID_OPERATION : CL_INVALID_CONTEXT;
    return reply_object(NULL, lack(code, "pipes"), error);
}

cl_int CL_API_CALL anycl__cpu_clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t capacity, void *value, size_t *size)
{
    return lack(CL_INVALID_MEM_OBJECT, "pipes");
}

cl_int CL_API_CALL anycl__cpu_clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                                             cl_command_queue queue)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    REQUIRE_DEVICE(context, device);
    return lack(CL_INVALID_OPERATION, "device-side queues");
}

/* Sharing with OpenGL and EGL. No context of this device was made from one of theirs. */

static cl_int lack_graphics(cl_int code)
{
    return lack(code, "sharing with OpenGL or EGL");
}

cl_int CL_API_CALL anycl__cpu_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                                                    size_t capacity, void *value, size_t *size)
{
    return lack_graphics(CL_INVALID_OPERATION);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                                   cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                                                         cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                                    cl_GLint level, cl_GLuint texture, cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                                      cl_GLint level, cl_GLuint texture, cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                                                      cl_GLint level, cl_GLuint texture, cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_mem CL_API_CALL anycl__cpu_clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                                                      cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                                                      cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_OPERATION), error);
}

cl_event CL_API_CALL anycl__cpu_clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_CONTEXT), error);
}

cl_event CL_API_CALL anycl__cpu_clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync,
                                                            CLeglDisplayKHR display, cl_int *error)
{
    return reply_object(NULL, lack_graphics(CL_INVALID_OPERATION), error);
}

cl_int CL_API_CALL anycl__cpu_clGetGLObjectInfo(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name)
{
    return lack_graphics(CL_INVALID_GL_OBJECT);
}

cl_int CL_API_CALL anycl__cpu_clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info name, size_t capacity, void *value,
                                                 size_t *size)
{
    return lack_graphics(CL_INVALID_GL_OBJECT);
}

#define REFUSE_HANDOVER(name, code)                                                                      \
    cl_int CL_API_CALL anycl__cpu_##name(cl_command_queue queue, cl_uint count, const cl_mem *objects,   \
                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event) \
    {                                                                                                    \
        return lack_graphics(code);                                                                      \
    }

REFUSE_HANDOVER(clEnqueueAcquireGLObjects, CL_INVALID_CONTEXT)
REFUSE_HANDOVER(clEnqueueReleaseGLObjects, CL_INVALID_CONTEXT)
REFUSE_HANDOVER(clEnqueueAcquireEGLObjectsKHR, CL_INVALID_OPERATION)
REFUSE_HANDOVER(clEnqueueReleaseEGLObjectsKHR, CL_INVALID_OPERATION)
