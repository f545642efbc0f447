# Runs the cases from opencl-c images on drivers that take nothing but source: Debian's PoCL and Oclgrind. With "all",
# it runs every case, some generated kernels, and Intel's runtime and any GPU too.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"

pocl=$(find /usr/lib/*/ -maxdepth 1 -name libpocl.so.2 -print -quit)
oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
need oclgrind
[ -n "$pocl" ] || { echo "skipped: libpocl2 is not installed" && exit 77; }
unset ANYCL_VENDORS
export POCL_CACHE_DIR=$PWD/pocl-cache
# PoCL keeps a whole group's private arrays on one stack, whose size this sets.
ulimit -S -s 262144

scope=$2 arguments_test=$3
own=("$here"/opencl_c/*.cl)
if [ "$scope" = all ]; then
    for seed in {30..41}; do generate-case "generated-$seed.cl" "$seed" 1; done
    # Not every driver has halves and sub-groups.
    mapfile -t generated < <(grep -LE '\bhalf\b|sub_group' "$PWD"/generated-*.cl)
    [ ${#generated[@]} -ge 5 ]
    cases+=("${own[@]}" "${generated[@]}")
else
    cases=("${own[@]}" "$here"/cases/{pointers,long-long}.cl "$ANYCL_SOURCE_DIR"/tests/cases/barriers/barrier-loop-*.cl)
fi
"$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases '-t opencl-c' "${cases[@]}"

# use_driver NAME LIBRARY, where the name is part of its platform's.
use_driver() {
    mkdir -p "vendors-$1"
    echo "$2" >"vendors-$1/$1.icd"
    export OCL_ICD_VENDORS=$PWD/vendors-$1 ANYCL_DEVICE=$1
}

# check SKIPPED runs the cases whose paths do not match.
check() {
    local chosen
    mapfile -t chosen < <(printf '%s\n' "${cases[@]}" | grep -vE "/($1)(/|\.cl$)")
    ANYCL_COMPILER=none expect ', 0 failed' "$ANYCL_BUILD_DIR/bin/run-cases" --bundles cases "${chosen[@]}"
    tail -n 1 output
}

# These need halves, sub-groups or variables outside functions. Each later list has what that driver also gets wrong
# when it compiles the source.
lacked='sub_groups|halves|float-atomics|opencl-3|templates'

# Its interpreter lacks some of what its optimiser makes. It reports any access that is out of bounds or misaligned.
use_driver oclgrind $oclgrind
OCLGRIND_BUILD_OPTIONS=-cl-opt-disable check "$lacked|constant-program-scope|signs-and-rounding|exact-float-semantics|printf-one-item|very-large-grid"
lacks 'Invalid (read|write)|[mM]isaligned|[uU]naligned' output

# This option spoils one kernel.
spoilt() {
    OCLGRIND_BUILD_OPTIONS=-Dtangled=0 ANYCL_COMPILER=none "$ANYCL_BUILD_DIR/bin/run-cases" \
        --bundles cases "$here/opencl_c/structure.cl" || true
}
expect '^5 passed, 1 failed' spoilt

# The driver has no C++, so the command writes this source out for it.
OCLGRIND_BUILD_OPTIONS=-cl-opt-disable expect '^1 passed, 0 failed' "$ANYCL_BUILD_DIR/bin/run-cases" \
    --test 'generic pointers in memory' "$here/opencl_c/later-language.cl"

use_driver portable "$pocl"
if [ "$scope" != all ]; then
    cases=("$here/opencl_c/later-language.cl")
    check none
    exit
fi
check "$lacked|barrier-in-different-turns|early-return-from-barrier-loop|one-buffer-twice|many-skipped-barriers"
expect PASSED "$arguments_test"

export OCL_ICD_VENDORS=${ANYCL_PEERS_DIR:-$ANYCL_BUILD_DIR/peers}/intel/etc/OpenCL/vendors ANYCL_DEVICE=intel
if [ -d "$OCL_ICD_VENDORS" ]; then
    check 'early-return-from-barrier-loop|many-skipped-barriers'
    expect PASSED "$arguments_test"
fi

unset OCL_ICD_VENDORS ANYCL_DEVICE
if anycl devices --json | jq -e '.devices[0].type == "GPU"' >/dev/null; then
    export ANYCL_DEVICE=gpu
    check "$lacked|large-data"
    expect PASSED "$arguments_test"
fi
