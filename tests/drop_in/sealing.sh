#!/usr/bin/env bash
# An unchanged program is recorded, linked and sealed. It then has no source, and needs no compiler.
# The arguments are compilers with their flags.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
cp "$ANYCL_SOURCE_DIR/tests/drop_in/strings.c" .
for number in 4 5; do
    echo "kernel void answer(global int *secret) { *secret = $number; }" | od -An -v -tu1 | sed 's/[0-9]\+/&,/g' >$number.inc
done
mkdir khronos
ln -s /usr/include/CL khronos
flags=(-DCL_TARGET_OPENCL_VERSION=300 -Ikhronos "-I$ANYCL_SOURCE_DIR/include")
runtime=("$ANYCL_BUILD_DIR/lib/libanycl.a" -lpthread -ldl)
answers='1 1 1 2 3 3 4 5 6 7 8 9'

# seals PROGRAM COUNT [OPTION...]
seals() {
    grep -qai secret "$1"
    [ "$(anycl seal "$1" "${@:3}" 2>&1 | tee messages | grep -v 'was not found\|generated from')" = \
        "anycl: sealed the source of $2 programs in $1" ] || stop "$(cat messages)"
    lacks secret "$1"
    lacks SECRET_ "$1"
}

alone() {
    ANYCL_COMPILER=none ANYCL_CACHE_DIR=none "$@"
}

clang++-22 -O2 -x c++ "${flags[@]}" strings.c -x none "${runtime[@]}" -o unchanged
ANYCL_PLAN=scalar refuses 0 "$answers 10 }" anycl record -t x86-64-v1 -o kernels.c ./unchanged
cc -c kernels.c

for compiler in "$@"; do
    $compiler "${flags[@]}" strings.c kernels.o "${runtime[@]}" -o app
    seals app 10
    [ "$(alone ./app)" = "$answers }" ] || stop "$compiler: $(alone ./app)"
done
cp app sealed
anycl seal app 2>/dev/null
cmp app sealed

# A stub never stands for more than its own string, and is shown to no compiler.
refuses 0 "has changed it or added to it" ./app '#define kernel'
[ "$(ANYCL_SHOW_KERNELS=1 ./app 2>&1)" = "$answers }" ]

refuses 0 "no bundle" anycl seal unchanged
seals unchanged 11 --bundle kernels.c
anycl build kernels.c -o kernels.clb
[ "$(ANYCL_BUNDLES=kernels.clb alone ./unchanged)" = "$answers 10 }" ]

clang-22 --target=arm64-apple-macos11 -ffreestanding -O2 "${flags[@]}" -c strings.c -o macos.o
ld64.lld-22 -arch arm64 -platform_version macos 13 13 -undefined dynamic_lookup macos.o -o macos
seals macos 10 --bundle kernels.clb
if command -v x86_64-w64-mingw32-gcc >/dev/null; then
    x86_64-w64-mingw32-gcc -O2 "${flags[@]}" strings.c -Wl,--noinhibit-exec -o app.exe 2>/dev/null
    seals app.exe 10 --bundle kernels.clb
fi

# A sealed string still has its headers compared, and leaves the kernel's name that the linker took from its end.
cat >header.c <<'END'
#include <CL/cl.h>
int main(void)
{
    const char *source = "#include \"value.h\"\n"
                         "kernel void print_the_value(void) { int secret = VALUE; printf(\"is %d\\n\", secret); } // print_the_value";
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_device_id device;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    return clBuildProgram(program, 0, NULL, NULL, NULL, NULL) ||
           clEnqueueNDRangeKernel(queue, clCreateKernel(program, "print_the_value", NULL), 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL) ||
           clFinish(queue);
}
END
clang-22 -O1 "${flags[@]}" header.c "${runtime[@]}" -o header
for value in 1 2; do
    echo "#define VALUE $value" >value.h
    ANYCL_PLAN=scalar refuses 0 "is $value" anycl record -a -t x86-64-v1 -o header.clb ./header
done
cp header before
[ "$(ulimit -f 8 && anycl seal header --bundle header.clb 2>&1)" = 'anycl: cannot write header: File too large' ]
cmp header before
refuses 0 'sealed the source of 1 program' anycl seal header --bundle header.clb
lacks secret header
for value in 1 2; do
    echo "#define VALUE $value" >value.h
    ANYCL_BUNDLES=header.clb refuses 0 "is $value" ./header
done
echo "#define VALUE 3" >value.h
ANYCL_BUNDLES=header.clb refuses 1 '' ./header

# What cannot be sealed stays whole, and is reported.
cat >rest.c <<'END'
const char *tiny = "kernel void k(){}", *unknown = "kernel void unknown(global int *x) { *x = 1; }";
const char *larger = "kernel void part(global int *x) { *x = 2; }\nkernel void more(global int *x) { *x = 3; }\n";
int main(void) { return 0; }
END
printf 'kernel void k(){}' >tiny.cl
echo 'kernel void part(global int *x) { *x = 2; }' >part.cl
build tiny.cl part.cl -o rest.clb
cc rest.c -o rest
cp rest before
refuses 0 "the source of tiny is not sealed: none of its strings is long enough" anycl seal rest --bundle rest.clb
refuses 0 ": kernel void unknown(global int *x)" anycl seal rest --bundle rest.clb
refuses 0 "was not found; the program may generate it" anycl seal rest --bundle kernels.clb
cmp rest before
