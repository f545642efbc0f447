#!/bin/bash
# `anycl check` finds each planted bug at its line, and nothing else.
# shellcheck source=tests/watch/check/common.sh
source "$ANYCL_SOURCE_DIR/tests/watch/check/common.sh"
kernels=$ANYCL_BUILD_DIR/bin/check_kernels

found() {
    jq -r '.findings[] | .kind as $kind | (., .other // empty) | select(.line) | "\(.line) \($kind)"' found.json | sort -u
}

check 1 "$kernels" "$here/bugs.cl" -cl-std=CL3.0
diff <(planted "$here/bugs.cl") <(found)
finds 'map(.kernel) | unique | length' "$(grep -c '^kernel' "$here/bugs.cl")"
finds '.[0] | [.kernel, .file, .access, .object, .offset, .size, .object_size, .global_id, .local_id, .group_id, .count]' \
    '["write_past_end","<source>","write","out",256,4,256,[63,0,0],[31,0,0],[1,0,0],1]'
finds 'map(select(.kernel == "write_far_away") | .count)' '[63]'
finds 'map(select(.kernel == "private_pointer_in_memory" or .kernel == "local_into_neighbour") | .object)' '["first","few"]'
finds 'map(select(.kernel == "return_before_barrier") | .global_id)' '[[60,0,0]]'
finds 'map(select(.severity == "warning") | .kind)' '["lock-step","local-memory"]'
grep -q "the barrier between them lacks CLK_GLOBAL_MEM_FENCE" messages

check 0 "$kernels" "$here/valid.cl" -cl-std=CL3.0
finds length 0
grep -q "^anycl: $(grep -c '^kernel' "$here/valid.cl") kernels checked: 0 errors, 0 warnings$" messages

# Each check can be left out.
check 0 --only bounds "$kernels" "$here/bugs.cl" '' missing_barrier
check 0 --skip uninitialized "$kernels" "$here/bugs.cl" '' part_of_array
check 1 --only bounds "$kernels" "$here/bugs.cl" '' private_past_end
check 1 --only uninitialized "$kernels" "$here/bugs.cl" '' half_of_local
check 1 --only barriers "$kernels" "$here/bugs.cl" '' two_barriers

# A header has its own name and lines, and any text comes through.
printf 'void put(global int *out)\r\n{\r\n\tout[64] = 1; // "\xe9" \\ %%s\r\n}\r\n' >'put it.h'
printf '#include "put it.h"\nkernel void k(global int *out) { put(out); }' >main.cl
check 1 "$kernels" main.cl '-I .'
finds '.[0] | [(.file | endswith("put it.h")), .line, .source]' '[true,3,"out[64] = 1; // \"é\" \\ %s"]'
