#!/usr/bin/env bash
# The languages and their macros, and programs with doubles for devices without.
# shellcheck source=tests/cli/checks.sh
source "$(dirname "$0")/checks.sh"

cat >version.cl <<'END'
#if __OPENCL_C_VERSION__ != EXPECTED || __OPENCL_VERSION__ != 310 || !defined(cl_khr_fp64) || !__ENDIAN_LITTLE__
#error the wrong language
#endif
#if defined(__NVPTX__) || defined(__opencl_c_pipes)
#error something is promised that the CPUs lack
#endif
inline float twice(float x) { return 2 * x; }
kernel void k(global float *x) { *x = twice(*x); }
END
build version.cl -o out.clb --variant -DEXPECTED=120 --variant '-cl-std=CL1.1 -DEXPECTED=110' \
    --variant '-cl-std=CL2.0 -DEXPECTED=200' --variant '-cl-std=CL3.0 -DEXPECTED=300' \
    --variant '-cl-std=CL3.1 -DEXPECTED=310'

cat >spaces.clcpp <<'END'
static_assert(__OPENCL_CPP_VERSION__ == EXPECTED, "the wrong language");
int space(__private int *) { return 1; }
int space(__generic int *) { return 2; }
template <typename T> T whole(T x) { T part; fract(x, &part); return part; }
kernel void k(global float *x, global int &y) { int own; y = space(&own) + space(&y); *x = whole(vload4(1, x)).x; }
END
build spaces.clcpp -o out.clb --variant -DEXPECTED=100 --variant '-cl-std=CLC++2021 -DEXPECTED=202100'
shows out.clb '[.programs[0].kernels[0].arguments[].kind]' '["global","global"]'

# Whether the source tests for doubles or not, a device without them keeps the other kernels.
cat >tested.cl <<'END'
#ifdef cl_khr_fp64
typedef double real;
#else
typedef float real;
#endif
kernel void either(global real *x, real factor) { *x *= factor; }
END
cat >untested.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
double third(double x) { return x / 3; }
kernel void wide(global long *x) { *x = third(*x); }
kernel void narrow(global float *x) { *x *= 0.1; }
END
anycl build tested.cl untested.cl -o doubles.clb -t spirv
shows doubles.clb '[.programs[].images[] | [any(.needs[]; . == "double"), .kernels]]' \
    '[[true,["either"]],[false,["either"]],[true,["wide","narrow"]],[false,["narrow"]]]'
