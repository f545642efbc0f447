# Runs one set of bundles on the built-in device, on each GPU, and on the CPU drivers that ./dev bench installs.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

peers=${ANYCL_PEERS_DIR:-$ANYCL_BUILD_DIR/peers}
run_cases=$ANYCL_BUILD_DIR/bin/run-cases
unset ANYCL_VENDORS

# check DEVICE CASE...
check() {
    ANYCL_COMPILER=none ANYCL_DEVICE=$1 expect ', 0 failed' "$run_cases" --bundles cases "${@:2}"
    tail -n 1 output
    ANYCL_COMPILER=none ANYCL_DEVICE=$1 expect PASSED "$arguments_test"
}

# devices CONDITION lists the indices of the vendors' devices that meet it.
devices() {
    anycl devices --json | jq ".devices[] | select(.driver and $1) | .index"
}

arguments_test=$2
gpus=$(devices '.type == "GPU"')
targets=host,ptx,spirv${gpus:+,amdgpu}
"$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases "-t $targets" "$here"/cases/*.cl
check cpu "$here"/cases/*.cl
[ -n "$gpus" ] || [ -d "$peers" ] || exit 0

"$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases "-t $targets" "$ANYCL_SOURCE_DIR"/tests/cases/*/*.cl
for gpu in $gpus; do
    check "$gpu" "${cases[@]}"
done
for gpu in $(devices '(.name | test("NVIDIA (G?H|G?B)[0-9]00"))'); do
    "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases "-t ptx" "$here"/nvidia/*.cl
    check "$gpu" "$here"/nvidia/*.cl
done
# One or both of the CPU drivers get these wrong, and in the same way when they compile the source themselves.
wrong="barrier-in-different-turns|early-return-from-barrier-loop|generic-pointers|one-buffer-twice|tiles-and-registers"
mapfile -t cases < <(printf '%s\n' "${cases[@]}" | grep -vE "/($wrong)\.cl$")
# PoCL keeps a whole group's private arrays on one stack, whose size this sets.
ulimit -S -s 262144
for vendors in "$peers"/*/etc/OpenCL/vendors; do
    [ -d "$vendors" ] || continue
    export OCL_ICD_VENDORS=$vendors
    # PoCL lacks most extensions of sub-groups, and gets some of the core functions wrong. Its compiler takes over ten
    # minutes on many-skipped-barriers, and it has no halves, which float-atomics uses too.
    mapfile -t own < <(printf '%s\n' "${cases[@]}" | if [[ $vendors = */pocl/* ]]; then grep -vE '/sub_groups/|/halves|/float-atomics|/many-skipped-barriers'; else cat; fi)
    check "$(devices true)" "${own[@]}"
done
