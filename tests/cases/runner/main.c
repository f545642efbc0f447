/* run-cases: runs case files on the first device of the first platform, through the standard API alone. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: run-cases [--bundles FOLDER] [--test NAME] [--verbose] CASE.cl...\n"
                            "  --bundles  take each program from FOLDER/CASE.clb instead of building its source\n"
                            "  --test     run only the [test] sections of that name\n"
                            "  --verbose  name each test before it runs\n"
                            "ANYCL_DEVICE chooses the device.\n";

struct options {
    const char *bundles, *test;
    bool verbose;
};

struct totals {
    unsigned long passed, failed, skipped;
};

static bool open_device(struct opened_device *opened)
{
    cl_platform_id platform = NULL;
    cl_int error = clGetPlatformIDs(1, &platform, NULL);
    if (error == CL_SUCCESS)
        error = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &opened->device, NULL);
    if (error == CL_SUCCESS)
        opened->context = clCreateContext(NULL, 1, &opened->device, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        opened->queue = clCreateCommandQueue(opened->context, opened->device, 0, &error);
    if (error != CL_SUCCESS)
        fprintf(stderr, "cannot open an OpenCL device: error %d\n", error);
    return error == CL_SUCCESS;
}

static char *device_text(cl_device_id device, cl_device_info query)
{
    size_t size = 0;
    clGetDeviceInfo(device, query, 0, NULL, &size);
    char *text = allocate(size + 1, 1);
    clGetDeviceInfo(device, query, size, text, NULL);
    return text;
}

static bool has_extensions(cl_device_id device, const char *names)
{
    char *extensions = device_text(device, CL_DEVICE_EXTENSIONS), name[128];
    bool has_all = true;
    for (int length = 0; has_all && sscanf(names, "%127s%n", name, &length) == 1; names += length)
        has_all = strstr(extensions, name) != NULL;
    free(extensions);
    return has_all;
}

static cl_program load_bundle(const struct opened_device *opened, const char *folder, const char *path, cl_int *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    size_t capacity = strlen(folder) + strlen(name) + sizeof "/.clb", size = 0;
    char *bundle_path = allocate(capacity, 1);
    snprintf(bundle_path, capacity, "%s/%.*s.clb", folder, (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    char *bundle = read_whole_file(bundle_path, &size);
    const unsigned char *binary = (const unsigned char *)bundle;
    cl_program program = clCreateProgramWithBinary(opened->context, 1, &opened->device, &size, &binary, NULL, error);
    free(bundle);
    free(bundle_path);
    return program;
}

static void print_build_log(const struct opened_device *opened, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, opened->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    clGetProgramBuildInfo(program, opened->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    puts(log);
    free(log);
}

static cl_program build_program(const struct opened_device *opened, const struct case_file *file, const char *bundles)
{
    cl_int error = CL_SUCCESS;
    const char *source = file->source;
    cl_program program = bundles ? load_bundle(opened, bundles, file->path, &error)
                                 : clCreateProgramWithSource(opened->context, 1, &source, NULL, &error);
    if (program)
        error = clBuildProgram(program, 1, &opened->device, file->build_options, NULL, NULL);
    if (error == CL_SUCCESS)
        return program;
    printf("FAIL %s: the program did not build: error %d\n", file->path, error);
    if (program) {
        print_build_log(opened, program);
        clReleaseProgram(program);
    }
    return NULL;
}

static void run_tests(const struct opened_device *opened, const struct case_file *file, const struct options *options,
                      struct totals *totals)
{
    cl_program program = build_program(opened, file, options->bundles);
    if (!program) {
        totals->failed += file->test_count;
        return;
    }
    for (const struct case_test *test = file->tests; test < file->tests + file->test_count; test++) {
        if (options->test && strcmp(options->test, test->name) != 0)
            continue;
        if (options->verbose)
            printf("run  %s [%s]\n", file->path, test->name);
        fflush(stdout);
        ++*(launch_test(opened, program, file, test) ? &totals->passed : &totals->failed);
    }
    clReleaseProgram(program);
}

static void run_file(const struct opened_device *opened, const char *path, const struct options *options,
                     struct totals *totals)
{
    struct case_file file;
    if (!case_file_read(path, &file)) {
        totals->failed++;
    } else if (has_extensions(opened->device, file.required_extensions)) {
        run_tests(opened, &file, options, totals);
    } else {
        printf("skip %s: it needs %s\n", path, file.required_extensions);
        totals->skipped += file.test_count;
    }
    case_file_free(&file);
}

/* Returns the index of the first case file, or 0 for a bad command line. */
static int parse_options(int argc, char **argv, struct options *options)
{
    int i = 1;
    for (; i < argc && argv[i][0] == '-'; i++) {
        if (strcmp(argv[i], "--verbose") == 0)
            options->verbose = true;
        else if (strcmp(argv[i], "--bundles") == 0)
            options->bundles = argv[++i];
        else if (strcmp(argv[i], "--test") == 0)
            options->test = argv[++i];
        else
            return 0;
    }
    return i < argc ? i : 0;
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct opened_device opened = {0};
    struct totals totals = {0};
    int first = parse_options(argc, argv, &options);
    if (!first)
        fputs(usage, stderr);
    if (!first || !open_device(&opened))
        return 2;
    for (int i = first; i < argc; i++)
        run_file(&opened, argv[i], &options, &totals);

    char *name = device_text(opened.device, CL_DEVICE_NAME);
    printf("%lu passed, %lu failed, %lu skipped on %s\n", totals.passed, totals.failed, totals.skipped, name);
    free(name);
    clReleaseCommandQueue(opened.queue);
    clReleaseContext(opened.context);
    return totals.failed || !(totals.passed + totals.skipped);
}
