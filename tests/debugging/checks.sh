# shellcheck shell=bash
# What the tests of the tools for kernels share.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
cp "$ANYCL_SOURCE_DIR/tests/debugging/kernels.cl" .
export ANYCL_CACHE_DIR=$PWD/cache

skip() {
    echo "skipped: $*"
    exit 77
}

# line WORD: the number of the line of kernels.cl that has that comment.
line() {
    grep -n "// $1\$" "$scratch/kernels.cl" | cut -d: -f1
}

# says PATTERN...: the file `said` matches each of these extended expressions, on lines in that order.
says() {
    local rest pattern number
    rest=$(cat said)
    for pattern in "$@"; do
        number=$(grep -nE -m1 -- "$pattern" <<<"$rest" | cut -d: -f1) || stop "no '$pattern' in its place in: $(cat said)"
        rest=$(tail -n +$((number + 1)) <<<"$rest")
    done
}
