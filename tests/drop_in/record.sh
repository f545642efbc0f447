#!/usr/bin/env bash
# `anycl record`, and running from what it recorded.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
mkdir temporary headers
export ANYCL_CACHE_DIR=$PWD/cache TMPDIR=$PWD/temporary
ulimit -c 0
for number in 1 2; do
    echo "kernel void answer(global int *result) { *result = $number; }" >$number.cl
done
printf '#include "value.h"\nkernel void answer(global int *result) { *result = VALUE * SCALE; }' >scaled.cl
echo '#define VALUE 3' >headers/value.h

record() {
    anycl record -t x86-64-v1 "$@"
}

replay() {
    ANYCL_COMPILER=none ANYCL_BUNDLES=$1 anycl run drop_in_linked - "${@:2}"
}

# Options and headers count, even a header that is gone by the time that the program ends.
refuses 0 "holds 2 programs" record -o out.clb -- \
    sh -c 'drop_in_linked - "-I headers -DSCALE=2" 1.cl scaled.cl 1.cl && rm -r headers'
[ "$(replay out.clb "-DSCALE=2" scaled.cl 1.cl)" = "AnyCL 6 1" ]
refuses 1 "anycl record" replay out.clb "-DSCALE=2" 2.cl

# A crash loses nothing, and a recording can grow by programs and by targets.
refuses 134 "holds 3 programs" record -o out.clb --append drop_in_linked - -DSCALE=2 2.cl abort
refuses 0 "holds 3 programs" anycl record -t ptx -a -o out.clb drop_in_linked - -DSCALE=2 2.cl
shows out.clb '[.programs[-1] | .. | .target? // empty]' '["x86-64-v1","ptx"]'
[ "$(replay out.clb "-DSCALE=2" scaled.cl 1.cl 2.cl)" = "AnyCL 6 1 2" ]

# A run that fails, or that has gaps, adds to the earlier recording. A good one replaces it.
cp out.clb kept.clb
refuses 3 "holds 4 programs" record -o kept.clb sh -c 'drop_in_linked - "" 1.cl; exit 3'
# shellcheck disable=SC2016
refuses 1 "holds 5 programs" record -o kept.clb sh -c 'drop_in_linked - "" 2.cl; touch "$ANYCL_RECORD_FOLDER/a.pending"'
refuses 0 "holds 1 program" record -o kept.clb drop_in_linked - "" 1.cl
# shellcheck disable=SC2016
refuses 1 "was removed" record -o kept.clb sh -c 'rm -r "$ANYCL_RECORD_FOLDER"; drop_in_linked - "" 2.cl'

# If the output cannot be written, the programs stay where `anycl build` can bundle them.
mkdir lost
refuses 1 "what was recorded stays in" record -o lost/out.clb sh -c 'drop_in_linked - "" 1.cl 2.cl linked; rmdir lost'
anycl build temporary/*/*.clb -o rescued.clb
[ "$(replay rescued.clb "" 1.cl 2.cl linked)" = "AnyCL 1 2 2" ]
rm -r temporary/*

# on_small_disk OUT LAST-COMMAND: the temporary folder fills between two builds.
on_small_disk() {
    unshare -rm sh -c "mount -t tmpfs -o size=256k tmpfs temporary && anycl record -t x86-64-v1 -o $1 \
        sh -c 'drop_in_linked - -w 1.cl; cat /dev/zero >temporary/fill; drop_in_linked - -w 2.cl; $2'"
}
if unshare -rm mount -t tmpfs tmpfs temporary 2>/dev/null; then
    refuses 0 "holds 2 programs" on_small_disk spared.clb true
    refuses 1 "the disk is full" on_small_disk temporary/out.clb 'rm temporary/fill'
    [ -z "$(find . -name '*-spare')" ]
fi

# One recording may end while another runs.
refuses 0 "holds 2 programs" record -a -o overlapping.clb -- \
    sh -c 'drop_in_linked - "" 1.cl && anycl record -t x86-64-v1 -a -o overlapping.clb drop_in_linked - "" 2.cl'

# shellcheck disable=SC2016
refuses 143 "holds 1 program" record -o stopped.c sh -c 'drop_in_linked - "" 1.cl; kill $PPID; exec sleep 60'
refuses 0 "made from a binary" record -o binary.clb drop_in_linked - "" 1.cl binary
refuses 1 "a binary that this run did not build" record -o binary.clb drop_in_linked - "" 2.cl saved.bin

# What is compiled and linked in steps is recorded too, without its bitcode.
refuses 0 "holds 5 programs" record -o linked.clb drop_in_linked - "" 1.cl linked 2.cl
[ "$(replay linked.clb "" 1.cl linked)" = "AnyCL 1 1" ]
refuses 1 "There is no compiler" replay linked.clb "" 2.cl linked
lacks $'BC\xc0\xde' linked.clb
ANYCL_BUNDLES=linked.clb record -o again.clb drop_in_linked - "" 1.cl linked 2.cl
cmp linked.clb again.clb

record -o native.c -t x86-64-v1,ptx --native-only --symbol own_name drop_in_linked - "" 1.cl
shows native.c '[.. | .target? // empty]' '["x86-64-v1"]'
grep -q own_name_size native.c

ANYCL_COMPILER=none anycl record -o all.clb drop_in_linked - "" 1.cl
shows all.clb '[.. | .target? // empty] | contains(["x86-64-v4", "aarch64", "ptx", "spirv"])' true

cp out.clb before.clb
refuses 1 "built no OpenCL source" record -o out.clb true
cmp out.clb before.clb
tee text.clb <1.cl >notes.txt
refuses 1 "is not a bundle" record -a -o text.clb touch ran
refuses 2 "other than a bundle" record -o notes.txt touch ran
refuses 2 "has the name of a source file" record -o 1.cl touch ran
refuses 1 "cannot write" record -o no/folder.clb touch ran
refuses 1 "pdp11" anycl record -t pdp11 -o out.clb touch ran
refuses 2 "-o" anycl record touch ran
[ ! -e ran ]
[ -z "$(ls temporary)" ]
