#!/usr/bin/env bash
# What an image assumes of devices' macros, and the warnings about them.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

cat >width.h <<'END'
#pragma once
#if defined(cl_khr_fp64)
typedef double real;
#elif defined(cl_amd_fp64)
typedef double real;
#else
typedef float real;
#endif
END
cat >asking.cl <<'END'
#include "width.h"
#ifdef cl_khr_subgroups // and __CUDA_ARCH__
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#if PRECISION == 16 && 1
#ifdef cl_khr_fp16
#define HALF
#endif
#elif __OPENCL_VERSION__ < 120
#define OLD
#endif
kernel void k(global real *x) { *x = sizeof "cl_nv_pragma_unroll" + EXTRA; }
END
macros='.programs[0].images[0].macros'
refuses 0 "asking.cl depends on the macro cl_khr_fp64, which is defined" build asking.cl -DEXTRA=0 -o out.clb
shows out.clb "$macros" '{"cl_khr_fp64":[1,4294967295],"__OPENCL_VERSION__":[120,4294967295]}'
refuses 0 "cl_khr_fp16, which is defined" build asking.cl -DPRECISION=16 -DEXTRA=__IMAGE_SUPPORT__ -Ucl_khr_fp64 -o out.clb
shows out.clb "$macros" '{"cl_amd_fp64":[0,0],"__IMAGE_SUPPORT__":[1,1],"cl_khr_fp16":[1,4294967295]}'
[ -z "$(build asking.cl -DEXTRA=0 -w -o out.clb 2>&1)" ]
anycl inspect out.clb | grep -q 'depends on cl_khr_fp64 __OPENCL_VERSION__'

# Each target has its own values, and SPIR-V a second image for devices without doubles.
anycl build asking.cl -DEXTRA=0 -w -t x86-64-v1,aarch64,ptx,spirv -o out.clb
shows out.clb '[.programs[0].images[].macros.cl_khr_fp64[0]]' '[1,1,1,1,0]'

# A program that asks for halves gets what the driver lists, and NVIDIA's lists none. One that insists gets them.
cat >halves.cl <<'END'
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half real;
#elif INSISTS
#error no halves
#else
typedef float real;
#endif
kernel void k(global real *x) { *x += 1; }
END
images='[.programs[0].images[] | [.target, .macros.cl_khr_fp16[0]]]'
anycl build halves.cl -DINSISTS=0 -w -t x86-64-v1,ptx,spirv -o out.clb
shows out.clb "$images" '[["x86-64-v1",1],["ptx",0],["spirv",1],["spirv",0]]'
anycl build halves.cl -DINSISTS=1 -w -t ptx,spirv -o out.clb
shows out.clb "$images" '[["ptx",1],["ptx",1],["spirv",1]]'

# A kernel with halves or doubles does not cost a device the program's others.
cat >mixed.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half *x) { *x += 1; }
kernel void doubles(global double *x) { *x += 1; }
kernel void stored(global half *x) { vstore_half(vload_half(0, x + 1), 0, x); }
END
anycl build mixed.cl -t spirv -o out.clb
shows out.clb '[.programs[0].images[].kernels | length]' '[3,2,2,1]'

# The runtime knows without clang what each language defines: a recording for a CPU must agree with a build.
for name in $(grep -o '__opencl_c_[a-z0-9_]*\|cl_[a-z]*_[a-z0-9_]*' "$ANYCL_SOURCE_DIR/src/bundle/cpu_features.h" |
    grep -v icd | sort -u) __opencl_c_pipes __IMAGE_SUPPORT__; do
    printf '#ifdef %s\nconstant int has_%s = 1;\n#endif\n' "$name" "$name"
done >all.cl
echo 'kernel void answer(global int *x) { *x = __OPENCL_VERSION__ + __OPENCL_C_VERSION__; }' >>all.cl
for version in 1.2 2.0 3.0; do
    build all.cl -cl-std=CL$version -w -o built.clb
    anycl record -t x86-64-v1 -o recorded.clb drop_in_linked - -cl-std=CL$version all.cl &>/dev/null
    shows recorded.clb "$macros" "$(anycl inspect built.clb --json | jq -c "$macros")"
done

refuses 0 "pass it to clBuildProgram" build all.cl -cl-intel-greater-than-4GB-buffer-required -o out.clb
