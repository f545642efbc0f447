/* Usage: kernels FILE OPTIONS [KERNEL]
 * Runs each kernel of a file once, through the standard API alone. It has two groups of 32 work-items, and as many of
 * these arguments as it takes: 64 ints that start as 0; 64 read-only ones that count from 0; 64 write-only ones; 32 in
 * local memory; the number 64; and an image of 8 x 8. */
#include "host.h"

#include <string.h>

static void run(const struct host *host, cl_kernel kernel)
{
    cl_int zeros[ITEMS] = {0}, numbers[ITEMS], count = ITEMS;
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = i;
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_mem memory[] = {
        clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL),
        clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY, sizeof numbers, numbers, NULL),
        clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR | CL_MEM_WRITE_ONLY, sizeof zeros, zeros, NULL),
        clCreateImage(host->context, CL_MEM_COPY_HOST_PTR, &format, &shape, zeros, NULL),
    };
    const size_t sizes[] = {sizeof(cl_mem),       sizeof(cl_mem), sizeof(cl_mem),
                            GROUP * sizeof count, sizeof count,   sizeof(cl_mem)};
    const void *values[] = {&memory[0], &memory[1], &memory[2], NULL, &count, &memory[3]};
    cl_uint argument_count = 0;
    MUST(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof argument_count, &argument_count, NULL));
    for (cl_uint i = 0; i < argument_count && i < sizeof sizes / sizeof *sizes; i++)
        MUST(clSetKernelArg(kernel, i, sizes[i], values[i]));
    launch(host, kernel, ITEMS, GROUP);
    for (size_t i = 0; i < sizeof memory / sizeof(cl_mem); i++)
        MUST(clReleaseMemObject(memory[i]));
}

int main(int argc, char **argv)
{
    static char source[1 << 16];
    FILE *file = argc > 2 ? fopen(argv[1], "rb") : NULL;
    size_t size = file ? fread(source, 1, sizeof source - 1, file) : 0;
    if (!file || fclose(file) != 0)
        return EXIT_BROKEN;
    struct host host = open_host();
    cl_program program = clCreateProgramWithSource(host.context, 1, (const char *[]){source}, &size, NULL);
    build(&host, program, argv[2]);
    cl_kernel kernels[100];
    cl_uint count = 0;
    MUST(clCreateKernelsInProgram(program, sizeof kernels / sizeof(cl_kernel), kernels, &count));
    for (cl_uint i = 0; i < count; i++) {
        char name[100];
        MUST(clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
        if (argc == 3 || strcmp(name, argv[3]) == 0)
            run(&host, kernels[i]);
        MUST(clReleaseKernel(kernels[i]));
    }
    MUST(clReleaseProgram(program));
    close_host(&host);
    return 0;
}
