#!/usr/bin/env bash
# The libraries work with glibc 2.28. The argument is a root that holds it, where ./dev could install one.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"
root=$1

install_anycl "$scratch/anycl"
nm --dynamic --undefined-only anycl/lib/libanycl{,-icd}.so anycl/lib/anycl/libOpenCL.so.1 >imports
if grep -E '@GLIBC_2\.(29|[3-9][0-9])' imports; then
    echo "those symbols are too new; see cmake/OldGlibc.cmake" >&2
    exit 1
fi
if [ ! -d "$root" ]; then
    echo "there is no glibc 2.28 at $root"
    exit 77
fi

link_and_run() {
    "$CC" --sysroot="$root" -B "$root/usr/lib64" -L "$root/lib64" -I anycl/include "my project/scale.c" kernels.c \
        -o scale "$@" -lpthread -ldl
    expect_output 42 "$root/lib64/ld-2.28.so" --library-path "$root/lib64:anycl/lib" ./scale
}

anycl/bin/anycl build "my project/scale.cl" -t host -o kernels.c
link_and_run -Wl,--whole-archive anycl/lib/libanycl{-vec,}.a -Wl,--no-whole-archive
link_and_run anycl/lib/libanycl.so
