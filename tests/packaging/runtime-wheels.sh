#!/usr/bin/env bash
# A package with a bundle and no kernel source runs with the small wheels: on Linux, and in Windows's Python under Wine.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"
tests=$(dirname "$0")/test_module.py

cp -r "$ANYCL_SOURCE_DIR/examples/shipping/python" package
"$ANYCL" build package/smooth.cl -o package/smooth/kernels.clb
echo 'kernel void fill(global int *out) { *out = N; }' >fill.cl
"$ANYCL" build fill.cl -t x86-64 --variant=-DN=1 --variant=-DN=2 -o fill.clb
python3 -m venv venv
venv/bin/pip wheel --quiet --no-deps ./package
if unzip -p smooth-*.whl | grep -aF -e "input[" -e "last = "; then exit 1; fi

venv/bin/pip install --quiet "$packages"/runtime-only/*.whl smooth-*.whl "$pyopencl" pytest
test ! -e venv/bin/anycl
ANYCL_COMPILER=none venv/bin/python -B -m pytest -q -p no:cacheprovider "$tests"
venv/bin/python -c 'import pyopencl; print(pyopencl.get_platforms())' | grep AnyCL

start_wine
venv/bin/pip install --quiet --target windows --platform win_amd64 --python-version 3.11 --only-binary :all: \
    "$packages"/anycl-*-win_amd64.whl smooth-*.whl "$pyopencl" 'numpy<2' pytest colorama
cp "$tests" .
PYTHONPATH=windows wine "$conda/win-64/python/python.exe" -m pytest -q test_module.py </dev/null 2>&1 | tee results
grep -qE '^[0-9]+ passed in' results

# There is no Python for AArch64 here, so a C program stands in.
unzip -q "$packages"/anycl-*_aarch64.whl -d aarch64
"$ANYCL" build "my project/scale.cl" -t aarch64 -o kernels.c
aarch64-linux-gnu-gcc -I aarch64/anycl/include "my project/scale.c" kernels.c aarch64/anycl/lib/libanycl.so.0 -o scale
expect_output 42 qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=aarch64/anycl/lib scale

for processor in arm64 x86_64; do
    unzip -p "$packages"/anycl-*-macosx_*_$processor.whl anycl/lib/libanycl.0.dylib >library
    file library | grep "Mach-O 64-bit $processor dynamically linked shared library"
done
