/* Usage: debugged FILE|- OPTIONS KERNEL NUMBER [linked | binary]
 * Runs a kernel of kernels.cl on 256 floats, from that source or else from a registered bundle, and prints the sixth.
 * With `binary` it writes the program's binary to the standard output instead. */
#include <anycl/anycl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 256, GROUP_SIZE = 64, LARGEST_FILE = 1 << 20 };

#ifdef WITH_NEIGHBOUR
/* NOLINTBEGIN(bugprone-reserved-identifier): what any other JIT compiler defines */
struct {
    cl_uint version, action;
    void *changed, *first;
} __jit_debug_descriptor = {.version = 1};

void __jit_debug_register_code(void);
void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
/* NOLINTEND(bugprone-reserved-identifier) */
#endif

static void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with %d\n", what, status);
    exit(EXIT_FAILURE);
}

static cl_program create_program(cl_context context, const char *path)
{
    static char text[LARGEST_FILE];
    if (strcmp(path, "-") == 0)
        return anycl_create_program(context, "kernels", NULL);
    FILE *file = fopen(path, "r");
    require(!file || fread(text, 1, sizeof text - 1, file) == 0 || fclose(file) != 0, "reading");
    return clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL);
}

static void print_binary(cl_program program)
{
    static unsigned char binary[LARGEST_FILE];
    size_t size = 0;
    require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || size > sizeof binary,
            "size");
    require(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){binary}, NULL), "binary");
    fwrite(binary, 1, size, stdout);
}

static void run(cl_context context, cl_command_queue queue, cl_kernel kernel, cl_int number)
{
    float values[2 * COUNT];
    for (int i = 0; i < 2 * COUNT; i++)
        values[i] = (float)i;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem other = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof number, &number);
    clSetKernelArg(kernel, 2, sizeof other, &other);
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){GROUP_SIZE}, 0, NULL, NULL),
            "the launch");
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "the read");
    printf("result %g\n", values[5]);
    clReleaseMemObject(buffer);
    clReleaseMemObject(other);
}

int main(int argc, char **argv)
{
    require(argc < 5, "the command line");
    const char *mode = argc > 5 ? argv[5] : "";
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_device_id device = NULL;
    require(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL), "the context");
    cl_program program = create_program(context, argv[1]);
    if (strcmp(mode, "linked") == 0) {
        require(clCompileProgram(program, 0, NULL, argv[2], 0, NULL, NULL, NULL, NULL), "compiling");
        program = clLinkProgram(context, 0, NULL, NULL, 1, &program, NULL, NULL, NULL);
    } else {
        require(clBuildProgram(program, 0, NULL, argv[2], NULL, NULL), "the build");
    }
    if (strcmp(mode, "binary") == 0) {
        print_binary(program);
        return EXIT_SUCCESS;
    }
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, argv[3], NULL);
    run(context, queue, kernel, (cl_int)strtol(argv[4], NULL, 0));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return EXIT_SUCCESS;
}
