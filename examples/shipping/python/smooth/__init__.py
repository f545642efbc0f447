"""Smooths a signal on the best device that the machine has."""

import functools
from importlib.resources import files

import anycl
import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, NDArray


@functools.cache
def _prepare() -> tuple[cl.CommandQueue, cl.Kernel]:
    anycl.register_bundle(files(__name__).joinpath("kernels.clb").read_bytes())
    context = cl.Context([anycl.choose_device()])
    return cl.CommandQueue(context), cl.Kernel(anycl.create_program(context, "smooth").build(), "smooth")


def smooth(signal: ArrayLike) -> NDArray[np.float32]:
    queue, kernel = _prepare()
    values = np.array(signal, dtype=np.float32).ravel()
    source = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    result = cl.Buffer(queue.context, cl.mem_flags.WRITE_ONLY, values.nbytes)
    kernel(queue, values.shape, None, result, source)
    cl.enqueue_copy(queue, values, result)
    return values
