# Checks what NVIDIA's driver needs to find in PTX, and where ptxas is installed, that it takes every case.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

image ptx "$here/arguments.cl"
has '^\.version 3\.2$'
has '^\.target sm_35, texmode_independent$'
has '^\.param \.surfref paint_param_0$'
has '^\.param \.texref fetch_param_1,$'
has '^tex\.2d.*\[fetch_param_1, fetch_param_2, '
has '^\.global \.samplerref .*addr_mode_0 = wrap.*filter_mode = nearest\}'
has '^\.reqntid 2, 1, 1'
has '\.ptr \.shared \.align 16 combine_param_4'
has '%envreg3'
lacks 'cl_kernel_arg'
image ptx "$here/arguments.cl" -cl-kernel-arg-info
has '"cl_kernel_arg_name", "sums", "small", "given", "table", "scratch"'

echo 'kernel void k(write_only image2d_array_t layers) { write_imagef(layers, 0, 1); }' >layers.cl
image ptx layers.cl
has '^\.version 4\.1$'

echo 'kernel void k(constant char *name) { printf("%s %s", name, *name ? "a" : "b"); printf("%p", name); }' >print.cl
image ptx print.cl
has vprintf
lacks 'cvta\.const'

image ptx "$ANYCL_SOURCE_DIR/tests/cases/control/waiting-work-items.cl"
has '^\.target sm_70,'
expect 'ptx .*version 6\.0' anycl inspect bundle.clb
has 'ptx .*version 3\.2' output
echo 'typedef struct { int n[2000]; } block; kernel void k(block b, global int *x) { *x = b.n[*x]; }' >large.cl
image ptx large.cl
has '^\.version 8\.1$'

image ptx "$here/cases/large-data.cl"
lacks '^\.const'
lacks '\.local\.b8'
sed -n '/^\.entry fibonacci/,$p' image >fibonacci
has '^st\.global' fibonacci
lacks '\.local' fibonacci

echo 'kernel void k(global float *x) { x[0] = sqrt(x[1]) / x[2]; x[3] = sin(x[4]); }' >maths.cl
image ptx maths.cl
has 'sqrt\.approx\.f32'
has 'div\.full\.f32'
lacks 'sin\.approx'
image ptx maths.cl -cl-fp32-correctly-rounded-divide-sqrt
has 'sqrt\.rn\.f32'
has 'div\.rn\.f32'
image ptx maths.cl -cl-fast-relaxed-math
has 'sin\.approx'

echo 'kernel void k(global float4 *x, global int4 *i, global uint *u) { *i = convert_int4(*x); *u = x[1].x; }' >casts.cl
image ptx casts.cl
has 'cvt\.rzi\.s32\.f32'
has 'cvt\.rzi\.u32\.f32'
lacks 'setp|selp'
echo 'kernel void k(global float4 *x, global uchar4 *b, global int *i) {
    *b = convert_uchar4_sat_rte(*x); *i = floor(x[1].x); }' >roundings.cl
image ptx roundings.cl
has 'cvt\.rni\.u8\.f32'
has 'cvt\.rmi\.s32\.f32'
lacks 'f32\.f32|min\.|max\.'

# An array that stays in memory is aligned for wide accesses, and is not cleared.
echo 'kernel void k(global int *x) { int stack[24]; stack[x[0]] = x[1]; x[2] = stack[x[3]]; }' >stack.cl
image ptx stack.cl
has '^\.local \.align 16 '
[ "$(grep -c '^st\.local' image)" = 1 ] || fail "an unset array is cleared"

image ptx "$here/tiles.cl"
lacks '^\.local'
[ "$(sed '/^\.entry edge/q' image | grep -c '^fma')" -le 128 ] || fail "the loop over a tile's depth is unrolled"

# only KERNEL leaves that kernel of the image in `kernel`.
only() {
    sed -n "/^\.entry $1(/,/^}/p" image >kernel
}

image ptx "$here/cases/moved-accesses.cl"
only wide
has '^st\.global\.v4' kernel
has '^st\.global\.b32' kernel # for pointers that are not aligned
only window
has '^ld\.global\.b8.*\+9\]' kernel
only guarded
has '0f80000000' kernel
only untouched
lacks '0f80000000' kernel

image ptx "$ANYCL_SOURCE_DIR/tests/cases/sub_groups/networks.cl"
lacks bra
only sort_fours
[ "$(grep -c activemask kernel)" = 1 ] || fail "each shuffle asks which lanes are active"

# Eight turns of a filter need eleven elements. Up to seven turns remain.
echo 'kernel void k(global float *x, int n) { float4 s = 0; for (int t = 0; t < n; t++) s += vload4(0, x + t); *x = dot(s, s); }' >filter.cl
image ptx filter.cl
has '^add\.s(32|64).*, -?8;'

echo 'kernel void k(global float *x) { *x = sub_group_reduce_add(x[get_global_id(0)]); }' >warp.cl
image ptx warp.cl
lacks 'activemask|%tid\.y' # the mask of the members is a constant

echo 'kernel void k(global int *x) { x[0] = 1; asm volatile("" ::: "memory"); x[1] = 2; }' >clobber.cl
image ptx clobber.cl
lacks membar

# Newer GPUs compute with halves and bytes, and a second image serves the others.
cat >narrow.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half2 *x) { printf("100%%hf %v2hf", fma(x[0], x[1], x[2])); }
kernel void bytes(global char4 *x, global int *sum) { *sum = dot(x[0], x[1]); }
END
image ptx narrow.cl -cl-std=CL3.0
has 'fma.rn.f16x2'
has 'dp4a.s32.s32'
has "$(printf '100%%%%hf %%f,%%f' | od -An -tu1 | xargs | sed 's/ /, /g')"
[ "$(anycl inspect bundle.clb --json | jq '.programs[0].images | length')" = 2 ] || fail "older GPUs have no image"

# The driver misreads a vector beside a scalar, so each lane is printed on its own.
echo 'kernel void k(global short2 *x) { printf("%d %3v2hx", 1, *x); }' >lanes.cl
image ptx lanes.cl
has "$(printf '%%d %%3llx,%%3llx' | od -An -tu1 | xargs | sed 's/ /, /g')"

# inline STATEMENTS writes a kernel that runs them, on registers named for their types.
inline() {
    local registers='.reg .pred p; .reg .b16 h; .reg .b32 r; .reg .b64 l; .reg .f32 f; .reg .f64 d;'
    echo "kernel void dp4a(void) { asm volatile(\"{ $registers $1 }\" :); }" >inline.cl
}

# Each line of the list has the version and the GPU that its instructions need.
while read -r version processor statements; do
    inline "$statements"
    image ptx inline.cl
    [ "$(head -n 2 image | xargs)" = ".version $version .target sm_$processor, texmode_independent" ] ||
        fail "$statements gives $(head -n 2 image | xargs)"
    ! command -v ptxas >/dev/null || ptxas --gpu-name sm_90 --output-file cubin image || fail "ptxas refuses $statements"
done <"$here/inline-ptx.txt"

if command -v ptxas >/dev/null; then
    inline 'mov.u32 r, %%cluster_nctarank;' # which the compiler's table lacks
    image sm_90 inline.cl
    has '^.ELF'
    each_case ptx ptxas --gpu-name sm_80 --output-file cubin image
    image sm_80 "$here/arguments.cl" -cl-kernel-arg-info
    has '^.ELF'
    expect 'image +ptx' anycl inspect bundle.clb
else
    each_case ptx lacks '^\.extern'
fi
