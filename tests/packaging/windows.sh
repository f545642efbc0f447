#!/usr/bin/env bash
# The installed libraries for Windows: the static one through CMake, and both DLLs from code compiled as MSVC would.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

install_anycl "$scratch/anycl"
build_project --toolchain "$scratch/anycl/share/anycl/toolchains/mingw64.cmake" -DCMAKE_PREFIX_PATH="$scratch/anycl" \
    -DANYCL_COMMAND="$ANYCL" -DANYCL_KERNEL_TARGETS=x86-64-v1
expect_output 42 wine build/scale.exe

cp anycl/bin/anycl.dll anycl/lib/anycl/OpenCL.dll .
x86_64-w64-mingw32-gcc -I anycl/include "my project/scale.c" build/scale.kernels/scale.c OpenCL.dll -o drop-in.exe
WINEDLLOVERRIDES=opencl=n expect_output 42 wine drop-in.exe

# There is no Microsoft C library here, so a start-up routine and two headers of the test's own stand in for it.
mkdir headers
echo 'int printf(const char *, ...);' >headers/stdio.h
: >headers/intrin.h
printf 'EXPORTS\nprintf\nexit\natexit\n' >msvcrt.def
llvm-dlltool-22 -m i386:x86-64 -D msvcrt.dll -d msvcrt.def -l msvcrt.lib
clang-22 --target=x86_64-pc-windows-msvc -ffreestanding -mno-sse -fuse-ld=lld-link -nostdlib -I headers \
    -I anycl/include "my project/scale.c" build/scale.kernels/scale.c "$(dirname "$0")/msvc_start.c" \
    anycl/lib/anycl.lib msvcrt.lib -o msvc.exe
expect_output 42 wine msvc.exe
