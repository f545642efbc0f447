# The text of opencl-c images, and which kernels each image has. source_drivers.sh runs them.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

# Plain OpenCL C 1.2 for a device with 32-bit addresses and no doubles, and the later languages that a driver may be told.
for case in "$here"/opencl_c/*.cl "$here"/cases/pointers.cl; do
    "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases '-t opencl-c' "$case"
    anycl inspect "cases/$(basename "$case" .cl).clb" --extract opencl-c --without-doubles -o image
    for version in CL1.2 CL3.0; do
        "$CLANG" -x cl --target=spir -cl-std=$version -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64 \
            -pedantic -Werror -Wno-parentheses-equality -Wno-pointer-bool-conversion -fsyntax-only image
    done
    lacks 'generic|work_group_|/\*|//'
done

image opencl-c "$here/opencl_c/structure.cl"
[ "$(grep -c '^uint v[0-9]*\[100\]' image)" = 2 ] || fail "the arrays of two inlined calls do not share memory"

# A product is fused with a sum only within one expression, and unless a pragma forbids it.
cat >fusing.cl <<'END'
kernel void k(global float *x) { float product = x[1] * x[2]; x[0] = product + x[3]; x[4] = x[5] * x[6] + x[7]; }
END
image opencl-c fusing.cl
has 'FP_CONTRACT OFF'
[ "$(grep -c '= .*any_mad_float' image)" = 1 ] || fail "the wrong sums may be fused"
sed -i '1i #pragma OPENCL FP_CONTRACT OFF' fusing.cl
image opencl-c fusing.cl
lacks 'any_mad|CONTRACT ON'

# Integers wrap around, and the author's hints reach the driver.
echo 'kernel void k(global int *x) { _Pragma("unroll 3") for (uint i = 0; i < x[1]; i++) x[0] = x[0] * x[2] + 1; }' >wrap.cl
image opencl-c wrap.cl
has '#pragma unroll 3'
lacks '\(int\)'

# images FILE OPTION... prints the kernels of each image.
images() {
    anycl build "$@" -o bundle.clb 2>output
    anycl inspect bundle.clb --json |
        jq -r '[.programs[0].images[] | select(.kind == "opencl-c").kernels | join("+")] | join(" ")'
}

cat >features.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void plain(global float *x) { *x *= 0.1; }
kernel void wide(global long *x) { atom_inc(x); }
kernel void picture(write_only image2d_t out) { write_imagef(out, (int2)0, 1); }
END
[ "$(images features.cl -t opencl-c)" = 'plain+wide+picture plain+wide+picture plain+picture plain+picture' ] ||
    fail "devices without doubles or 64-bit atomics get the wrong kernels"
anycl inspect bundle.clb --extract opencl-c -o image
"$CLANG" -x cl --target=spir -U__IMAGE_SUPPORT__ -E -o without-images image
has 'void plain' without-images
lacks 'void picture' without-images

cat >groups.cl <<'END'
kernel void plain(global int *x) { *x = 1; }
kernel void core(global int *x) { *x = sub_group_reduce_add(*x); }
kernel void shuffled(global int *x) { *x = sub_group_shuffle(*x, 1); }
END
[ "$(images groups.cl -t opencl-c -cl-std=CL3.0)" = 'plain+core+shuffled plain+core plain' ] ||
    fail "devices without sub-groups or their extensions get the wrong kernels"

cat >assembly.cl <<'END'
kernel void plain(global int *x) { *x = 1; }
kernel void odd(global int *x)
{
#ifdef __ANYCL_OPENCL_C__
    __asm__("nop");
#endif
}
END
[ "$(images assembly.cl -t opencl-c)" = plain ] || fail "a kernel that cannot be written costs more than itself"
has "warning: kernel 'odd' has inline assembly" output
sed -i 1d assembly.cl
[ -z "$(images assembly.cl)" ] || fail "an image has a kernel that cannot be written"
has 'has no image for opencl-c' output
has odd bundle.clb
! anycl build assembly.cl -t opencl-c -o bundle.clb 2>output || fail "a target that was named may go without an image"
has "error: kernel 'odd' has inline assembly" output
