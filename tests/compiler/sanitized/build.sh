#!/usr/bin/env bash
# usage: build.sh ANYCL TARGET STEP FIRST
# Builds every STEPth case from number FIRST on, and a few generated kernels, with a compiler that has sanitizers.
set -euo pipefail
anycl=$1 target=$2 step=$3 first=$4
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# A job is a process of its own, and the command may get by without its result. So reports go to files, and any counts.
mkdir reports
export ASAN_OPTIONS=log_path=$folder/reports/address:malloc_context_size=5:quarantine_size_mb=32
export UBSAN_OPTIONS=log_path=$folder/reports/undefined:print_stacktrace=1

"$ANYCL_BUILD_DIR/bin/generate-case" generated.cl 0 2
"$ANYCL_BUILD_DIR/bin/generate-case" --small small.cl 180 5
mapfile -t cases < <(printf '%s\n' "$ANYCL_SOURCE_DIR"/tests/{cases/*,compiler/gpu/cases}/*.cl | sed -n "$first~${step}p")
status=0
"$ANYCL_SOURCE_DIR/tests/cases/build-bundles" "$anycl" bundles "-t $target" generated.cl small.cl \
    "${cases[@]}" || status=$?
find reports -type f -exec cat {} +
[ $status = 0 ] && [ -z "$(ls reports)" ]
