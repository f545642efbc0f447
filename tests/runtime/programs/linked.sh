#!/usr/bin/env bash
# Programs that are reached by name in linked bundles: neither the order of a link nor an only variant changes a result.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
export ANYCL_COMPILER=none
libraries=$ANYCL_BUILD_DIR/lib

cat >host.c <<'END'
/* host OPTIONS [choose]: prints what the program "kernels" stores, or its build log. */
#include <anycl/anycl.h>
#include <stdio.h>
extern const unsigned char anycl_bundle_a[];
extern const size_t anycl_bundle_a_size;
int main(int argc, char **argv)
{
    char log[2000];
    int value = 0;
    cl_device_id device;
    if (argc > 2)
        anycl_register_bundle(anycl_bundle_a, anycl_bundle_a_size);
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = anycl_create_program(context, "kernels", NULL);
    if (clBuildProgram(program, 0, NULL, argv[1], NULL, NULL) != CL_SUCCESS)
        return clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL), puts(log), 1;
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
    return printf("%d\n", value) < 0;
}
END
"$CC" -c -I "$ANYCL_SOURCE_DIR/include" host.c

# bundle OUT VALUE [OPTION...]
bundle() {
    echo "kernel void answer(global int *result) { *result = $2; }" >kernels.cl
    build kernels.cl -o "$1" "${@:3}"
}

bundle a.c 1
bundle twin.c 1
bundle b.c 2
bundle other.c VALUE --variant -DVALUE=3 --variant -DVALUE=4
bundle override.clb 5
sed 's/anycl_register_linked_bundle(anycl/anycl_register_bundle(anycl/' b.c >stored.c

for runtime in "$libraries/libanycl.a" "$libraries/libanycl.so"; do
    for files in 'a.c b.c' 'b.c a.c'; do
        # shellcheck disable=SC2086
        "$CC" host.o $files "$runtime" -Wl,-rpath,"$libraries" -o host
        refuses 1 "Rename one" ./host ""
        [ "$(./host "" choose)" = 1 ]
        [ "$(ANYCL_BUNDLES=override.clb ./host "")" = 5 ]
    done
done
"$CC" host.o a.c stored.c "$libraries/libanycl.a" -o host
refuses 1 "Rename one" ./host ""

# The same program twice is no conflict, nor is one that the options rule out.
"$CC" host.o a.c other.c twin.c "$libraries/libanycl.a" -o host
[ "$(./host "")" = 1 ]
[ "$(./host -DVALUE=4)" = 4 ]

export ANYCL_BUNDLES=override.clb
bundle override.clb 6 -cl-fast-relaxed-math
[ "$(./host "")" = 6 ]
refuses 1 'no variant for the options "-cl-std=CL1.2"' ./host -cl-std=CL1.2
bundle override.clb '(__OPENCL_C_VERSION__ >= 200)' -cl-std=CL3.0
for version in 2.0 3.0 3.1; do
    [ "$(./host -cl-std=CL$version)" = 1 ]
done
refuses 1 "depends on the macro __OPENCL_C_VERSION__" ./host -cl-std=CL1.2
refuses 1 "a later version than" ./host -cl-std=CL4.0
