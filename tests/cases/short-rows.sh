#!/usr/bin/env bash
# Spanning builds that come on demand, which no bundle has. The argument is the runner.
set -euo pipefail

here=$(dirname "$0")
status=0
log=$(ANYCL_LOG=1 ANYCL_ALTERNATIVE=1 ANYCL_VERIFY=1 "$1" "$here/launches/short-rows.cl" \
    "$here/short-rows-in-partial-groups.cl" 2>&1) || status=$?
echo "$log"
[ $status = 0 ]
diff <(printf '%s\n' places mirror rows planes places) \
    <(sed -n 's/.*kernel \(.*\) is hot in short rows, and has a build .*/\1/p' <<<"$log")
