#!/bin/bash
# `anycl check` on the host's side: shared and overlapping memory, calls, leaks, binaries, bundles and its own options.
# shellcheck source=tests/watch/check/common.sh
source "$ANYCL_SOURCE_DIR/tests/watch/check/common.sh"
scenes=$ANYCL_BUILD_DIR/bin/check_scenes
places='map([.kind, .line, .object])'

check 0 "$scenes" valid
finds length 0
check 0 "$scenes" contended
finds length 0
check 1 "$scenes" beyond_sub_buffer
finds "$places" '[["out-of-bounds",3,"to"]]'
[ "$(cat printed)" = "1 0" ]
# The checked code in the cache does not serve a normal run.
[ "$(ON_CPU=1 "$scenes" beyond_sub_buffer)" = "1 1" ]
check 1 "$scenes" overlapping_sub_buffers
finds 'map([.kind, .line]) | unique' '[["race",3]]'
check 1 "$scenes" beyond_shared_memory
finds 'map([.kind, .line, .offset, .count])' '[["out-of-bounds",9,256,1]]'
check 1 "$scenes" linked
finds "$places" '[["out-of-bounds",3,"to"]]'
check 1 "$scenes" crash
finds "$places" '[["out-of-bounds",3,"to"]]'
check 0 "$scenes" large_groups
finds 'map([.kind, .severity, .kernel])' '[["group-size","warning","follow"]]'
check 3 sh -c "'$scenes' valid; exit 3"
check 1 sh -c "'$scenes' overflow; '$scenes' overflow"
finds 'map(.count)' '[2]'

check 1 "$scenes" careless_calls
finds 'map([.kind, .function, .count]) | sort' \
    '[["failed-call","clSetKernelArg",3],["leak","clCreateKernel",1],["leak","clEnqueueMarkerWithWaitList",3]]'
grep -q 'fails with CL_INVALID_ARG_SIZE: argument 2 of kernel shift has 4 bytes, not 8' messages
if command -v addr2line >/dev/null; then
    finds 'map(.line) | sort' "$(grep -n '/\* \(leaks\|fails\)' "$here/scenes.c" | cut -d: -f1 | jq -cs .)"
fi
check 0 --skip calls,leaks "$scenes" careless_calls

# A binary that is saved under the command is the usual one, and one that is loaded does not pass for checked.
check 1 "$scenes" overflow_after_saving checked.bin
finds "$places" '[["out-of-bounds",3,"to"]]'
ON_CPU=1 "$scenes" save_binary plain.bin
cmp checked.bin plain.bin
check 1 "$scenes" load_binary checked.bin
finds 'map([.kind, .kernel])' '[["unchecked","shift"]]'

printf '\nkernel void shift(global int *to, global int *from, int by) { to[get_global_id(0) + by] = *from; }' >shift.cl
build shift.cl -o plain.clb
build shift.cl -o sourced.clb --with-source
ANYCL_BUNDLES=plain.clb check 1 "$scenes" bundled
finds 'map(.kind)' '["unchecked"]'
ANYCL_BUNDLES=sourced.clb check 1 "$scenes" bundled
finds "$places" '[["out-of-bounds",2,"to"]]'
grep -q '2 | kernel void shift' messages
# A bundle that has the program's source by its key gives way to that source.
echo 'kernel void k(global int *out) { out[-1] = 0; }' >keyed.cl
build keyed.cl -o keyed.clb
ANYCL_BUNDLES=keyed.clb check 1 "$ANYCL_BUILD_DIR/bin/check_kernels" keyed.cl ''
finds "$places" '[["out-of-bounds",1,"out"]]'

refuses 1 'nothing was checked' anycl check true
refuses 127 'cannot run' anycl check ./absent
refuses 2 "there is no check 'race'" anycl check --only bounds,race true
refuses 2 "need 'bounds'" anycl check --skip bounds true
refuses 2 'name the program' anycl check --json -
refuses 1 'absent/found.json' anycl check --json absent/found.json "$scenes" valid
