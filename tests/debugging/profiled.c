/* Usage: profiled [TURNS COUNT]
 * Prints all that a program could notice of being profiled, and on the standard error its own timing of a kernel.
 * With arguments it instead prints the mean milliseconds of COUNT launches, each of TURNS and each waited for. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define _POSIX_C_SOURCE 200809L
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { COUNT = 4096, LAUNCHES = 3, SMALL_LAUNCHES = 600 };

static const char *source = "kernel void heavy(global float *values, global const int *places, int turns) {\n"
                            "    float x = values[places[get_global_id(0)] + get_global_id(0)];\n"
                            "    for (int k = 0; k < turns; k++) x = sqrt(x * x + 1);\n"
                            "    values[get_global_id(0)] = x;\n"
                            "}\n"
                            "kernel void light(global float *values) { values[get_global_id(0)] += 1; }\n";

static cl_device_id device;
static cl_context context;
static cl_kernel heavy, light;
static cl_mem values;

static void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with %d\n", what, status);
    exit(EXIT_FAILURE);
}

static void set_up(cl_int turns)
{
    static cl_int zeros[COUNT];
    cl_platform_id platform = NULL;
    require(clGetPlatformIDs(1, &platform, NULL), "the platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "the device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, getenv("OPTIONS"), NULL, NULL), "the build");
    heavy = clCreateKernel(program, "heavy", NULL);
    light = clCreateKernel(program, "light", NULL);
    clReleaseProgram(program);
    values = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_mem places = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    clSetKernelArg(heavy, 0, sizeof values, &values);
    clSetKernelArg(heavy, 1, sizeof places, &places);
    clSetKernelArg(heavy, 2, sizeof turns, &turns);
    clSetKernelArg(light, 0, sizeof values, &values);
}

static void launch(cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, event), "a launch");
}

static void describe_event(cl_event event)
{
    cl_uint references = 0;
    cl_ulong time = 0;
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
    printf("event: %u references, timing %d\n", references,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

static void describe_queue(cl_command_queue queue)
{
    cl_command_queue_properties bits = 0;
    cl_queue_properties list[8] = {0};
    cl_uint references = 0;
    size_t size = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
    cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    printf("queue: bits %d, %u references, list %d of %zu bytes: %d %d\n", (int)bits, references, status, size,
           (int)list[0], (int)list[1]);
}

/* A gate keeps the kernel waiting while its event is looked at. */
static void use_plain_queue(cl_command_queue queue)
{
    cl_event gate = clCreateUserEvent(context, NULL), event = NULL;
    require(clEnqueueNDRangeKernel(queue, light, 1, NULL, &(size_t){COUNT}, NULL, 1, &gate, &event), "a launch");
    describe_event(event);
    clSetUserEventStatus(gate, CL_COMPLETE);
    require(clFinish(queue), "finishing");
    describe_event(event);
    clReleaseEvent(event);
    clReleaseEvent(gate);
    describe_queue(queue);
    event = NULL;
    cl_int status = clEnqueueReadBuffer(queue, values, CL_TRUE, 0, 1 << 20, &status, 0, NULL, &event);
    printf("a read beyond the end: %d, %s\n", status, event ? "an event" : "no event");
    clReleaseCommandQueue(queue);
}

static void use_timed_queue(cl_command_queue queue)
{
    cl_ulong total = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        cl_event event = NULL;
        cl_ulong start = 0, end = 0;
        launch(queue, heavy, &event);
        require(clFinish(queue), "finishing");
        describe_event(event);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(event);
        total += end - start;
    }
    describe_queue(queue);
    fprintf(stderr, "own timing %.3f\n", (double)total / 1e6);
}

static void transfer(cl_command_queue queue)
{
    static float host[COUNT];
    require(clEnqueueWriteBuffer(queue, values, CL_FALSE, 0, 1000, host, 0, NULL, NULL), "a write");
    require(clEnqueueFillBuffer(queue, values, &(float){2}, sizeof(float), 0, sizeof host, 0, NULL, NULL), "a fill");
    for (int i = 0; i < SMALL_LAUNCHES; i++)
        launch(queue, light, NULL);
    void *mapped = clEnqueueMapBuffer(queue, values, CL_TRUE, CL_MAP_READ, 0, 512, 0, NULL, NULL, NULL);
    require(clEnqueueUnmapMemObject(queue, values, mapped, 0, NULL, NULL), "unmapping");
    require(clEnqueueReadBufferRect(queue, values, CL_TRUE, (size_t[3]){0}, (size_t[3]){0}, (size_t[]){16, 4, 2}, 0, 0,
                                    0, 0, host, 0, NULL, NULL),
            "a read");
    printf("result %g\n", host[0]);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void time_launches(cl_command_queue queue, long count)
{
    double start = 0;
    for (long i = -count / 4; i < count; i++) {
        start = i == 0 ? now() : start;
        launch(queue, heavy, NULL);
        clFinish(queue);
    }
    printf("%.5f\n", (now() - start) / (double)count);
}

int main(int argc, char **argv)
{
    set_up(argc > 2 ? (cl_int)strtol(argv[1], NULL, 10) : 4000);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    if (argc > 2) {
        time_launches(queue, strtol(argv[2], NULL, 10));
        return EXIT_SUCCESS;
    }
    use_plain_queue(clCreateCommandQueue(context, device, 0, NULL));
    use_plain_queue(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    use_plain_queue(clCreateCommandQueueWithProperties(
        context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
        NULL));
    use_timed_queue(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL));
    transfer(queue);
    cl_uint references = 0;
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references, NULL);
    printf("context: %u references\n", references);
    if (getenv("QUITS")) {
        fflush(stdout);
        _exit(3);
    }
    return EXIT_SUCCESS;
}
