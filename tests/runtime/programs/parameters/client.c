/* Builds one program several times over on the default device, and only then runs each build.
 *
 * Usage: parameters_client [--binary] PROGRAM OPTIONS...
 * PROGRAM is a .cl file, or else a name. With --binary, each build is made again from its binary, with no options.
 * The kernel `answer` gets zeroed ulongs. The output is the first of them for each build, and after a colon a checksum
 * of the others, if any is set. */
#include <anycl/anycl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEM_COUNT = 1024, GROUP_SIZE = 64, WORD_COUNT = 8 * ITEM_COUNT, MOST_BUILDS = 64 };

static cl_device_id device;
static cl_context context;
static char text[1 << 16];

static void require(int condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "client: %s\n", problem);
        exit(2);
    }
}

static cl_program create(const char *name)
{
    if (!strstr(name, ".cl"))
        return anycl_create_program(context, name, NULL);
    FILE *file = fopen(name, "rb");
    require(file != NULL, "a file is missing");
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    return clCreateProgramWithSource(context, 1, (const char *[]){text}, &size, NULL);
}

static cl_program build(cl_program program, const char *options)
{
    require(program != NULL, "there is no such program");
    cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    fputs(text, stderr);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        exit(1);
    require(status == CL_SUCCESS, "the build has an unexpected status");
    return program;
}

static cl_program copy(cl_program program)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size + 1);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    clReleaseProgram(program);
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    return build(program, NULL);
}

static void run(cl_program program, cl_command_queue queue)
{
    static uint64_t words[WORD_COUNT];
    memset(words, 0, sizeof words);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    size_t count = ITEM_COUNT, group_size = GROUP_SIZE;
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &group_size, 0, NULL, NULL) == CL_SUCCESS &&
                clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL) == CL_SUCCESS,
            "the kernel cannot be run");
    uint64_t checksum = 0;
    for (size_t i = 1; i < WORD_COUNT; i++)
        checksum = checksum * 1000003 + words[i];
    printf("%" PRId64, (int64_t)words[0]);
    if (checksum)
        printf(":%" PRIx64, checksum);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
}

int main(int argc, char **argv)
{
    int copies = argc > 1 && strcmp(argv[1], "--binary") == 0, count = argc - copies - 2;
    require(count > 0 && count <= MOST_BUILDS, "name a program and its options");
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS, "there is no device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program programs[MOST_BUILDS];
    for (int i = 0; i < count; i++) {
        programs[i] = build(create(argv[1 + copies]), argv[2 + copies + i]);
        programs[i] = copies ? copy(programs[i]) : programs[i];
    }
    for (int i = 0; i < count; i++) {
        run(programs[i], queue);
        putchar(i + 1 < count ? ' ' : '\n');
    }
    return 0;
}
