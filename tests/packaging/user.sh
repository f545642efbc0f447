# What the scripts here share: they act as a user with a copy of project/, outside the checkout.
# shellcheck shell=bash disable=SC2034 # the scripts use these variables
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/project" "$scratch/my project"
cd "$scratch"
PATH=${PATH#"$ANYCL_BUILD_DIR/bin:"}

# expect_output TEXT COMMAND...
expect_output() {
    local output
    output=$(ANYCL_COMPILER=none "${@:2}" | tr -d '\r')
    [ "$output" = "$1" ] && return
    echo "${*:2} printed '$output', not '$1'" >&2
    exit 1
}

# Builds the project with these options for CMake.
build_project() {
    rm -rf build
    cmake -S "my project" -B build --log-level=WARNING "$@"
    cmake --build build -j "$(nproc)"
}

install_anycl() {
    cmake --install "$ANYCL_BUILD_DIR" --prefix "$1" >/dev/null
}

# What `./dev release` has made, and the folders that it has installed from conda-forge.
packages=${ANYCL_SOURCE_DIR:-}/out
conda=$ANYCL_BUILD_DIR/conda
pyopencl=pyopencl==2026.1.5

# unpack_tarball PREFIX
unpack_tarball() {
    mkdir -p "$1"
    tar -xf "$packages"/anycl-[0-9]*-linux-x86_64.tar.gz --strip-components=1 -C "$1"
}

# Makes the folder `root`, with glibc 2.28 and nothing else.
make_old_root() {
    mkdir -p root/{proc,tmp,dev,lib64,usr}
    cp -a "$conda"/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot/lib64/{ld*,lib*.so*} root/lib64
    ln -s ../lib64 root/usr/lib64
    touch root/dev/null
}

# Runs a program there, with an empty environment. The dynamic linker finds a program's folder through /proc.
in_root() {
    env --ignore-environment HOME=/tmp \
        unshare --map-root-user --mount --pid --fork --mount-proc=/proc --root=root "$@"
}

# Gives Wine a folder of its own, which goes with the test.
start_wine() {
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d' LC_ALL=C.UTF-8
    unset DISPLAY
    mkdir "$WINEPREFIX"
    trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT
    wineserver --persistent=600
    wine wineboot >/dev/null 2>&1
}
