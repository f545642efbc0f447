# shellcheck shell=bash disable=SC2154 # part of bench/run
# The kernels with sub-groups on an NVIDIA GPU: from AnyCL's PTX, and their twins in CUDA from nvcc.

# build_twins FOLDER gives each cubin the name of the bundle that it stands for. Under --no-build it keeps those that
# are there, as build_bundles does.
build_twins() {
    local cubin source defines
    mkdir -p "$1"
    [ -z "$builds" ] && [ -f "$1/as-opencl.so" ] ||
        nvcc -arch=native -O2 -shared -Xcompiler -fPIC "$bench/cuda/as_opencl.cu" -o "$1/as-opencl.so" || return
    "$harness" list "${options[@]}" | while read -r cubin source defines; do
        # shellcheck disable=SC2086 # a list of options
        [ -z "$builds" ] && [ -f "$1/$cubin" ] ||
            nvcc -arch=native -cubin ${defines% -cl-std=*} "$bench/${source%.cl}.cu" -o "$1/$cubin" || exit
    done
}

run_cuda() {
    local bundles=$build/bench/gpu twins=$build/bench/cuda options=(--only sub-groups "${options[@]}")
    if ! command -v nvcc >/dev/null; then
        echo "bench: cuda needs nvcc on PATH" >&2
        return 2
    fi
    build_bundles "$bundles" ptx && build_twins "$twins" &&
        "$harness" kernels --folder "$bench" --device-time --scale 64 "${options[@]}" \
            --runtime bundle --library "${libraries[AnyCL]}" --set ANYCL_DEVICE=gpu --bundles "$bundles" \
            --runtime CUDA --library "$twins/as-opencl.so" --bundles "$twins"
}

run_cuda
