/* An OpenCL program that knows nothing of AnyCL.
 *
 * Usage: client LIBRARY OPTIONS FILE...
 * It opens LIBRARY, or with "-" takes what it was linked to. On the first device, it builds each FILE and prints what
 * its kernel `answer` stores. A FILE of "binary" builds the one before again from its binary, "linked" compiles and
 * links it by way of a library, and "abort" crashes. "saved.bin" is the last binary, which is kept between runs. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *library = RTLD_DEFAULT;
static cl_device_id device;
static cl_context context;

#define CL(name) ((__typeof__(cl##name) *)dlsym(library, "cl" #name))

static void require(int condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "client: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void open_first_device(void)
{
    cl_platform_id platform;
    char name[128];
    require(CL(GetPlatformIDs)(1, &platform, NULL) == CL_SUCCESS, "there is no platform");
    CL(GetPlatformInfo)(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    printf("%s", name);
    CL(GetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = CL(CreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    require(context != NULL, "there is no context");
}

static cl_program read_program(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    require(file != NULL, "a file is missing");
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    if (strcmp(path, "saved.bin") == 0)
        return CL(CreateProgramWithBinary)(context, 1, &device, &size, (const unsigned char *[]){(void *)text}, NULL,
                                           NULL);
    return CL(CreateProgramWithSource)(context, 1, (const char *[]){text}, &size, NULL);
}

static cl_program copy_program(cl_program program)
{
    size_t size = 0;
    CL(GetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = malloc(size + 1);
    CL(GetProgramInfo)(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    program = CL(CreateProgramWithBinary)(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL);
    FILE *file = fopen("saved.bin", "wb");
    require(file && fwrite(binary, 1, size, file) == size && fclose(file) == 0, "the binary cannot be saved");
    free(binary);
    return program;
}

static cl_program checked(cl_program program, const cl_int *status)
{
    char log[4096] = "";
    CL(GetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    require(*status == CL_SUCCESS, log);
    return program;
}

static cl_program build_program(cl_program program, const char *options)
{
    return checked(program, &(cl_int){CL(BuildProgram)(program, 0, NULL, options, NULL, NULL)});
}

static cl_program link_program(cl_program part, const char *options)
{
    cl_int status = CL(CompileProgram)(part, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
    checked(part, &status);
    part = checked(CL(LinkProgram)(context, 0, NULL, "-create-library", 1, &part, NULL, NULL, &status), &status);
    return checked(CL(LinkProgram)(context, 0, NULL, NULL, 1, &part, NULL, NULL, &status), &status);
}

static void print_answer(cl_program program)
{
    cl_int answer = -1;
    cl_command_queue queue = CL(CreateCommandQueueWithProperties)(context, device, NULL, NULL);
    cl_mem buffer = CL(CreateBuffer)(context, CL_MEM_READ_WRITE, sizeof answer, NULL, NULL);
    cl_kernel kernel = CL(CreateKernel)(program, "answer", NULL);
    CL(SetKernelArg)(kernel, 0, sizeof buffer, &buffer);
    CL(EnqueueNDRangeKernel)(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL);
    CL(EnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof answer, &answer, 0, NULL, NULL);
    printf(" %d", answer);
}

int main(int argc, char **argv)
{
    require(argc >= 3, "too few arguments");
    if (strcmp(argv[1], "-") != 0) {
        library = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
        require(library != NULL, "the library cannot be opened");
    }
    open_first_device();
    cl_program program = NULL;
    for (int i = 3; i < argc; i++) {
        if (strcmp(argv[i], "abort") == 0)
            abort();
        if (strcmp(argv[i], "linked") == 0)
            program = link_program(read_program(argv[i - 1]), argv[2]);
        else
            program =
                build_program(strcmp(argv[i], "binary") == 0 ? copy_program(program) : read_program(argv[i]), argv[2]);
        print_answer(program);
    }
    puts("");
    return EXIT_SUCCESS;
}
