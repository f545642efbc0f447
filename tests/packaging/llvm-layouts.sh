#!/usr/bin/env bash
# The build finds LLVM under plain names in separate folders, passes over another version, and lists all that it lacks.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"
llvm_config=$1 lld=$2

configure() {
    rm -rf build
    cmake -S "$ANYCL_SOURCE_DIR" -B build "$@" >messages 2>&1
}

mkdir -p {older,llvm,tools}/bin empty
printf '#!/bin/sh\necho 14.0.6\n' >older/bin/llvm-config
cat >llvm/bin/llvm-config <<EOF
#!/bin/sh
case \$1 in
--bindir) echo "$scratch/llvm/bin" ;;
--link-static) exit 1 ;;
*) exec "$llvm_config" "\$@" ;;
esac
EOF
chmod +x {older,llvm}/bin/llvm-config
ln -s "$CLANG" tools/bin/clang
ln -s "$lld" tools/bin/ld.lld

configure -DCMAKE_PREFIX_PATH="$scratch/older;$scratch/llvm;$scratch/tools"
grep -F "LLVM: $scratch/llvm/bin/llvm-config, shared" messages
grep -F "ANYCL_CLANG:FILEPATH=$scratch/tools/bin/clang" build/CMakeCache.txt
grep -F "ANYCL_LLD:FILEPATH=$scratch/tools/bin/ld.lld" build/CMakeCache.txt

if configure -DANYCL_LLVM_CONFIG="$scratch/older/bin/llvm-config" -DANYCL_LLD="$scratch/nothing" \
    -DCMAKE_FIND_ROOT_PATH="$scratch/empty" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY; then
    exit 1
fi
cat messages
for missing in 'llvm-config is 14.0.6' 'nothing, which does not run' libclc-22 libcjson-dev spirv-headers; do
    grep -qF "$missing" messages
done
