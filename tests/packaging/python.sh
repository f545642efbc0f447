#!/usr/bin/env bash
# The Python module and its example, laid out as in a wheel, with the PyOpenCL that `./dev test` unpacks.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

unpacked=$ANYCL_BUILD_DIR/unpacked/python3-pyopencl/usr/lib/python3/dist-packages
[ -d "$unpacked" ] || exit 77
cp -r "$ANYCL_SOURCE_DIR"/{python/anycl,examples/shipping/python/smooth} .
cmake --install "$ANYCL_BUILD_DIR" --prefix "$scratch/anycl" --component anycl >/dev/null
"$ANYCL" build "$ANYCL_SOURCE_DIR/examples/shipping/python/smooth.cl" -t host -o smooth/kernels.clb
echo 'kernel void fill(global int *out) { *out = N; }' >fill.cl
"$ANYCL" build fill.cl -t host --variant=-DN=1 --variant=-DN=2 -o fill.clb

export ANYCL_COMPILER=none PYTHONPATH=$scratch:$unpacked PYTHONDONTWRITEBYTECODE=1
/usr/bin/python3 -m pytest -q -p no:cacheprovider "$(dirname "$0")/test_module.py"

# There the module must share the runtime that PyOpenCL gets.
"$ANYCL" run -- /usr/bin/python3 - <<'EOF'
import anycl, pyopencl
assert pyopencl.get_platforms()[0].get_devices() == [anycl.choose_device()]
EOF
