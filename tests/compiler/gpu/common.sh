# Read in by the tests of the GPU back ends, whose first argument is LLVM's folder.
# shellcheck shell=bash disable=SC2034
# shellcheck source=tests/acceptance/checks.sh
source "$ANYCL_SOURCE_DIR/tests/acceptance/checks.sh"

llvm=$1
cases=("$here"/cases/*.cl "$ANYCL_SOURCE_DIR"/tests/cases/*/*.cl)

# image TARGET FILE [OPTION...] builds the file, and leaves its first image for that target in `image`.
image() {
    local target=$1
    shift
    anycl build -t "$target" -o bundle.clb "$@" || fail "$1 cannot be built for $target"
    anycl inspect bundle.clb --extract "$target" -o image
}

# each_case TARGET COMMAND... runs the command with each case in `image`.
each_case() {
    local target=$1 bundle
    shift
    "$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases "-t $target" "${cases[@]}"
    for bundle in cases/*.clb; do
        anycl inspect "$bundle" --extract "$target" -o image
        "$@" || fail "$* rejects $bundle"
    done
}

has() {
    grep -qaE -- "$1" "${2:-image}" || fail "${2:-image} lacks '$1'"
}

lacks() {
    local status=0
    grep -aE -o -m 1 -- "$1" "${2:-image}" || status=$?
    [ $status = 1 ] || fail "${2:-image} has '$1', or cannot be searched for it"
}
