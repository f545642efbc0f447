# Makes the packages, for ./dev, which sources this file. docs/releasing.md describes them.
# shellcheck shell=bash disable=SC2154 # ./dev sets build and jobs

other_systems=(linux-aarch64 linux-musl-x86_64 windows-x86_64 macos-aarch64 macos-x86_64)

declare -A wheel_platforms=(
    ['linux-x86_64']=manylinux_2_28_x86_64 ['linux-aarch64']=manylinux_2_28_aarch64 ['windows-x86_64']=win_amd64
    ['macos-aarch64']=macosx_11_0_arm64 ['macos-x86_64']=macosx_11_0_x86_64
)

# Prints CMake's options for a system, one to a line.
toolchain_options() {
    local name
    case $1 in
    linux-aarch64) name=aarch64 ;;
    linux-musl-x86_64) name=musl ;;
    windows-x86_64) name=mingw64 ;;
    windows-msvc) name=msvc ;;
    macos-*)
        name=macos
        printf '%s\n' "-DCMAKE_SYSTEM_PROCESSOR=${1#macos-}" "-DANYCL_ZIG=$(realpath "$build/conda/zig/bin/zig")" \
            -DCMAKE_C_FLAGS=-g0
        ;;
    esac
    echo "-DCMAKE_TOOLCHAIN_FILE=$PWD/cmake/toolchains/$name.cmake"
}

# build_for_release NAME OPTION...
build_for_release() {
    local folder=$build/release/$1
    echo "dev: building for $1"
    configure "$folder" -DANYCL_BUILD_TESTS=OFF "${@:2}"
    cmake --build "$folder" -j "$jobs" --target anycl_installed
}

# build_runtime SYSTEM PREFIX
build_runtime() {
    local options
    mapfile -t options < <(toolchain_options "$1")
    build_for_release "$1" "${options[@]}"
    cmake --install "$build/release/$1" --prefix "$2" >/dev/null
}

# The compiler's own support code is linked into the shared libraries, so its licence goes with them.
build_other_runtime() {
    build_runtime "$1" "$2"
    case $1 in
    windows-x86_64)
        build_runtime windows-msvc "$2"
        cp /usr/share/doc/mingw-w64-common/copyright "$2/share/anycl/NOTICES-mingw-w64"
        ;;
    macos-*)
        cp "$(jq -r .extracted_package_dir "$build"/conda/zig/conda-meta/zig_impl_*.json)"/info/licenses/*/LICENSE \
            "$2/share/anycl/NOTICES-zig"
        ;;
    esac
}

# conda-forge's LLVM needs only glibc 2.17, and all else is compiled against 2.28. The command shares the LLVM that
# clang and lld need in any case, because a second copy would not fit in a wheel.
build_portable_command() {
    local llvm headers root
    llvm=$(realpath "$build/conda/llvmdev")
    headers=$(realpath -m "$build/release/headers")
    root=$(realpath "$build/conda/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot")
    mkdir -p "$headers"
    ln -sf -t "$headers" /usr/include/cjson
    build_for_release linux-x86_64 "-DANYCL_LLVM_CONFIG=$llvm/bin/llvm-config" "-DCMAKE_EXE_LINKER_FLAGS=-L$llvm/lib" \
        -DANYCL_LLVM_LINKAGE=shared "-DANYCL_CJSON_FOLDER=$headers" -DANYCL_SPIRV_HEADERS=/usr/include \
        -DANYCL_CJSON_LIBRARY=/usr/lib/x86_64-linux-gnu/libcjson.so \
        "-DCMAKE_C_FLAGS=--sysroot=$root -B$root/usr/lib64 -L$root/lib64 -L$root/usr/lib64"
}

# install_components PREFIX COMPONENT...
install_components() {
    local component
    for component in "${@:2}"; do
        cmake --install "$build/release/linux-x86_64" --prefix "$1" --strip --component "$component" >/dev/null
    done
}

# Writes a folder to out/ under its own name.
make_archive() {
    local name=${1##*/} out=$PWD/out
    if [[ $name == *windows* ]]; then
        (cd "${1%/*}" && zip --quiet --recurse-paths "$out/$name.zip" "$name")
    else
        tar --create --gzip --sort=name --owner=0 --group=0 --file "$out/$name.tar.gz" --directory "${1%/*}" "$name"
    fi
}

# make_wheel TREE SYSTEM FOLDER
make_wheel() {
    python3 packaging/make_wheel.py "$1" "${wheel_platforms[$2]}" "$3"
}

make_packages() {
    local trees version tree runtime system
    if ! is_debian_12 || [ "$(uname -m)" != x86_64 ] || ! command -v micromamba >/dev/null; then
        echo "dev: the packages are made on Debian 12 for x86-64, with micromamba on PATH" >&2
        return 1
    fi
    install_conda_forge_llvm
    install_from_conda_forge llvm-spirv-15 llvmdev=15
    install_from_conda_forge sysroot_linux-64=2.28
    install_from_conda_forge zig
    build_targets anycl_installed
    build_portable_command

    trees=$(realpath -m "$build/release/trees")
    version=$("$build/bin/anycl" --version | cut -d ' ' -f 2)
    tree=$trees/anycl-$version-linux-x86_64
    rm -rf "$trees" out/anycl[-_]* out/runtime-only
    mkdir -p out/runtime-only "$tree/lib/anycl/systems"

    install_components "$trees/anycl-runtime-$version-linux-x86_64" anycl khronos
    for system in linux-x86_64 "${other_systems[@]}"; do
        runtime=$trees/anycl-runtime-$version-$system
        if [ "$system" = linux-x86_64 ]; then
            make_wheel "$runtime" "$system" out/runtime-only
        else
            build_other_runtime "$system" "$runtime"
            cp -a "$runtime" "$tree/lib/anycl/systems/$system"
            [ -z "${wheel_platforms[$system]:-}" ] || make_wheel "$runtime" "$system" out
        fi
        make_archive "$runtime"
    done

    install_components "$tree" anycl khronos command
    python3 packaging/carry_llvm.py "$tree" "$build"/conda/{llvmdev,llvm-spirv-15} \
        "$build/conda/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot"
    make_archive "$tree"
    make_wheel "$tree" linux-x86_64 out

    cpack --config "$build/CPackConfig.cmake" -B "$trees/debian" >/dev/null
    mv "$trees"/debian/*.deb out
    cp packaging/Containerfile out
    du --apparent-size --si --all out
}
