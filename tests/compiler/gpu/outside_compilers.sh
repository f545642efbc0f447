# Gives the cases' SPIR-V to two real GPU compilers that need no GPU: Intel's, and Mesa's Rusticl on llvmpipe.
# shellcheck shell=bash source=tests/compiler/gpu/common.sh
source "$(dirname "$0")/common.sh"
need apt-get

# unpack SUITE PACKAGE sets `root` to a folder with the package and all that it needs. Installing would add a driver.
unpack() {
    root=$ANYCL_BUILD_DIR/unpacked/$1-$2
    [ ! -d "$root" ] || return 0
    local state=$PWD/apt-$1 mirror package
    # shellcheck disable=SC2016 # apt expands this
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    mkdir -p "$state"/{lists,archives}/partial "$root.partial"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$state/list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$state"
        -o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends "$2"
    for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$root.partial"; done
    mv "$root.partial" "$root"
}

"$ANYCL_SOURCE_DIR/tests/cases/build-bundles" anycl cases "-t spirv" "${cases[@]}"

unpack bookworm intel-opencl-icd
for bundle in cases/*.clb; do
    [ "$bundle" != cases/rotations.clb ] || continue # the driver lacks that extension
    anycl inspect "$bundle" --extract spirv -o image.spv
    # Skylake has doubles, and Tiger Lake has none.
    devices=(skl tgllp)
    anycl inspect "$bundle" --json | jq -e '.programs[0].images[0].needs | index("double") | not' >/dev/null || devices=(skl)
    for device in "${devices[@]}"; do
        LD_LIBRARY_PATH=$root/usr/lib/x86_64-linux-gnu "$root/usr/bin/ocloc" compile -file image.spv -spirv_input \
            -device "$device" >output 2>&1 || fail "Intel's compiler rejects $bundle for $device: $(tail output)"
    done
done

# Debian 12's Rusticl takes no SPIR-V. The library is copied in order to change the folder where it looks for libclc.
unpack trixie mesa-opencl-icd
libraries=$root/usr/lib/x86_64-linux-gnu
ln -s "$root/usr/lib/clc" clc
LC_ALL=C sed 's|/usr/lib/clc/|././././/clc/|g' "$libraries/libRusticlOpenCL.so.1" >rusticl.so
mkdir vendors
echo "$PWD/rusticl.so" >vendors/rusticl.icd
unset ANYCL_VENDORS
lacks_features='float-atomics|generic-pointers|halves|opencl-3|templates|signs-and-rounding|sub_groups/.*'
# The first aborts from source too. The others crash the driver, although they are valid.
crashes='constant-program-scope|subroutines|subroutines-in-groups-of-one'
mapfile -t chosen < <(printf '%s\n' "${cases[@]}" | grep -vE "/($lacks_features|$crashes)\.cl$")
OCL_ICD_VENDORS=$PWD/vendors RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64 MESA_SHADER_CACHE_DISABLE=true \
    ANYCL_COMPILER=none ANYCL_DEVICE=llvmpipe expect ', 0 failed, .* llvmpipe' \
    "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$ANYCL_BUILD_DIR/bin/run-cases" --bundles cases "${chosen[@]}"
tail -n 1 output
