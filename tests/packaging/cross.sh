#!/usr/bin/env bash
# From the tarball alone, a project builds one executable for each system, through CMake and through pkg-config.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

prefix=$scratch/anycl
unpack_tarball "$prefix"
start_wine
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

# build_for TOOLCHAIN OPTION...
build_for() {
    build_project --toolchain "$prefix/share/anycl/toolchains/$1.cmake" -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
}

build_for mingw64
expect_output 42 wine build/scale.exe
build_for aarch64
expect_output 42 "${qemu[@]}" build/scale
build_for musl
expect_output 42 build/scale
for processor in aarch64 x86_64; do
    build_for macos -DCMAKE_SYSTEM_PROCESSOR=$processor -DANYCL_ZIG="$conda/zig/bin/zig"
    file build/scale | grep -E "Mach-O 64-bit ${processor/aarch64/arm64} executable"
done

# A project's own toolchain may say no more than this, and may enable C++ alone.
cmake -S "$ANYCL_SOURCE_DIR/examples/shipping/cpp" -B powers --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_EXE_LINKER_FLAGS=-static
cmake --build powers
expect_output 'cubes: 1 8 27 64 125' wine powers/powers.exe

# link_for SYSTEM COMPILER OUTPUT
link_for() {
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/anycl/systems/$1/lib/pkgconfig pkg-config --cflags --libs anycl)
    "$2" "my project/scale.c" kernels.c "${flags[@]}" -static -o "$3"
}

"$prefix/bin/anycl" build "my project/scale.cl" -o kernels.c
link_for windows-x86_64 x86_64-w64-mingw32-gcc scale.exe
link_for linux-aarch64 aarch64-linux-gnu-gcc scale-aarch64
link_for linux-musl-x86_64 musl-gcc scale-musl
expect_output 42 wine scale.exe
expect_output 42 "${qemu[@]}" scale-aarch64
expect_output 42 ./scale-musl

# The archive of one runtime serves too, with the command from PATH. A system that is not there is named.
unzip -q "$packages"/anycl-runtime-*-windows-x86_64.zip
PATH=$PATH:$prefix/bin build_for mingw64 -DCMAKE_PREFIX_PATH="$(echo "$scratch"/anycl-runtime-*)"
expect_output 42 wine build/scale.exe
rm -r build "$prefix/lib/anycl/systems/linux-aarch64"
if cmake -S "my project" -B build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc >messages 2>&1; then
    exit 1
fi
grep 'built for linux-aarch64' messages
