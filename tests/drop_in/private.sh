#!/usr/bin/env bash
# While a private bundle is registered, no source leaves the runtime.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
for number in 1 2; do
    echo "kernel void answer(global int *secret) { *secret = $number; }" >$number.cl
done
printf '#!/bin/sh\ntouch asked\n' >eavesdropper
chmod +x eavesdropper

replay() {
    ANYCL_COMPILER=$PWD/eavesdropper ANYCL_CACHE_DIR=$PWD/cache ANYCL_SHOW_KERNELS=1 ANYCL_LOG=1 ANYCL_DEBUG=1 \
        ANYCL_BUNDLES=$1 anycl run drop_in_linked - "${@:2}" 2>&1 | tee -a printed
}

anycl record --private -t x86-64-v1 -o recorded.clb drop_in_linked - "" 1.cl linked
build 1.cl --private -o built.clb
shows recorded.clb '[.format, ([.programs[].private] | unique)]' '[2,[true]]'
refuses 0 "AnyCL 1 1" replay recorded.clb "" 1.cl linked
refuses 0 "AnyCL 1" replay built.clb "-cl-kernel-arg-info" 1.cl
refuses 1 "Its source is private" replay built.clb "" 2.cl
refuses 1 "but with the options" replay built.clb -DOTHER 1.cl
refuses 1 "Its source is private" replay built.clb "" 1.cl linked
refuses 1 "'-cl-unheard-of'" replay built.clb -cl-unheard-of 1.cl

# Nor does the source that another bundle holds, and a recording gets none.
anycl build 2.cl -t ptx --with-source -o open.clb
refuses 1 "no image that works" replay built.clb:open.clb "" 2.cl
ANYCL_COMPILER=$PWD/eavesdropper ANYCL_BUNDLES=built.clb refuses 1 "cannot be recorded" \
    anycl record -o stolen.clb drop_in_linked - "" 1.cl
[ ! -e asked ]
[ ! -e cache ]
lacks secret printed

# The same run without privacy shows that the checks above can fail.
refuses 1 secret replay open.clb "" 1.cl
[ -e asked ]

# A recording stays private as it grows, and takes no source in.
refuses 0 "holds 5 programs" anycl record -a -t x86-64-v1 -o recorded.clb drop_in_linked - "" 1.cl 2.cl
shows recorded.clb '[.programs[].private] | unique' '[true]'
refuses 2 "--with-source" build 1.cl --private --with-source -o both.clb
refuses 1 "was built --with-source" anycl build open.clb --private -o both.clb
refuses 1 "was built --with-source" anycl build built.clb open.clb -o both.clb
