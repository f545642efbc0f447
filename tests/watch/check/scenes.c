/* Usage: scenes NAME [FILE]
 * Programs whose bugs, or whose right use of unusual memory, depend on the host. It has the runtime linked in. */
#include "host.h"

#include <anycl/anycl.h>
#include <string.h>

static const char source[] = "kernel void shift(global int *to, global const int *from, int by)\n"
                             "{\n"
                             "    to[get_global_id(0) + by] = from[get_global_id(0)] + 1;\n"
                             "}\n"
                             "struct node { global struct node *next; global int *values; };\n"
                             "kernel void follow(global struct node *node, int index)\n"
                             "{\n"
                             "    for (; node; node = node->next)\n"
                             "        node->values[index + get_global_id(0)] = 1;\n"
                             "}\n"
                             "kernel void mirror(global int *out)\n"
                             "{\n"
                             "    local int ids[64];\n"
                             "    int own = get_local_linear_id(), size = get_local_size(0) * get_local_size(1);\n"
                             "    ids[own] = own;\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    out[get_global_linear_id()] = ids[size - 1 - own];\n"
                             "}\n";

static struct host host;
static cl_program program;
static const char *path;

static cl_program from_source(const char *text)
{
    return clCreateProgramWithSource(host.context, 1, &text, NULL, NULL);
}

static cl_mem new_buffer(size_t count)
{
    static cl_int zeros[4 * ITEMS];
    return clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, count * sizeof *zeros, zeros, NULL);
}

static cl_mem part_of(cl_mem whole, size_t first, size_t count)
{
    cl_buffer_region region = {first * sizeof(cl_int), count * sizeof(cl_int)};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

/* Releases both buffers. */
static void shift(cl_mem to, cl_mem from, cl_int by)
{
    cl_kernel kernel = clCreateKernel(program, "shift", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &to));
    MUST(clSetKernelArg(kernel, 1, sizeof(cl_mem), &from));
    MUST(clSetKernelArg(kernel, 2, sizeof by, &by));
    launch(&host, kernel, ITEMS, GROUP);
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseMemObject(to));
    MUST(clReleaseMemObject(from));
}

static void overflow(void)
{
    shift(new_buffer(ITEMS), new_buffer(ITEMS), 1);
}

/* Prints the last element of the sub-buffer, and the one after it. */
static void beyond_sub_buffer(void)
{
    cl_mem whole = new_buffer(2 * ITEMS);
    cl_int edge[2];
    shift(part_of(whole, 0, ITEMS), new_buffer(ITEMS), 1);
    MUST(clEnqueueReadBuffer(host.queue, whole, CL_TRUE, (ITEMS - 1) * sizeof *edge, sizeof edge, edge, 0, NULL, NULL));
    printf("%d %d\n", edge[0], edge[1]);
    MUST(clReleaseMemObject(whole));
}

static void shift_within(size_t to, size_t from)
{
    cl_mem whole = new_buffer(2 * ITEMS);
    shift(part_of(whole, to, ITEMS), part_of(whole, from, ITEMS), 0);
    MUST(clReleaseMemObject(whole));
}

static void overlapping_sub_buffers(void)
{
    shift_within(GROUP, 0);
}

static void follow(cl_int index)
{
    struct node {
        struct node *next;
        cl_int *values;
    } *nodes = clSVMAlloc(host.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 3 * sizeof *nodes, 0);
    cl_int *shared = clSVMAlloc(host.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, ITEMS * sizeof *shared, 0), own[2 * ITEMS];
    nodes[1] = (struct node){&nodes[2], shared};
    nodes[2] = (struct node){NULL, own};
    cl_kernel kernel = clCreateKernel(program, "follow", NULL);
    MUST(clSetKernelArgSVMPointer(kernel, 0, nodes + 1));
    MUST(clSetKernelArg(kernel, 1, sizeof index, &index));
    launch(&host, kernel, ITEMS, GROUP);
    MUST(clReleaseKernel(kernel));
    clSVMFree(host.context, shared);
    clSVMFree(host.context, nodes);
}

static void beyond_shared_memory(void)
{
    follow(1);
}

static void mirror(const size_t *global, const size_t *local)
{
    cl_kernel kernel = clCreateKernel(program, "mirror", NULL);
    cl_mem out = new_buffer(global[0] * global[1]);
    cl_event event = NULL;
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    for (int turn = 0; turn < 3; turn++)
        MUST(clEnqueueNDRangeKernel(host.queue, kernel, 2, (size_t[]){5, 7}, global, local, 0, NULL,
                                    turn ? NULL : &event));
    MUST(clFinish(host.queue));
    MUST(clReleaseEvent(event));
    MUST(clReleaseMemObject(out));
    MUST(clReleaseKernel(kernel));
}

