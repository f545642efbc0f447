# Validates the SPIR-V of every case, and checks which devices each image says that it is for.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

need spirv-val

# It refuses what is newer than the version that a module states.
each_case spirv spirv-val --target-env spv1.3 image
image spirv "$here/arguments.cl" -cl-kernel-arg-info
spirv-val --target-env opencl2.0 image

# offers IMAGES SOURCE [OPTION...] compares each image's needs and kernels, as in "double: a b; : a".
offers() {
    local expected=$1 found
    echo "$2" >program.cl
    image spirv program.cl "${@:3}"
    found=$(anycl inspect bundle.clb --json |
        jq -r '[.programs[0].images[] | (.needs | join(" ")) + ": " + (.kernels | join(" "))] | join("; ")')
    [ "$found" = "$expected" ] || fail "$2 gives '$found', not '$expected'"
}

offers ': a' 'kernel void a(global float *x) { *x *= 2; }'
offers 'double: a; : a' 'kernel void a(global float *x) { *x *= 0.1; }'
offers 'double: a b; : a' 'kernel void a(global int *x) { ++*x; } kernel void b(global double *x) { ++*x; }'
offers 'sub-groups: a' 'kernel void a(global int *x) { *x = sub_group_reduce_add(*x); }'
offers 'sub-groups sub-group-shuffles: a; : a' 'kernel void a(global int *x) {
#ifdef cl_khr_subgroup_shuffle
    *x = sub_group_shuffle(*x, 1);
#endif
}'
plain='kernel void a(global int *x) { ++*x; }'
summing='kernel void b(global int *x) { *x = sub_group_reduce_add(*x); }'
shuffling='__attribute__((noinline)) int moved(int x) { return sub_group_shuffle(x, 1); }
kernel void c(global int *x) { *x = moved(*x); }'
voting='kernel void d(global int *x) { *x = sub_group_elect(); }'
offers 'sub-groups sub-group-shuffles: a b c; sub-groups: a b; : a' "$plain $summing $shuffling"
offers 'sub-groups sub-group-votes sub-group-shuffles: c d; sub-groups sub-group-shuffles: c; sub-groups sub-group-votes: d' \
    "$shuffling $voting"
offers 'double sub-groups: b e; double: e; sub-groups: b' "$summing kernel void e(global double *x) { ++*x; }"
# The source's own way to do without comes before an image with no more kernels.
offers 'sub-groups sub-group-shuffles: a b c; sub-groups: a b; : a' "$plain
#ifdef cl_khr_subgroups
$summing $shuffling
#endif"
offers 'sub-groups: a b; : a b' "$plain
#ifndef cl_khr_subgroups
#define sub_group_reduce_add
#endif
$summing"
# With every mixture of five extensions, they are given up in turn.
echo "$plain $summing $shuffling $voting kernel void e(global int *x) { *x = sub_group_rotate(*x, 1); }
kernel void f(global int *x) { *x = sub_group_shuffle_up(*x, 1); }
kernel void g(global int *x) { *x = sub_group_ballot(*x).x; }" >program.cl
image spirv program.cl
[ "$(anycl inspect bundle.clb --json | jq -r '[.programs[0].images[].kernels | join("")] | join(" ")')" = \
    'abcdefg abcdfg abcdg abdg abd ab a' ] || fail "many extensions give the wrong images"
offers 'double: b' 'kernel void b(global double *x) { ++*x; }'
offers 'images: a' 'kernel void a(image2d_t i, global int *x) { *x = get_image_width(i); }'
offers ': a' 'void add(int *p) { atomic_fetch_add((atomic_int *)p, 1); } kernel void a(global int *x) { add(x); }' \
    -cl-std=CL3.0
