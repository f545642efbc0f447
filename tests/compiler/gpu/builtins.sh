# Builds a call of each built-in function that clang declares. With "quick", all but SPIR-V get a sample of the types.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

need spirv-val

features=-all
for name in cl_khr_{fp16,fp64,extended_bit_ops,integer_dot_product,3d_image_writes,depth_images,{global_int32,local_int32,int64}_{base,extended}_atomics} \
    cl_ext_float_atomics __opencl_c_integer_dot_product_input_4x8bit{,_packed} \
    __opencl_c_ext_fp{16,32,64}_{global,local}_atomic_{add,min_max} __opencl_c_ext_fp16_{global,local}_atomic_load_store \
    __opencl_c_{int64,fp64,images,read_write_images,3d_image_writes,generic_address_space} \
    __opencl_c_{atomic_order_acq_rel,atomic_order_seq_cst,atomic_scope_device,work_group_collective_functions}; do
    features+=,+$name
done

# build_calls TARGET VERSION SKIPPED
build_calls() {
    "$CLANG" -cc1 -triple nvptx64-- -x cl -cl-std="$2" -cl-ext="$features" -D__IMAGE_SUPPORT__ \
        -E -P "$CLANG_HEADERS/opencl-c.h" |
        awk -v skip="$3" -f "$here/every_builtin.awk" >calls.cl
    [ "$(grep -c 'in\[' calls.cl)" -gt 500 ] || fail "too few built-ins were found"
    image "$1" calls.cl -cl-std="$2" -w
    [ "$(anycl inspect bundle.clb --json | jq '.programs[0].images[0].kernels | length')" = "$(grep -c '^kernel' calls.cl)" ] ||
        fail "$1 has left out a kernel"
}

versions=(CL1.2 CL3.0) few='' fewer=''
if [ "$2" = quick ]; then
    versions=(CL3.0)
    few='|[a-z](8|16)[ ,*]|convert_[a-z]*[24]'
    fewer="$few|char|short|long|double|uint[23]|(int|float)3|^[a-z]*2 |_(explicit|half)|image1d_(t|buffer)|convert_"
fi
for version in "${versions[@]}"; do
    build_calls spirv "$version" "^#$few"
    spirv-val --target-env spv1.0 image
    build_calls opencl-c "$version" "^#$fewer"
    "$CLANG" -x cl --target=spir64 -cl-std=CL1.2 -w -fsyntax-only image
    build_calls ptx "$version" "^#$fewer"
    ! command -v ptxas >/dev/null || ptxas --gpu-name sm_80 --output-file cubin image
    build_calls gfx1030 "$version" "image$fewer"
done

# The extensions of sub-groups need a later SPIR-V. Other targets have the same functions as the CPU.
"$CLANG" -cc1 -triple nvptx64-- -x cl -cl-std=CL3.0 -cl-ext="$features,+cl_khr_subgroups" -E -P \
    -Dcl_khr_subgroup_{extended_types,non_uniform_{vote,arithmetic},ballot,shuffle{,_relative},rotate} \
    "$CLANG_HEADERS/opencl-c.h" | grep sub_group | sed 's/ *)/)/g' |
    awk -v skip=clustered -f "$here/every_builtin.awk" >calls.cl
[ "$(grep -c sub_group calls.cl)" -gt 500 ] || fail "too few sub-group functions were found"
image spirv calls.cl -cl-std=CL3.0 -w
spirv-val --target-env spv1.3 image
[ "$2" = all ] || exit 0
image opencl-c calls.cl -cl-std=CL3.0 -w
"$CLANG" -x cl --target=spir64 -cl-std=CL3.0 -w -fsyntax-only image
