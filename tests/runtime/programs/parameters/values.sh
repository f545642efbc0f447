#!/usr/bin/env bash
# Where a parameter's value comes from, and what is refused. The reference is a build from source.
# shellcheck source=tests/runtime/programs/parameters/checks.sh
. "$ANYCL_SOURCE_DIR/tests/runtime/programs/parameters/checks.sh"
export ANYCL_PLAN=scalar

cp "$here/types.cl" k.cl
build k.cl -o k.clb "${types[@]}"
agrees k.cl "${type_values[@]}"
expected=$(served k.cl "${type_values[@]}")
gives "$expected" k "${type_values[@]}"
gives "$expected" --binary k "${type_values[@]}"

# No default. The line is not in the key, however it is spelled or saved.
program
build k.cl -o k.clb --param N:int
shows k.clb '[.format, .programs[0].parameters]' '[2,[{"name":"N","type":"int","defaults":[]}]]'
gives '1 -2 1' k -DN=1 '-D N=-2' -DN
refuses 1 'the parameter N has no value' served k ''
refuses 1 'the parameter N has no value' served k.cl ''
for value in '' abc 1.5 2147483648 '1;x' '(2*3)' 1f; do
    refuses 1 "the parameter N has the type int, and its value '$value'" served k "-DN=$value"
done
refuses 1 "its value '(2*3)'" env ANYCL_BUNDLES=k.clb "$client" k.cl '-DN=(2*3)'
program '#define N 5'
gives '5 5' k.cl '' -DN=6
program '%:define N 5'
gives '5 5' k.cl '' -DN=6
program $' # define\tN ( -0x10 ) /* a' 'b */ // c'
sed -i 's/$/\r/' k.cl
gives -16 k.cl ''
iconv -t UTF-16 k.cl >wide.cl
gives -16 wide.cl ''
program '#define N 5 + 1'
refuses 1 "its value '5 + 1'" served k.cl ''
program '// #define N 5'
refuses 1 'anycl' served k.cl -DN=1
program '#define N 5u'
gives 5 k.cl ''
grep -q "warning: the parameter N has the type int, so its value '5u' is converted" log

# Defaults, and the options that stay in the key.
program '#define N 4'
build k.cl -o k.clb --param N:int --variant -DA=1 --variant -DA=2
shows k.clb '.programs[1] | [.options, .parameters[0].defaults]' '["-DA=2",["4"]]'
anycl inspect k.clb | grep -qx '  param  N:int, default 4'
gives '4 9' k -DA=1 '-DN=9 -DA=2'
refuses 1 'has no variant' served k '-DN=9 -DA=3'
refuses 1 'the parameter N has no value' served k '-UN -DA=1'
refuses 1 'two variants of k.cl have the same options' build k.cl -o k.clb --param N:int --variant -DN=1 --variant -DN=2

program '#ifndef N' '#define N 4' '#endif'
build k.cl -o k.clb --param N:int -Werror
gives '4 7' k '' -DN=7
program '#ifndef N' '#define N 5' '#endif'
gives '5 7' k.cl '' -DN=7

# The preprocessor decides which of several definitions is in force.
placed() {
    printf '%s\n' '#if 0' "#define N $1" '#elif 1' "#define N $2" '#endif' 'int first(void) { return N; }' '#undef N' \
        "#define N $3" 'kernel void answer(global ulong *out) { out[0] = 100 * first() + N; }' >k.cl
}
placed 1 2 3
build k.cl -o k.clb --param N:int -Werror
gives '203 909' k '' -DN=9
placed 4 5 6
gives '506 506' k.cl '' -DN=9

echo '#define N 8' >n.h
program '#include "n.h"'
build k.cl -o k.clb --param N:int
gives '8 9' k '' -DN=9
gives 8 k.cl -DN=9

# Source that leaves a tested name undefined is another program.
program '#ifndef N' '#define OTHER' '#define N 0' '#endif'
refuses 1 'k.cl:1: error: this tests the parameter N, which k.cl:3' build k.cl -o k.clb --param N:int
build k.cl -o k.clb --param N:int -DN=3
gives 3 k ''
gives 4 k.cl -DN=4
refuses 1 'the parameter N has no value' served k.cl ''

