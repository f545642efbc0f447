# The kernels from opencl-c images against their own source, on one driver: a GPU's, or else Intel's CPU runtime.
# shellcheck shell=bash disable=SC2154 # bench/run sets the variables

time_text_images() {
    local bundles=$build/bench/opencl-c timing=(--device-time) pinning=() device=gpu
    local common=(--library "${libraries[AnyCL]}" --set ANYCL_CACHE_DIR=none)
    local options=(--only "tuned,held-out,large-tuned,large-held-out" "${options[@]}")
    if ! "$anycl" devices --json | jq -e 'any(.devices[]; .type == "GPU")' >/dev/null; then
        add_peer Intel intel intel-opencl-rt
        timing=(--cpu-time) pinning=(taskset -c 0) device=1
        common+=(--set "OCL_ICD_VENDORS=$peers/intel/etc/OpenCL/vendors")
    fi
    common+=(--set "ANYCL_DEVICE=$device")
    build_bundles "$bundles" opencl-c &&
        "${pinning[@]}" "$harness" kernels --folder "$bench" "${timing[@]}" "${options[@]}" \
            --runtime opencl-c "${common[@]}" --bundles "$bundles" --runtime source "${common[@]}"
}

time_text_images
