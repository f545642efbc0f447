"""The parallel algorithms that PyOpenCL generates."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, bitonic_sort, clrandom, elementwise, scan

from .items import Item, Measurement, Session, Stopwatch

MILLION = 1 << 20

# Takes random integers on the device, and returns a function that gives a device array.
Algorithm = Callable[[Any], Callable[[], Any]]


@cache
def context() -> Any:
    """Kept, because Intel's runtime refuses a context that only a queue still holds."""
    return cl.Context(cl.get_platforms()[0].get_devices()[:1])


@cache
def queue() -> Any:
    return cl.CommandQueue(context())


def item(prepare: Algorithm, count: int, tolerance: float = 0) -> Item:
    def measure(session: Session) -> Measurement:
        values = array.to_device(queue(), np.random.default_rng(1).integers(MILLION, size=count, dtype=np.int32))
        stopwatch = Stopwatch(session)
        enqueue = prepare(values)

        def run() -> Any:
            result = enqueue()
            queue().finish()
            return result

        return stopwatch.measure(run, lambda result: np.asarray(result.get()), tolerance)

    return measure


def damped_wave(values: Any) -> Callable[[], Any]:
    x = values.astype(np.float32) / np.float32(MILLION)
    y = array.empty_like(x)
    kernel = elementwise.ElementwiseKernel(
        values.context, "const float *x, float *y", "y[i] = exp(-x[i]) * sin(20 * x[i]) + sqrt(x[i])"
    )
    return lambda: (kernel(x, y), y)[1]


def dot(values: Any) -> Callable[[], Any]:
    x = values.astype(np.float32)
    y = x + np.float32(1)
    return lambda: array.dot(x, y)


def prefix_sum(values: Any) -> Callable[[], Any]:
    kernel, sums = scan.InclusiveScanKernel(values.context, np.int32, "a + b", "0"), array.empty_like(values)
    small = values & 255
    return lambda: kernel(small, sums)


def copy_if(values: Any) -> Callable[[], Any]:
    def run() -> Any:
        kept, count, _ = algorithm.copy_if(values, "ary[i] % 3 == 0")
        return kept[: int(count.get())]

    return run


def radix_sort(values: Any) -> Callable[[], Any]:
    sort = algorithm.RadixSort(values.context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
    return lambda: sort(values, key_bits=20)[0][0]


def bitonic(values: Any) -> Callable[[], Any]:
    sort = bitonic_sort.BitonicSort(values.context)
    return lambda: sort(values.copy())[0]


def lists(values: Any) -> Callable[[], Any]:
    source = """
        void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)
        {
            for (int j = 0; j < values[i] % 8; j++) { APPEND_entries(values[i] + j); }
        }"""
    build = algorithm.ListOfListsBuilder(values.context, [("entries", np.int32)], source, arg_decls="int *values")
    return lambda: build(queue(), len(values), values)[0]["entries"].lists


def normal_numbers(values: Any) -> Callable[[], Any]:
    numbers = array.empty(queue(), values.shape, np.float32)
    generator = clrandom.PhiloxGenerator(values.context, seed=1)
    counter = list(generator.counter)

    def run() -> Any:
        generator.counter = list(counter)
        generator.fill_normal(numbers)
        return numbers

    return run


ITEMS = {
    "bitonic-sort": item(bitonic, MILLION // 4),
    "copy-if": item(copy_if, 4 * MILLION),
    "dot": item(dot, 4 * MILLION, 1e-3),
    "elementwise": item(damped_wave, 4 * MILLION, 1e-5),
    "list-of-lists": item(lists, MILLION),
    "normal-numbers": item(normal_numbers, 4 * MILLION, 1e-3),
    "prefix-sum": item(prefix_sum, 4 * MILLION),
    "radix-sort": item(radix_sort, MILLION),
}
