#!/usr/bin/env bash
# Runs parameters on every vendor's device, from each kind of image that it takes.
# shellcheck source=tests/runtime/programs/parameters/checks.sh
. "$ANYCL_SOURCE_DIR/tests/runtime/programs/parameters/checks.sh"
unset ANYCL_VENDORS
count=0

# check TARGET, on ANYCL_DEVICE.
check() {
    cp "$here/types.cl" k.cl
    anycl build k.cl -o k.clb -t "$1" "${types[@]}"
    local expected
    expected=$(ANYCL_DEVICE=cpu "$client" k.cl "${type_values[@]}")
    served k "${type_values[0]}" >/dev/null 2>log || grep -q 'has no image that works' log || stop "$(cat log)"
    ! grep -q 'has no image that works' log || return 0
    gives "$expected" k "${type_values[@]}"
    gives "$expected" --binary k "${type_values[@]}"
    anycl build "$here/divisions.cl" --name k -o k.clb -t "$1" "${divisors[@]}"
    gives "$divisor_answers" k "${divisor_values[@]}"
    echo "$1 is right on device $ANYCL_DEVICE"
    count=$((count + 1))
}

check_devices() {
    for ANYCL_DEVICE in $(anycl devices --json | jq '.devices[] | select(.driver) | .index'); do
        export ANYCL_DEVICE
        for target in ptx spirv opencl-c $(! command -v ptxas >/dev/null || echo sm_90); do
            check "$target"
        done
    done
}

check_devices
for vendors in "${ANYCL_PEERS_DIR:-$ANYCL_BUILD_DIR/peers}"/*/etc/OpenCL/vendors; do
    [ ! -d "$vendors" ] || OCL_ICD_VENDORS=$vendors check_devices
done
[ $count -gt 0 ] || exit 77