static void valid(void)
{
    shift_within(0, ITEMS);
    shift_within(GROUP, GROUP);
    follow(0);
    mirror((size_t[]){19, 11}, (size_t[]){8, 4});
}

static void large_groups(void)
{
    cl_kernel kernel = clCreateKernel(program, "follow", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    MUST(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
    launch(&host, kernel, 2048, 2048);
    MUST(clReleaseKernel(kernel));
}

static void careless_calls(void)
{
    cl_kernel kernel = clCreateKernel(program, "shift", NULL); /* leaks a kernel */
    for (volatile int turn = 0; turn < 3; turn++) {
        cl_event event = NULL;
        clSetKernelArg(kernel, 2, sizeof(cl_long), &(cl_long){0}); /* fails */
        clEnqueueMarkerWithWaitList(host.queue, 0, NULL, &event);  /* leaks events */
    }
    clGetDeviceInfo(host.device, 0x7777, 0, NULL, &(size_t){0});
}

static void crash(void)
{
    overflow();
    abort();
}

static void replace_program(cl_program other)
{
    MUST(clReleaseProgram(program));
    program = other;
}

static void linked(void)
{
    cl_program object = from_source(source);
    MUST(clCompileProgram(object, 0, NULL, "-cl-std=CL3.0", 0, NULL, NULL, NULL, NULL));
    replace_program(clLinkProgram(host.context, 0, NULL, "", 1, &object, NULL, NULL, NULL));
    MUST(clReleaseProgram(object));
    overflow();
}

/* Threads keep meeting at one place in the shadow, where the launch before left plain accesses. Those have the
 * same numbers as the plain reads of `count`, so a stamp that is half old would pass for a race. */
static void contended(void)
{
    static const char text[] = "kernel void halve(global uint *counts) { counts[get_global_id(0)] /= 2; }\n"
                               "kernel void count(global uint *counts)\n"
                               "{\n"
                               "    uint step = counts[0] + counts[1] + 1, ticket = atomic_inc(&counts[2]);\n"
                               "    atomic_add(&counts[3 + ticket / 2 % (get_global_size(0) / 2 - 3)], step);\n"
                               "}\n";
    enum { COUNTS = 1 << 16, ROUNDS = 100 };
    static cl_uint zeros[COUNTS];
    replace_program(build(&host, from_source(text), ""));
    cl_mem counts = clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    cl_kernel halve = clCreateKernel(program, "halve", NULL), count = clCreateKernel(program, "count", NULL);
    MUST(clSetKernelArg(halve, 0, sizeof(cl_mem), &counts));
    MUST(clSetKernelArg(count, 0, sizeof(cl_mem), &counts));
    for (int round = 0; round < ROUNDS; round++) {
        launch(&host, halve, COUNTS, GROUP);
        launch(&host, count, (size_t)2 * COUNTS, 1);
    }
    MUST(clReleaseKernel(halve));
    MUST(clReleaseKernel(count));
    MUST(clReleaseMemObject(counts));
}

static void bundled(void)
{
    replace_program(build(&host, anycl_create_program(host.context, "shift", NULL), ""));
    overflow();
}

static void save_binary(void)
{
    static unsigned char binary[1 << 20];
    size_t size = 0;
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    MUST(size > sizeof binary);
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){binary}, NULL));
    FILE *file = fopen(path, "wb");
    MUST(!file || fwrite(binary, 1, size, file) != size || fclose(file) != 0);
}

static void overflow_after_saving(void)
{
    save_binary();
    overflow();
}

static void load_binary(void)
{
    static unsigned char binary[1 << 20];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(binary, 1, sizeof binary, file) : 0;
    MUST(!file || fclose(file) != 0);
    const unsigned char *binaries[] = {binary};
    replace_program(
        build(&host, clCreateProgramWithBinary(host.context, 1, &host.device, &size, binaries, NULL, NULL), ""));
    shift_within(0, ITEMS);
}

int main(int argc, char **argv)
{
#define SCENE(name) \
    {               \
        #name, name \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {SCENE(overflow),
                  SCENE(beyond_sub_buffer),
                  SCENE(overlapping_sub_buffers),
                  SCENE(beyond_shared_memory),
                  SCENE(valid),
                  SCENE(contended),
                  SCENE(large_groups),
                  SCENE(careless_calls),
                  SCENE(crash),
                  SCENE(linked),
                  SCENE(bundled),
                  SCENE(save_binary),
                  SCENE(overflow_after_saving),
                  SCENE(load_binary)};
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) != 0)
            continue;
        path = argv[2];
        host = open_host();
        program = build(&host, from_source(source), "-cl-std=CL3.0");
        scenes[i].play();
        MUST(clReleaseProgram(program));
        close_host(&host);
        return 0;
    }
    return EXIT_BROKEN;
}
