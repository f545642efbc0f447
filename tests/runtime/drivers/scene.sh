# What the scripts here share. Their arguments are the fake driver, and then the command that starts the client.
# shellcheck shell=bash
set -euo pipefail

fake_driver=$1
client=("${@:2}")
scenes=$(mktemp -d)
trap 'rm -rf "$scenes"' EXIT
unset ANYCL_VENDORS ANYCL_DEVICE ANYCL_THREADS OCL_ICD_FILENAMES

# Starts a case in an empty folder, with no drivers and an empty cache. A loaded machine must not look like a hang.
scene() {
    echo "$1"
    cd "$(mktemp -d "$scenes/a scene XXXXXX")"
    mkdir vendors
    export OCL_ICD_VENDORS=$PWD/vendors ANYCL_CACHE_DIR=$PWD/cache ANYCL_PROBE=300
}

# install_driver NAME LINE...: the lines are its plan, as fake_driver.c describes.
install_driver() {
    cp "$fake_driver" "$1.so"
    printf '%s\n' "${@:2}" >"$1.so.plan"
    : >"$1.so.loads"
    echo "$PWD/$1.so" >"vendors/$1.icd"
}

# The client's output, with ';' between its lines. A pipe would be held open by the services that Wine starts.
# Wine sometimes complains of a thread that was still starting when its process ended.
output_of() {
    "${client[@]}" "$@" >output 2>&1 </dev/null || echo "status $?" >>output
    tr -d '\r' <output | sed '/^wine client error:/d' | paste -sd ';'
}

expect_match() {
    # shellcheck disable=SC2053 # the expectation is a pattern
    [[ $2 == $1 ]] && return
    printf 'expected: %s\n but got: %s\n' "$1" "$2" >&2
    caller 0 >&2
    caller 1 >&2
    exit 1
}

# expect PATTERN ARGUMENT...
expect() {
    expect_match "$1" "$(output_of "${@:2}")"
}

# expect_loads NAME COUNT: in all processes since the driver was installed.
expect_loads() {
    expect_match "$2" "$(wc -l <"$1.so.loads")"
}

# The result of squares.cl.
export SUM_OF_SQUARES=332833500

# The client's bundle has PTX, so this device can run it.
export NVIDIA='gpu|NVIDIA Corporation'
