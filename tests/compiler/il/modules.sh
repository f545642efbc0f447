# SPIR-V as input to `anycl build`: the cases by way of their SPIR-V images, the newer instructions, and bad modules.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/../gpu/common.sh"

need spirv-as spirv-val llvm-spirv-15
run_cases=$2
export ANYCL_DEVICE=cpu
mkdir again

for case in "$ANYCL_SOURCE_DIR"/tests/cases/{barriers,launches,memory}/*.cl "$here"/../gpu/cases/{opencl-3,pointers,signs-and-rounding}.cl; do
    name=$(basename "$case" .cl)
    "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl first "-t spirv" "$case"
    anycl inspect "first/$name.clb" --extract spirv -o "$name.spv"
    # shellcheck disable=SC2046 # a list of options
    anycl build "$name.spv" -t host --plan scalar -o "again/$name.clb" $(sed -n 's/^build_options *: *\([^#]*\).*/\1/p' "$case")
    "$run_cases" --bundles again "$case"
done

spirv-as --target-env spv1.4 "$here/instructions.spvasm" -o instructions.spv
anycl build instructions.spv -o again/instructions.clb 2>messages
[ ! -s messages ] || fail "the default targets give $(cat messages)"
"$run_cases" --bundles again "$here/instructions.cl"
image ptx instructions.spv
has '\.reqntid 2, 1, 1'
image spirv instructions.spv
spirv-val --target-env spv1.4 image
lacks 'by hand'

spirv-as --target-env spv1.4 "$here/extensions.spvasm" -o extensions.spv
anycl build extensions.spv -t host -o again/extensions.clb
"$run_cases" --bundles again "$here/extensions.cl"

spirv-as --target-env spv1.4 "$here/atomics.spvasm" -o atomics.spv
anycl build atomics.spv -t host,ptx -o again/atomics.clb
"$run_cases" --bundles again "$here/atomics.cl"

python3 -c 'import array, sys; a = array.array("I", sys.stdin.buffer.read()); a.byteswap(); a.tofile(sys.stdout.buffer)' \
    <instructions.spv >swapped.spv
anycl build swapped.spv -t host -o again/instructions.clb
"$run_cases" --bundles again "$here/instructions.cl"

# refused TEXT FILE [TARGET]
refused() {
    ! anycl build "$2" -t "${3:-host}" -o refused.clb 2>messages || fail "$2 was built"
    has "$1" messages
}

# changed EDIT writes bad.spv.
changed() {
    sed "$1" "$here/instructions.spvasm" | spirv-as --target-env spv1.4 -o bad.spv -
}

head -c 600 instructions.spv >bad.spv
refused 'bad.spv: error: the SPIR-V module is truncated' bad.spv
: >bad.spv
refused 'magic number' bad.spv
changed s/Physical64/Physical32/
refused '64-bit pointers' bad.spv
changed 's/Physical64 OpenCL/Logical GLSL450/'
refused 'not for OpenCL' bad.spv
changed 's/OpStore %out0 %row0/OpStore %out0 %nothing/'
refused 'bad.spv: error: the SPIR-V module is damaged' bad.spv
lacks 'Stack dump' messages
spirv-as --target-env spv1.5 "$here/instructions.spvasm" -o bad.spv
refused '1.0 to 1.4' bad.spv
refused "CPUs, NVIDIA's GPUs and the target spirv" instructions.spv gfx1030
