#include "fixture.h"

#include "os/clock.h"

#include <stdatomic.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;

static cl_program program;

int open_device(void **state)
{
    (void)state;
    cl_platform_id platform;
    assert_success(clGetPlatformIDs(1, &platform, NULL));
    assert_success(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    assert_non_null(context);
    queue = make_queue(0);
    return 0;
}

static void CL_CALLBACK note_destruction(cl_context destroyed, void *flag)
{
    (void)destroyed;
    atomic_store((atomic_bool *)flag, true);
}

static bool is_set(void *flag)
{
    return atomic_load((atomic_bool *)flag);
}

int close_device(void **state)
{
    (void)state;
    static atomic_bool destroyed;
    destroyed = false;
    cl_int status = clSetContextDestructorCallback(context, note_destruction, &destroyed);
    status |= clFinish(queue);
    status |= clReleaseCommandQueue(queue);
    if (program)
        status |= clReleaseProgram(program);
    program = NULL;
    status |= clReleaseContext(context);
    check_teardown(status == CL_SUCCESS, "a command failed, or the device cannot be closed");
    check_teardown(eventually(is_set, &destroyed), "an object still holds the context");
    return 0;
}

cl_command_queue make_queue(cl_command_queue_properties properties)
{
    cl_command_queue made = clCreateCommandQueue(context, device, properties, NULL);
    assert_non_null(made);
    return made;
}

cl_event make_user_event(void)
{
    cl_event event = clCreateUserEvent(context, NULL);
    assert_non_null(event);
    return event;
}

cl_int status_of(cl_event event)
{
    cl_int status;
    assert_success(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

cl_mem make_buffer(size_t size, const void *data)
{
    void *zeros = data ? NULL : calloc(1, size);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data ? (void *)data : zeros, NULL);
    free(zeros);
    assert_non_null(buffer);
    return buffer;
}

void *read_buffer(cl_mem buffer)
{
    size_t size;
    assert_success(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    void *data = malloc(size);
    assert_success(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, NO_EVENTS));
    return data;
}

unsigned char *make_noise(size_t size)
{
    static uint64_t state;
    unsigned char *noise = malloc(size + sizeof state);
    assert_non_null(noise);
    for (size_t i = 0; i < size; i += sizeof state) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        memcpy(noise + i, &(uint64_t){state ^ state >> 32}, sizeof state);
    }
    return noise;
}

cl_kernel make_kernel(const char *name, cl_mem buffer)
{
    if (!program) {
        program = anycl_create_program(context, "device", NULL);
        assert_success(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    }
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    assert_non_null(kernel);
    if (buffer)
        assert_success(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return kernel;
}

cl_int launch(cl_kernel kernel, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, NO_EVENTS);
}

bool eventually(bool (*holds)(void *), void *argument)
{
    uint64_t deadline = anycl__clock_now() + 60 * NANOSECONDS_PER_SECOND;
    while (!holds(argument)) {
        if (anycl__clock_now() > deadline)
            return false;
        anycl__sleep(NANOSECONDS_PER_MILLISECOND / 5);
    }
    return true;
}

static bool has_started(void *flags)
{
    return atomic_load((atomic_int *)flags);
}

cl_kernel start_endless_kernel(atomic_int flags[2])
{
    cl_kernel kernel = make_kernel("wait_for_host", NULL);
    assert_success(clSetKernelArgSVMPointer(kernel, 0, flags));
    assert_success(launch(kernel, 1, 1));
    assert_true(eventually(has_started, flags));
    return kernel;
}
