#!/usr/bin/env bash
# `anycl run`, the ICD, `anycl cache`, and the variables that a user sets around a program. $1 is the system's loader.
# shellcheck source=tests/cli/checks.sh
. "$ANYCL_SOURCE_DIR/tests/cli/checks.sh"
export ANYCL_CACHE_DIR=$PWD/cache
unset ANYCL_COMPILER
echo 'kernel void answer(global int *result) { *result = 42; /* marker */ }' >answer.cl

# answers COMMAND...: given answer.cl, that client runs it on the built-in device.
answers() {
    [ "$("$@" "" answer.cl)" = "AnyCL 42" ] || stop "$* gave another answer"
}

# Every way to reach OpenCL. A copy of the loader, opened by its path and bound to itself, is as good as a private one.
cp "$1" own-loader.so
answers anycl run -- drop_in_linked -
answers anycl run drop_in_opening libOpenCL.so.1
answers anycl run drop_in_opening libOpenCL.so
answers anycl run drop_in_opening ./own-loader.so
answers anycl run anycl run sh -c '"$@"' sh drop_in_linked -
answers env OCL_ICD_VENDORS="$ANYCL_BUILD_DIR/lib/libanycl-icd.so" drop_in_linked -

# The folder that `anycl run` lists for such loaders does not hide the user's drivers from AnyCL.
mkdir vendors
echo libsome-vendor.so >vendors/some.icd
ANYCL_VENDORS='' OCL_ICD_VENDORS=$PWD/vendors refuses 0 libsome-vendor.so anycl run anycl run anycl devices

# A library finds the compiler that was installed with it, in a folder with a space too.
mkdir -p "a place/bin" "a place/lib"
cp -p "$ANYCL" "a place/bin"
cp -a "$ANYCL_BUILD_DIR/lib/anycl" "a place/lib"
client=$(command -v drop_in_opening)
cp "$client" client
answers "a place/bin/anycl" run drop_in_linked -
ANYCL_CACHE_DIR=none ANYCL_LOG=1 refuses 0 "compiling with $PWD/a place/bin/anycl" \
    ./client "$PWD/a place/lib/anycl/libOpenCL.so.1" "" answer.cl

# An update of LLVM outdates what was cached.
clang="a place/lib/anycl/llvm/bin/clang"
mkdir -p "${clang%/*}"
printf '#!/bin/sh\necho >>clang-runs; exec clang-22 "$@"\n' >"$clang"
chmod +x "$clang"
for year in 2001 2001 2002; do
    touch -d $year-01-01 "$clang"
    ANYCL_CACHE_DIR=$PWD/updated answers "a place/bin/anycl" run drop_in_linked -
done
[ "$(wc -l <clang-runs)" = 2 ]

refuses 3 "" anycl run -- sh -c 'exit 3'
refuses 127 "cannot run no-such-program" anycl run no-such-program
refuses 2 "name the program" anycl run --

[ -z "$(anycl run drop_in_linked - "" answer.cl 2>&1 >/dev/null)" ]
ANYCL_SHOW_KERNELS=1 refuses 0 "/* marker */" anycl run drop_in_linked - "" answer.cl

# A file, a folder, and what cannot be used beside them.
mkdir bundles
build answer.cl -o bundles/ANSWER.CLB
echo damaged >bundles/damaged.clb
answers env ANYCL_COMPILER=none ANYCL_BUNDLES=missing.clb:bundles/ANSWER.CLB anycl run drop_in_linked -
answers env ANYCL_COMPILER=none ANYCL_BUNDLES=bundles anycl run drop_in_linked -
ANYCL_COMPILER=none ANYCL_BUNDLES=missing.clb refuses 1 "missing.clb" anycl run drop_in_linked - "" answer.cl

# A privileged program takes no code from its environment. Not every user and file system can make one.
cp "$(command -v id)" id
if chgrp 65534 client id 2>/dev/null && chmod g+s client id && [ "$(./id -g)" != "$(id -g)" ]; then
    ANYCL_COMPILER=$ANYCL ANYCL_BUNDLES=bundles refuses 1 "A set-uid program runs no compiler" \
        env ANYCL_DEVICE=cpu ./client "$ANYCL_BUILD_DIR/lib/libanycl.so" "" answer.cl
fi

# Each of the two compilers above has left an entry.
lacks marker cache/programs/*
echo mine >cache/programs/notes.txt
refuses 0 "Entries:  2" anycl cache info
ANYCL_CACHE_SIZE=2G refuses 0 "Limit:    2048.0 MiB" anycl cache info
refuses 0 "Removed 2 entries" anycl cache clear
[ "$(find cache -type f)" = cache/programs/notes.txt ]
ANYCL_CACHE_DIR=$PWD/nowhere refuses 0 "Entries:  0" anycl cache info
ANYCL_CACHE_DIR=none refuses 0 "is off" anycl cache clear
refuses 2 "'info' or 'clear'" anycl cache
