#!/usr/bin/env bash
# In a root with glibc 2.28, Python and no LLVM, the wheel installs in a virtual environment, builds a bundle, and runs
# PyOpenCL's own tests of arrays with no variable set.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"

make_old_root
cp -a "$conda/python" root/python
cp -L root/python/lib/{libstdc++.so.6,libgcc_s.so.1,libz.so.1} root/lib64 # manylinux lets PyOpenCL assume these
"$conda/python/bin/python" -m pip download --quiet --dest root/wheels --only-binary :all: --platform manylinux_2_28_x86_64 \
    --platform manylinux2014_x86_64 "$pyopencl" mako pytest
"$conda/python/bin/python" -m pip download --quiet --no-deps --no-binary pyopencl "$pyopencl"
tar -xf pyopencl-*.tar.gz -C root --strip-components=1 --wildcards '*/test/test_array.py'
cp "$packages"/anycl-*-manylinux_2_28_x86_64.whl root/wheels
cp "my project"/* root

in_root /python/bin/python -m venv "/my venv"
python="/my venv/bin/python"
in_root "$python" -m pip install --quiet --no-index --find-links /wheels 'anycl[pyopencl]' mako pytest
in_root "$python" -m anycl build /scale.cl -o /scale.clb
in_root "$python" -m anycl inspect /scale.clb | grep aarch64

in_root "$python" - <<'EOF'
import anycl, pyopencl, pyopencl.array
context = pyopencl.create_some_context(interactive=False)
assert context.devices[0].platform.name == "AnyCL" and "SPIR-V" in context.devices[0].il_version
assert context.devices[0] == anycl.choose_device()
anycl.register_bundle("/scale.clb")
queue = pyopencl.CommandQueue(context)
values = pyopencl.array.arange(queue, 3, dtype="int32")
anycl.create_program(context, "scale").build().scale(queue, values.shape, None, values.data)
assert values.get().tolist() == [0, 3, 6]
EOF
in_root "$python" -m pytest -q /test/test_array.py | tee results
grep -qE '^[0-9]+ passed' results

# Out here there are a shell, a C compiler and a loader. The README makes the environment.
cp root/wheels/anycl-*.whl .
sed -n '/<!-- with the wheel -->/,/^```$/p' "$ANYCL_SOURCE_DIR/README.md" | sed '1,2d; $d' >first-screen.sh
bash -e first-screen.sh | grep -Fx '[ 1  4  9 16]'
venv/bin/anycl run -- clinfo --list | grep AnyCL
venv/bin/anycl run -- python3 - <<'EOF'
from ctypes import CDLL, c_void_p, cast
names = ("libOpenCL.so", "libOpenCL.so.1", None)
assert len({cast(CDLL(name).anycl_create_program, c_void_p).value for name in names}) == 1
EOF
build_project -DCMAKE_PREFIX_PATH="$(venv/bin/anycl --prefix)"
expect_output 42 build/scale
venv/bin/pip uninstall --quiet --yes anycl
test -z "$(find venv -name '*anycl*')"
