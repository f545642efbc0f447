#!/usr/bin/env bash
# The projects of examples/shipping build against an installed tree, and run without a compiler. Name one: cpp or rust.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

[ "$1" != rust ] || command -v cargo >/dev/null || exit 77
install_anycl "$scratch/any cl"
export PATH="$scratch/any cl/bin:$PATH" PKG_CONFIG_PATH="$scratch/any cl/lib/pkgconfig"
cd "any cl/share/doc/anycl/examples/shipping/$1"

if [ "$1" = cpp ]; then
    cmake -B build --log-level=WARNING -DANYCL_KERNEL_TARGETS=host -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
    cmake --build build
    grep -F "any cl/include/CL/opencl.hpp" <(sed 's/\\ / /g' build/CMakeFiles/powers.dir/powers.cpp.o.d)
    expect_output 'cubes: 1 8 27 64 125' build/powers
else
    cargo build --offline --quiet
    expect_output '[0.5, 1.0, 1.5, 2.0]' target/debug/halve
    if cargo clippy --version; then cargo clippy --offline --quiet -- --deny warnings; fi
    if cargo fmt --version; then cargo fmt --check; fi
fi