# needs_constant LINE...: the last is at fault.
needs_constant() {
    program "$@" '#if 0' '#endif'
    [[ ${*: -1} != '#if'* ]] || sed -i '/^#if 0/d' k.cl
    local messages
    messages=$(build k.cl -o k.clb --param N:int -DN=4 -w ${language:+"$language"} 2>&1) && stop "${*: -1} was built"
    grep -q "^k.cl:$#:.*error: .*parameter.*--variant" <<<"$messages" || stop "$messages"
}
needs_constant '#if N > 2'
needs_constant '#define TWICE (2 * N)' 'void f(void) { float a[TWICE]; }'
needs_constant 'int f(int x) { switch (x) { case N: return 1; } return 0; }'
needs_constant 'kernel __attribute__((reqd_work_group_size(N, 1, 1))) void f(void) {}'
needs_constant 'constant int table[] = {N};'
language=-cl-std=CLC++ needs_constant 'constant int table[] = {N};'
language=-cl-std=CLC++ needs_constant 'kernel void f(global int *out) { constant int table[] = {N}; *out = *table; }'
needs_constant '#define JOIN(a, b) a##b' '#define VECTOR(n) JOIN(float, n)' 'typedef VECTOR(N) vector;'
needs_constant '#define QUOTE(x) #x' '#define TEXT(x) QUOTE(x)' 'int f(void) { return sizeof TEXT(N); }'
program 'int f(void) { return N + unknown; }'
build k.cl -o k.clb --param N:int 2>log && stop 'an unknown name was built'
lacks --variant log

program '#define N (2 * 3)'
refuses 1 "k.cl:1: error: the parameter N has the type int, and its value '(2 * 3)'" build k.cl -o k.clb --param N:int
program
refuses 0 'warning: no program uses the parameter M' build k.cl -o k.clb --param N:int --param M:int
refuses 0 "its value '1' is converted" build k.cl -o k.clb --param N:size_t -DN=1
refuses 2 "NAME:TYPE" build k.cl -o k.clb --param N
refuses 2 "cannot have the type 'int4'" build k.cl -o k.clb --param N:int4

refuses 2 "gives N two types" anycl record -o k.clb --param N:int --param N:uint true

record() {
    anycl record -t x86-64-v1 -o k.clb "$@" >/dev/null
}
program '#define A 1' '#define B 2.5f'
refuses 0 'record with --param N:int' record "$client" k.cl -DN=1 -DN=2
program '#define A 1' '#define B 3.5f'
refuses 0 'record with --param N:int --param B:float' record --append "$client" k.cl -DN=1
record --param N:int --param B:float "$client" k.cl -DN=1 -DN=2 2>log
lacks --param log
# This program has another use for the name.
echo 'kernel void answer(global ulong *N) { *N = 6; }' >other.cl
record --append --param N:int --param UNUSED:int "$client" other.cl '' 2>log
shows k.clb '.programs | map(.parameters | length)' '[2,1]'
program '#define A 1' '#define B 4.5f'
gives 3 k.cl -DN=3
gives '6 6' other.cl '' -DUNUSED=1
program '#define A 2' '#define B 4.5f'
refuses 1 'anycl' served k.cl -DN=3

# Every recorded build is served, in whichever order they came.
printf '%s\n' '#ifndef N' '#define N 8' '#endif' >n.h
program '#include "n.h"'
record --param N:int "$client" k.cl -DN=4 2>log
record --append --param N:int "$client" k.cl '' 2>log
gives '8 5' k.cl '' -DN=5

# A sealed string, with the value in a line before it.
cat >app.c <<'END'
#include <anycl/anycl.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    const char *parts[] = {argv[argc - 1], "\n", "kernel void answer(void) { int secret = N; printf(\"%d\\n\", secret); }"};
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 3, parts, NULL, NULL);
    cl_device_id device;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    char log[1000] = "";
    cl_int status = clBuildProgram(program, 0, NULL, argc > 2 ? argv[1] : NULL, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
    return status ||
           clEnqueueNDRangeKernel(queue, clCreateKernel(program, "answer", NULL), 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL) ||
           clFinish(queue);
}
END
link() {
    "$CC" -w -DCL_TARGET_OPENCL_VERSION=300 -I"$ANYCL_SOURCE_DIR/include" -I"$ANYCL_BUILD_DIR/include" "$@" \
        "$ANYCL_BUILD_DIR/lib/libanycl.a" -pthread -ldl -o app
}
link app.c
anycl record -t x86-64-v1 -o kernels.c --param N:int ./app '#define N 1' &>log
link app.c kernels.c
anycl seal app &>log
lacks secret app
[ "$(./app '#define N 42')" = 42 ]
refuses 1 'has changed it or added to it' ./app '#define M 42'
refuses 1 'with parameters and the options ""' ./app -DOTHER '#define N 42'
[ "$(./app '#define N 1.5' 2>&1)" = "error: the parameter N has the type int, and its value '1.5' is not an integer" ]
