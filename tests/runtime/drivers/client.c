/* An OpenCL program whose output the scripts here compare. A process finds its drivers once, so each case needs a
 * process. The first argument says what to do, FAIL_AT in the environment injects a fault, and KERNELS changes
 * what is registered. */
#include "bundle/format/bundle.h"
#include "runtime/drivers/loading/managed_dispatch.h"
#include "support/faults.h"

#include <anycl/anycl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 16, TEXT_SIZE = 4096, ITEM_COUNT = 1000 };

static cl_platform_id platforms[MOST];
static cl_uint platform_count;

static void require(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    printf("error %d\n", status);
    exit(EXIT_FAILURE);
}

/* The built-in device's name depends on the machine. */
static void print_device(cl_device_id device)
{
    char platform_name[TEXT_SIZE], name[TEXT_SIZE];
    cl_platform_id platform = NULL;
    require(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    require(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
    require(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    puts(strcmp(platform_name, "AnyCL") == 0 ? "built-in" : name);
}

static void print_platform_names(void)
{
    for (cl_uint i = 0; i < platform_count; i++) {
        char name[TEXT_SIZE];
        require(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        puts(name);
    }
}

static void print_devices(cl_device_type type)
{
    for (cl_uint i = 0; i < platform_count; i++) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        cl_int status = clGetDeviceIDs(platforms[i], type, MOST, devices, &count);
        require(status == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : status);
        for (cl_uint j = 0; j < count; j++) {
            cl_platform_id owner = NULL;
            clGetDeviceInfo(devices[j], CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &owner, NULL);
            require(owner == platforms[i] ? CL_SUCCESS : CL_INVALID_PLATFORM);
            print_device(devices[j]);
        }
    }
}

static void print_and_release(cl_context context, const cl_int *status)
{
    require(*status);
    cl_device_id device = NULL;
    require(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL));
    print_device(device);
    require(clReleaseContext(context));
}

/* Makes a context in both ways. */
static void print_contexts(cl_platform_id platform)
{
    cl_int status = CL_SUCCESS;
    cl_device_id device = NULL;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    print_and_release(clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &status), &status);
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    print_and_release(clCreateContext(properties, 1, &device, NULL, NULL, &status), &status);
}

static void print_device_for_gl(void)
{
    cl_device_id device = NULL;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[0], 0};
    require(
        clGetGLContextInfoKHR(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &device, NULL));
    print_device(device);
}

/* A loader that knows cl_khr_icd 2.0 calls through a handle's second word, and checks nothing. */
static void call_as_another_loader(void)
{
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, &status);
    require(status);
    const struct dispatch *table = ((const struct icd_handle *)context)->managed;
    bool has_buffer = table->clCreateBuffer(context, 0, 1, NULL, &status),
         has_memory = table->clSVMAlloc(context, 0, 1, 0);
    printf("%d %d %d %d\n", has_buffer, status, has_memory, table->clRetainContext(context));
    require(table->clReleaseContext(context));
}

static void run_on_first_platform(void)
{
    cl_int status = CL_SUCCESS;
    cl_uint total = 0;
    cl_device_id device = NULL;
    require(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    cl_program program = anycl_create_program(context, "squares", &status);
    require(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "squares", &status);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, &status);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEM_COUNT}, NULL, 0, NULL, NULL));
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL));
    printf("%u\n", total);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

/* The filter comes from NEEDS_GPU, NEEDS_NAME and NEEDS_EXTENSIONS. */
static cl_device_id choose(int argc, char **argv)
{
    anycl_device_filter filter = {getenv("NEEDS_GPU") ? CL_DEVICE_TYPE_GPU : 0, getenv("NEEDS_NAME"),
                                  getenv("NEEDS_EXTENSIONS")};
    char message[TEXT_SIZE];
    cl_device_id device = NULL;
    cl_int status = anycl_choose_device(argc, argv, &filter, NULL, &device, message, sizeof message);
    if (status != CL_SUCCESS)
        puts(message);
    require(status);
    return device;
}

static void print_thread_count(cl_device_id device)
{
    cl_uint count = 0;
    require(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    printf("%u\n", count);
}

static void act_on_platforms(const char *action)
{
    require(clGetPlatformIDs(MOST, platforms, &platform_count));
    if (strcmp(action, "platforms") == 0)
        print_platform_names();
    else if (strcmp(action, "contexts") == 0)
        print_contexts(platforms[platform_count - 1]);
    else if (strcmp(action, "first-contexts") == 0)
        print_contexts(platforms[0]);
    else if (strcmp(action, "gl") == 0)
        print_device_for_gl();
    else if (strcmp(action, "other-loader") == 0)
        call_as_another_loader();
    else if (strcmp(action, "run") == 0)
        run_on_first_platform();
    else
        print_devices(strcmp(action, "gpus") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL);
}

/* Each but "none" adds a program with one image. Those that do not start with "add" replace the linked bundle. */
static void change_kernels(const char *wish)
{
    extern const unsigned char anycl_bundle_drivers_client_objects_squares[];
    static struct buffer bytes;
    if (!strstr(wish, "add"))
        require(anycl_unregister_bundle(anycl_bundle_drivers_client_objects_squares));
    if (strcmp(wish, "none") == 0)
        return;
    struct bundle_image images[] = {{.kind = IMAGE_PTX, .target = "ptx"}, {.kind = IMAGE_CPU, .target = "aarch64"}};
    if (strstr(wish, "spirv"))
        images[0] = (struct bundle_image){.kind = IMAGE_SPIRV, .target = "spirv"};
    else if (strstr(wish, "cpu"))
        images[0] = (struct bundle_image){.kind = IMAGE_CPU, .target = "x86-64-v1"};
    for (size_t i = 0; i < 2; i++) {
        images[i].data = "code";
        images[i].size = strlen(images[i].data);
        images[i].checksum = anycl__hash(images[i].data, images[i].size);
    }
    struct bundle_program program = {.name = "more-0123456789abcdef", .options = "", .images = images};
    program.image_count = images[0].kind == IMAGE_CPU ? 2 : 1;
    program.flags = strcmp(wish, "recorded") == 0 ? 0 : PROGRAM_IS_PRIVATE;
    anycl__bundle_write(&(struct bundle){1, &program}, &bytes);
    require(anycl_register_bundle(bytes.data, bytes.size));
}

int main(int argc, char **argv)
{
    if (getenv("KERNELS"))
        change_kernels(getenv("KERNELS"));
    const char *step = getenv("FAIL_AT"), *action = argc > 1 ? argv[1] : "";
    if (step)
        fail_at((unsigned)strtoul(step, NULL, 10));
    if (strcmp(action, "choose") == 0)
        print_device(choose(argc, argv));
    else if (strcmp(action, "threads") == 0)
        print_thread_count(choose(argc, argv));
    else
        act_on_platforms(action);
    if (step && !stop_failing())
        puts("no fault");
    return EXIT_SUCCESS;
}
