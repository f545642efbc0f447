#!/usr/bin/env bash
# A quick selection of piglit: its tests of the API, and a few kernels of each kind. `./dev test` unpacks it.
set -euo pipefail
piglit=$(echo "$ANYCL_BUILD_DIR"/unpacked/piglit/usr/lib/*/piglit)
[ -d "$piglit" ] || exit 77
export LD_LIBRARY_PATH=$piglit/lib

failures=0
passes() {
    local output
    output=$(anycl run -- "$piglit/bin/$1" "${@:2}" 2>&1) || true
    if [[ $output != *'PIGLIT: {"result": "pass" }' ]]; then
        printf '%s did not pass:\n%s\n' "$*" "$(tail -n 20 <<<"$output")"
        failures=$((failures + 1))
    fi
}

for name in build-program compile-program link-program create-{buffer,context,image,kernels-in-program} \
    create-program-with-source enqueue-{copy-buffer-rect,fill-buffer,map-buffer} \
    get-{event,kernel-arg,mem-object,program-build,program}-info retain_release-{kernel,program}; do
    passes "cl-api-$name"
done
for name in attributes calls-struct global-offset image-read-2d local-memory program-scope-arrays switch-case; do
    passes cl-program-tester "$piglit/tests/cl/program/execute/$name.cl"
done
[ $failures = 0 ]
