# Checks that images grow in step with the source, and that only huge kernels keep calls.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

# tree DEPTH writes functions that each call the one before twice.
tree() {
    echo 'uint f0(uint x) { return x * 3 + (x >> 5); }'
    for i in $(seq "$1"); do echo "uint f$i(uint x) { return f$((i - 1))(f$((i - 1))(x) ^ $i); }"; done
}

{ tree 15 && echo 'kernel void k(global uint *x) { *x = f15(*x); }'; } >deep.cl
for target in ptx spirv gfx11-generic; do
    image "$target" deep.cl
    [ "$(stat -c %s image)" -lt 200000 ] || fail "17 lines give $(stat -c %s image) bytes for $target"
done

{ tree 8 && echo 'kernel void k(global uint *x) { *x = f8(*x); }'; } >shallow.cl
image ptx shallow.cl
lacks '^call'

# PTX names an image in each instruction, so a function that reads one is inlined whatever its size.
{
    tree 9
    echo 'uint fetch(read_only image2d_t i, uint x) { return read_imageui(i, (int2)(f7(x), 0)).x; }'
    echo 'uint twice(read_only image2d_t i, uint x) { return fetch(i, fetch(i, f9(f9(f9(f9(x)))))); }'
    echo 'kernel void k(read_only image2d_t i, global uint *x) { *x = twice(i, twice(i, twice(i, *x))); }'
} >images.cl
image ptx images.cl
has '^call'
[ "$(grep -c 'tex\.2d.*k_param_0' image)" = 6 ] || fail "not every read names the image"
