#!/usr/bin/env bash
# An installed tree that was moved serves a project through CMake and through pkg-config.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

install_anycl "$scratch/first"
prefix="$scratch/moved here"
mv first "$prefix"
for file in lib/libanycl{.a,.so,-vec.a,-icd.so} include/CL/cl.h share/anycl/NOTICES; do ls "$prefix/$file"; done
"$prefix/bin/anycl" devices | grep AnyCL
"$prefix/bin/anycl" run -- clinfo --list | grep AnyCL
if grep -rlF -e "$ANYCL_SOURCE_DIR" -e "$scratch" "$prefix"/lib/{cmake,pkgconfig}; then
    echo "those files hold an absolute path" >&2
    exit 1
fi

for page in "$prefix"/share/doc/anycl/{,docs/}*.md; do
    { grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page" || true; } | while read -r link; do ls -d "${page%/*}/$link"; done
done >/dev/null

build_project -DCMAKE_PREFIX_PATH="$prefix" -DANYCL_KERNEL_TARGETS=host
expect_output 42 build/scale

# Some file systems keep whole seconds.
sleep 1
echo '#define FACTOR 5' >"my project/factor.h"
cmake --build build
expect_output 70 build/scale

# The kernels may come from a subfolder, for its parent's target or in a static library that nothing refers to.
mkdir "my project/kernels"
sed -i 's/^anycl_add_kernels.*/add_subdirectory(kernels)/' "my project/CMakeLists.txt"
cat >"my project/kernels/CMakeLists.txt" <<'END'
anycl_add_kernels(scale ../scale.cl OPTIONS $<$<CONFIG:Other>:-DUNUSED>)

add_library(kernels STATIC)
target_link_libraries(kernels PUBLIC AnyCL::static)
anycl_add_kernels(kernels ../scale.cl)
add_executable(from_library ../scale.c)
target_link_libraries(from_library PRIVATE kernels)
END
cmake --build build
test -f build/kernels/scale.kernels/scale.c
expect_output 70 build/scale
expect_output 70 build/kernels/from_library

# A bundle is not lost to another of the same name, in a static, object or shared library. A file may be generated.
echo 'kernel void other(void) {}' >"my project/kernels/same.cl"
cat >"my project/kernels/CMakeLists.txt" <<'END'
add_custom_command(OUTPUT made/scale.cl COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/scale.cl made/scale.cl)
foreach(type STATIC OBJECT SHARED)
    add_library(${type}_first ${type})
    add_library(${type}_second ${type})
    anycl_add_kernels(${type}_first same.cl)
    anycl_add_kernels(${type}_second same.cl ../scale.cl)
    target_link_libraries(${type}_first PUBLIC AnyCL::shared)
    target_link_libraries(${type}_second PUBLIC AnyCL::shared)
    add_executable(${type} ../scale.c)
    target_link_libraries(${type} PRIVATE -Wl,--no-as-needed ${type}_first ${type}_second)
endforeach()
add_executable(generated ../scale.c)
target_link_libraries(generated PRIVATE AnyCL::static)
anycl_add_kernels(generated same.cl)
anycl_add_kernels(generated same.cl made/scale.cl OPTIONS -I..)
END
cmake --build build -j "$(nproc)"
for program in STATIC OBJECT SHARED generated; do expect_output 70 build/kernels/$program; done

# refused MESSAGE CMAKE-CODE
refused() {
    echo "$2" >"my project/kernels/CMakeLists.txt"
    ! cmake build >messages 2>&1 && grep "$1" messages
}
refused 'interface library' $'add_library(kernels INTERFACE)\nanycl_add_kernels(kernels same.cl)'
refused 'no kernel files' 'anycl_add_kernels(scale OPTIONS -DN=1 same.cl)'
refused 'with NAME' 'anycl_add_kernels(scale same.cl OPTIONS --symbol mine)'
refused 'already has' $'anycl_add_kernels(scale same.cl NAME one)\nanycl_add_kernels(scale ../scale.cl NAME one)'

# pkg-config escapes the space for a shell to read.
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
"$prefix/bin/anycl" build "my project/scale.cl" -t host -o kernels.c
for module in anycl anycl-vec anycl-shared; do
    eval "\"\$CC\" my\\ project/scale.c kernels.c -o $module $(pkg-config --cflags --libs $module)"
done
expect_output 70 ./anycl
expect_output 70 ./anycl-vec
LD_LIBRARY_PATH=$prefix/lib expect_output 70 ./anycl-shared
