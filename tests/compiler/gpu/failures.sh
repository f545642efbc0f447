# What a GPU target cannot take is an error where -t names the target, and otherwise costs only that image.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

# refused TARGET MESSAGE SOURCE [OPTION...]
refused() {
    echo "$3" >program.cl
    ! anycl build program.cl -t "$1" -o refused.clb "${@:4}" 2>output || fail "$1 takes $3"
    has "$2" output
    [ ! -e refused.clb ] || fail "a failed build wrote a bundle"
}

missing='float absent(float); kernel void k(global float *x) { *x = absent(*x); }'
constructor='struct seed { int value; seed() : value(get_work_dim()) {} } s; kernel void k(global int *x) { *x = s.value; }'
for target in ptx spirv gfx1100; do
    refused $target "'absent'" "$missing"
    refused $target 'constructor that cannot be evaluated' "$constructor" -cl-std=CLC++
done
refused gfx9999 "no target 'gfx9999'" "$missing"
refused ptx "cannot name a kernel 'größe'" 'kernel void größe(void) {}'
refused spirv 'cannot hold inline assembly' 'kernel void k(void) { __asm volatile("nop"); }'
refused gfx1100 "it takes an image" 'kernel void k(image2d_t i, global int *x) { *x = get_image_width(i); }'

expect 'has no image for amdgpu' anycl build program.cl -o default.clb
expect 'image +ptx' anycl inspect default.clb
has 'image +spirv' output

# For AMD, it costs only the kernel.
cat >program.cl <<'EOF'
kernel void first(global int *x) { *x = 1; }
kernel void picture(image2d_t i, global int *x) { *x = get_image_width(i); }
kernel void roomy(global int *x) { local int room[20000]; room[*x] = 1; barrier(CLK_LOCAL_MEM_FENCE); *x = room[x[1]]; }
kernel void last(global int *x) { first(x + 1); }
EOF
expect "kernel 'picture' has no code for gfx1100" anycl build program.cl -t gfx1100 -o some.clb
has "kernel 'roomy' has no code for gfx1100" output
has 'local memory .* exceeds' output
anycl inspect some.clb --extract gfx1100 -o image
[ "$(grep -aoE '[a-z]+\.kd' image | sort -u | xargs)" = 'first.kd last.kd' ] || fail "the code object has other kernels"
anycl inspect some.clb >output
has last output
lacks 'picture|roomy' output

! PATH=/nonexistent "$ANYCL" build program.cl -t sm_90 -o refused.clb 2>output || fail "a cubin was made without ptxas"
has 'needs ptxas' output
