"""Run by python.sh and runtime-wheels.sh, in a folder that holds fill.clb."""

import gc
from pathlib import Path

import anycl
import numpy as np
import pyopencl as cl
import pytest
from smooth import smooth


def run_fill(context, options):
    value = np.zeros(1, np.int32)
    queue = cl.CommandQueue(context)
    buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, value.nbytes)
    anycl.create_program(context, "fill").build(options).fill(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, value, buffer)
    return value[0]


def test_the_example():
    assert smooth([0, 4, 0, 8]).tolist() == [1, 2, 3, 6]


@pytest.mark.parametrize("form", [str, Path, lambda name: bytearray(Path(name).read_bytes())])
def test_options_choose_the_variant(form):
    anycl.register_bundle(form("fill.clb"))
    gc.collect()
    context = cl.Context([anycl.choose_device(["program", "--device", "cpu"])])
    assert [run_fill(context, "-DN=1"), run_fill(context, ["-D", "N=2"])] == [1, 2]
    with pytest.raises(cl.RuntimeError, match="N=3"):
        run_fill(context, "-DN=3")


@pytest.mark.parametrize("data", [b"", b"kernel void f(void) {}", Path("fill.clb").read_bytes()[:-1]], ids=len)
def test_a_bad_bundle_is_refused(data):
    with pytest.raises(anycl.Error, match="not a bundle"):
        anycl.register_bundle(data)


def test_a_missing_program_is_named():
    with pytest.raises(anycl.Error, match="'absent'"):
        anycl.create_program(cl.Context([anycl.choose_device()]), "absent")


@pytest.mark.parametrize("needs", [{"type": cl.device_type.GPU}, {"name": "absent"}, {"extensions": "cl_absent"}])
def test_a_missing_device_lists_the_others(needs):
    with pytest.raises(anycl.Error, match="AnyCL") as caught:
        anycl.choose_device(**needs)
    assert caught.value.code == cl.status_code.DEVICE_NOT_FOUND
