#!/bin/bash
# Usage: silence.sh cases | benchmark | FIRST-SEED COUNT
# On valid kernels `anycl check` reports nothing, and their results stay right.
# shellcheck source=tests/watch/check/common.sh
source "$ANYCL_SOURCE_DIR/tests/watch/check/common.sh"
bin=$ANYCL_BUILD_DIR/bin

case $1 in
cases)
    # These test what AnyCL does with unset variables, and with barriers that some work-items miss.
    check 1 "$bin/run-cases" "$ANYCL_SOURCE_DIR"/tests/cases/*.cl "$ANYCL_SOURCE_DIR"/tests/cases/*/*.cl
    grep -q ' 0 failed' printed
    finds 'map(select(.severity == "error") | "\(.kind) \(.kernel)") | unique | join(", ")' \
        "\"barrier leaving, barrier ragged$(printf ', uninitialized %s' bytes fields longs parts shorts unset_variables words)\""
    ;;
benchmark)
    check 0 --skip leaks "$bin/bench-harness" first-launch --folder "$ANYCL_SOURCE_DIR/bench" --ids 32 \
        --runtime AnyCL --library "$ANYCL_BUILD_DIR/lib/libanycl.so"
    finds length 0
    ;;
*)
    for ((seed = $1; seed < $1 + $2; seed += 10)); do
        "$bin/generate-case" --small "from-$seed.cl" "$seed" 10
        ANYCL_LAZY=none check 0 "$bin/run-cases" "from-$seed.cl"
        finds 'map(select(.severity == "error"))' '[]'
    done
    ;;
esac
