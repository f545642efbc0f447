#!/usr/bin/env bash
# The tarball works from a path with a space, and compiles in a root that holds glibc 2.28 and nothing else.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

make_old_root
prefix="$scratch/root/opt/any cl"
unpack_tarball "$prefix"

while IFS= read -r -d '' file; do
    [ "$(head -c 4 "$file" | tr -d '\0')" != $'\177ELF' ] || readelf --version-info "$file"
done < <(find "$prefix" -type f -print0) >versions
grep -q GLIBC_2.17 versions
if grep -E 'Name: GLIBC_2\.(29|[3-9][0-9])' versions; then exit 1; fi

for file in "$prefix"/lib/anycl/llvm/{bin,lib}/*; do
    [ -d "$file" ] || grep -F "/${file##*/}: " "$prefix/lib/anycl/llvm/licences/README"
done
grep -rq 'LLVM Exceptions' "$prefix/lib/anycl/llvm/licences"

build_project -DCMAKE_PREFIX_PATH="$prefix"
expect_output 42 build/scale

# Every back end works there, and gives what it gives here.
cp -r "my project" root/project
in_root "/opt/any cl/bin/anycl" build /project/scale.cl -o /scale.clb
"$prefix/bin/anycl" build "my project/scale.cl" -o scale.clb
cmp scale.clb root/scale.clb

# The translator of SPIR-V is carried, and the device knows that.
in_root "/opt/any cl/bin/anycl" devices | grep AnyCL
"$CLANG" --target=spirv64v1.2 -O2 -fintegrated-objemitter -c "my project/scale.cl" -o root/scale.spv
in_root "/opt/any cl/bin/anycl" build /scale.spv -t host -o /kernels.c
"$CC" -I "$prefix/include" "my project/scale.c" root/kernels.c "$prefix/lib/libanycl.a" -o from-spirv
expect_output 42 ./from-spirv
clinfo=$(command -v clinfo)
PATH='' "$prefix/bin/anycl" run -- "$clinfo" --raw --prop CL_DEVICE_IL_VERSION | grep SPIR-V_1.4
