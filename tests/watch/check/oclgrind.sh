#!/bin/bash
# Every line of bugs.cl at which Oclgrind reports something is one at which `anycl check` must.
# shellcheck source=tests/watch/check/common.sh
source "$ANYCL_SOURCE_DIR/tests/watch/check/common.sh"
command -v oclgrind >/dev/null || exit 77

# For an asynchronous copy it names the line of the wait, or the kernel's end.
{ planted "$here/bugs.cl" && grep -n -A1 'wait_group_events\|finds async-copy' "$here/bugs.cl"; } | grep -o '^[0-9]*' | sort -u >expected
mapfile -t names < <(sed -n '/^#if/q; s/^kernel void \([a-z_]*\).*/\1/p' "$here/bugs.cl")
count=0
for name in "${names[@]}"; do
    # It takes what a bad read gives for unset, and would report that again at a later line.
    plugin=--data-races
    [[ $(sed -n "/^kernel void $name(/,/^}/p" "$here/bugs.cl") != *'finds uninitialized'* ]] || plugin=--uninitialized
    # Some of the bugs crash it, and an optimiser would remove others.
    timeout 60 oclgrind $plugin --num-threads 1 --max-errors 20 \
        "$ANYCL_BUILD_DIR/bin/check_kernels" "$here/bugs.cl" -cl-opt-disable "$name" >log 2>&1 || true
    sed -n 's/.*At line \([0-9]*\) .*/\1/p' log | sort -u >reported
    [ -z "$(comm -23 reported expected)" ] || { cat log && false; }
    if [ -s reported ]; then count=$((count + 1)); else echo "Oclgrind names no line in $name"; fi
done
echo "Oclgrind names a line in $count of ${#names[@]} kernels"
[ $count -ge 30 ]
