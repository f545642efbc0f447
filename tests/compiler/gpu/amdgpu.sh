# Checks AMD code objects against what ROCm's runtime reads from them, and LLVM's guide to the format.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

describe() {
    "$llvm/bin/llvm-readelf" --file-header --dyn-syms --notes image | tr -s ' ' | paste -sd ' ' | tr -s ' ' >text
}

is_loadable() {
    describe
    has 'Type: DYN .*Machine: EM_AMDGPU' text
    has 'OS/ABI: AMDGPU - HSA' text
    has ' \.symbol: \w+\.kd ' text
    lacks ' UND [A-Za-z_][A-Za-z0-9_]* [0-9]+:|uses_dynamic_stack: true' text
}

# argument OFFSET SIZE KIND
argument() {
    has "\.offset: $1 (\.pointee_align: [0-9]+ )?\.size: $2 \.value_kind: $3 " text
}

each_case gfx11-generic is_loadable

cat >program.cl <<'EOF'
typedef struct { char tag; double value; } pair;
kernel __attribute__((reqd_work_group_size(8, 4, 1))) void probe(global ulong *out, local int *scratch, pair given)
{
    scratch[get_local_id(1)] = get_work_dim();
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(2)] = get_global_size(0) + scratch[0] + printf("%d:%f\n", given.tag, given.value);
}
EOF
anycl build program.cl -t amdgpu -o all.clb
targets=(gfx803 gfx9-generic gfx906 gfx908 gfx90a gfx9-4-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx12-generic)
for target in "${targets[@]}"; do
    anycl inspect all.clb --extract "$target" -o image
    is_loadable
    has "amdhsa\.target: amdgcn-amd-amdhsa--$target " text
    case $target in
    *-generic) has 'ABI Version: 4 .*generic_v1' text ;; # code object version 6
    *) has 'ABI Version: 3 ' text ;;
    esac
    has '\.reqd_workgroup_size: - 8 - 4 - 1 ' text
    has "amdhsa\.printf: - '1:2:4:8:%d.72%f.n'" text
    argument 0 8 global_buffer
    argument 8 4 dynamic_shared_pointer
    argument 16 16 by_value
    # From here on, the layout of `struct hidden_arguments` in the built-ins.
    argument 32 4 hidden_block_count_x
    argument $((32 + 12)) 2 hidden_group_size_x
    argument $((32 + 18)) 2 hidden_remainder_x
    argument $((32 + 56)) 8 hidden_global_offset_z
    argument $((32 + 64)) 2 hidden_grid_dims
    argument $((32 + 72)) 8 hidden_printf_buffer
    lacks 'hidden_(hostcall_buffer|heap_v1|default_queue|completion_action)' text
done

image gfx1030 program.cl -cl-kernel-arg-info
describe
has "\.name: scratch .*\.type_name: 'int\*'" text

# Polaris has no registers that tell where local memory lies among generic addresses, so the runtime must say.
echo 'kernel void k(global int *x, local int *y) { int *p = *x ? (int *)x : (int *)y; x[1] = p[x[2]]; }' >generic.cl
anycl build generic.cl -cl-std=CL2.0 -t amdgpu -o all.clb
anycl inspect all.clb --extract gfx803 -o image
is_loadable
has hidden_shared_base text

disassemble() {
    "$llvm/bin/llvm-objdump" --disassemble --mcpu="$1" image >text
}

cat >atomics.cl <<'EOF'
kernel void k(global int *x, global atomic_uint *y)
{
    x[1] = atomic_min(x, 3) + atomic_or(x + 2, 4);
    atomic_fetch_xor_explicit(y, 5, memory_order_relaxed, SCOPE);
}
EOF
anycl build atomics.cl -cl-std=CL2.0 -DSCOPE=memory_scope_device -t amdgpu -o all.clb
for target in "${targets[@]}"; do
    anycl inspect all.clb --extract "$target" -o image
    disassemble "$target"
    has 'atomic_(smin|min_i32)' text
    has 'atomic_or' text
    has 'atomic_xor' text
    lacks cmpswap text
done
# Across PCIe only a loop is atomic.
image gfx1030 atomics.cl -cl-std=CL2.0 -DSCOPE=memory_scope_all_svm_devices
disassemble gfx1030
has cmpswap text

# A lock is released within the loop that takes it, and each lane decides for itself whether it has it.
anycl build "$ANYCL_SOURCE_DIR/tests/cases/control/waiting-work-items.cl" -t gfx1100 -o locks.clb
anycl inspect locks.clb --extract gfx1100 -o image
for kernel in locked_sum sum_under_bit; do
    "$llvm/bin/llvm-objdump" --disassemble-symbols=$kernel image >text
    sed -n '/global_atomic_swap/,/s_endpgm/p' text >release
    has 's_c?branch' release
    lacks s_cbranch_vcc text
done
