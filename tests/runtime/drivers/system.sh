#!/usr/bin/env bash
# On Windows and macOS all drivers are behind one library of the system's. The fake driver takes its place in Wine's
# folder, or on Linux for a client that is linked with system_path.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/scene.sh"

system_library=$scenes/OpenCL.so
[[ $fake_driver != *.dll ]] || system_library=$WINEPREFIX/drive_c/windows/system32/opencl.dll
export WINEDLLOVERRIDES="opencl=n" SYSTEM_LIBRARY=$system_library

install_system_library() {
    cp --remove-destination "$fake_driver" "$system_library"
    printf '%s\n' "$@" >"$system_library.plan"
    : >system.so.loads
    ln -sf "$PWD/system.so.loads" "$system_library.loads"
}

scene "a GPU is found and used"
install_system_library Good "$NVIDIA|Fast|"
expect "Fast;built-in" devices
ANYCL_DEVICE=fast expect "Fast;Fast" contexts

scene "Apple's platform and devices are numbers"
install_system_library Apple "cpu|Intel|Core|" "integrated|Intel|Iris|" "gpu|AMD|Radeon Pro|"
expect built-in devices
KERNELS=none expect "Radeon Pro;Iris;Core;built-in" devices
expect "$SUM_OF_SQUARES" run
KERNELS=none expect "Radeon Pro;Radeon Pro" first-contexts
ANYCL_DEVICE=core expect "Core;Core" contexts
NEEDS_GPU=1 expect "Radeon Pro" choose

scene "the functions of extensions are found although they are not exported"
install_system_library Good "$NVIDIA|Fast|"
expect Fast gl

scene "a crash is survived and remembered"
install_system_library crash
expect "$SUM_OF_SQUARES" run
expect AnyCL platforms
expect_loads system 1

scene "a hang is survived"
install_system_library hang
ANYCL_PROBE=1 expect "$SUM_OF_SQUARES" run

scene "a driver without a GPU is loaded only when it is used"
install_system_library Other "cpu|Maker|Slow|"
KERNELS=none expect "AnyCL;Other" platforms
expect_loads system 1
KERNELS=none expect "Slow;Slow" contexts
