/* Each function here gives the driver's program to the driver's function of the same name. */
#include "runtime/api/intel_programs.h"

#include "runtime/drivers/loading/driver.h"
#include "runtime/programs/vendors/wrapper.h"

/* The driver's function for a program, which becomes the driver's own; or NULL. */
static void *find_for_program(const char *name, cl_program *program)
{
    *program = anycl__unwrap_executable(*program);
    cl_context context = NULL;
    cl_device_id devices[MAX_PLATFORM_DEVICES] = {0};
    cl_platform_id platform = NULL;
    if (*program)
        DISPATCH(clGetProgramInfo, *program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    if (context)
        DISPATCH(clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    if (devices[0])
        DISPATCH(clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    return platform ? DISPATCH(clGetExtensionFunctionAddressForPlatform, platform, name) : NULL;
}

#define DEVICE_AND_NAME cl_device_id device, cl_program program, const char *name
#define TRANSFER cl_command_queue queue, cl_program program, const char *name, cl_bool blocks
#define EVENTS cl_uint count, const cl_event *waits, cl_event *event

/* X(name, parameters, arguments) */
/* clang-format off */
#define PROGRAM_CALLS(X) \
    X(clGetDeviceFunctionPointerINTEL, (DEVICE_AND_NAME, cl_ulong *address), (device, program, name, address)) \
    X(clGetDeviceGlobalVariablePointerINTEL, (DEVICE_AND_NAME, size_t *size, void **address), \
      (device, program, name, size, address)) \
    X(clEnqueueReadGlobalVariableINTEL, (TRANSFER, size_t size, size_t offset, void *data, EVENTS), \
      (queue, program, name, blocks, size, offset, data, count, waits, event)) \
    X(clEnqueueWriteGlobalVariableINTEL, (TRANSFER, size_t size, size_t offset, const void *data, EVENTS), \
      (queue, program, name, blocks, size, offset, data, count, waits, event)) \
    X(clEnqueueReadHostPipeINTEL, (TRANSFER, void *data, size_t size, EVENTS), \
      (queue, program, name, blocks, data, size, count, waits, event)) \
    X(clEnqueueWriteHostPipeINTEL, (TRANSFER, const void *data, size_t size, EVENTS), \
      (queue, program, name, blocks, data, size, count, waits, event))
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists */
#define DEFINE(function, parameters, arguments)                                           \
    static cl_int CL_API_CALL unwrapping_##function parameters                            \
    {                                                                                     \
        cl_int(CL_API_CALL * drivers) parameters = find_for_program(#function, &program); \
        return drivers ? drivers arguments : CL_INVALID_PROGRAM;                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
PROGRAM_CALLS(DEFINE)

void *anycl__find_intel_program_call(const char *name)
{
#define FIND(function, parameters, arguments) \
    if (strcmp(name, #function) == 0)         \
        return (void *)unwrapping_##function;
    PROGRAM_CALLS(FIND)
    return NULL;
}
