"""Runs kernels that `anycl build` has compiled, through PyOpenCL. docs/python.md has an example."""

from __future__ import annotations

import ctypes
import functools
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyopencl

__all__ = ["Error", "choose_device", "create_program", "register_bundle"]

_INVALID_VALUE = -30
_INVALID_BINARY = -42
_INVALID_OPERATION = -59

# The runtime does not copy a bundle, so each is kept.
_bundles: dict[bytes, bytes] = {}


class Error(RuntimeError):
    """A call into the runtime failed. `code` is OpenCL's error code."""

    def __init__(self, message: str, code: int = _INVALID_VALUE) -> None:
        super().__init__(message)
        self.code = code


class _DeviceFilter(ctypes.Structure):
    _fields_ = (("type", ctypes.c_uint64), ("name", ctypes.c_char_p), ("extensions", ctypes.c_char_p))


def _open_library() -> ctypes.CDLL:
    """A bundle serves only the contexts of the runtime that it is registered with. On Linux, PyOpenCL's is the one
    that `anycl run` has loaded, or else this same file as a driver."""
    if sys.platform == "linux" and hasattr(ctypes.CDLL(None), "anycl_create_program"):
        return ctypes.CDLL(None)
    names = {"win32": "bin/anycl.dll", "darwin": "lib/libanycl.0.dylib"}
    return ctypes.CDLL(str(Path(__file__).resolve().parent / names.get(sys.platform, "lib/libanycl.so.0")))


@functools.cache
def _runtime() -> ctypes.CDLL:
    library = _open_library()
    pointer, text, size = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t
    library.anycl_register_bundle.argtypes = (text, size)
    library.anycl_choose_device.argtypes = (ctypes.c_int, pointer, pointer, pointer, pointer, text, size)
    library.anycl_create_program.argtypes = (pointer, text, pointer)
    library.anycl_create_program.restype = pointer
    return library


@functools.cache
def _check_pyopencl() -> None:
    """Apple's library does not dispatch through a handle, and so would misread AnyCL's."""
    import pyopencl._cl

    if sys.platform == "darwin" and b"/OpenCL.framework/" in Path(pyopencl._cl.__file__).read_bytes():
        raise Error("this PyOpenCL is linked with Apple's OpenCL; AnyCL needs one with a loader", _INVALID_OPERATION)


def register_bundle(bundle: str | os.PathLike[str] | bytes) -> None:
    """Makes the programs of a .clb file, or of its bytes, available. Call it before choosing a device."""
    if isinstance(bundle, (str, os.PathLike)):
        name, data = os.fspath(bundle), Path(bundle).read_bytes()
    else:
        name, data = "the data", bytes(memoryview(bundle))
    data = _bundles.setdefault(data, data)
    status = _runtime().anycl_register_bundle(data, len(data))
    if status in (_INVALID_VALUE, _INVALID_BINARY):
        raise Error(f"{name} is not a bundle, is damaged, or needs a newer AnyCL", status)
    if status != 0:
        raise Error(f"{name} cannot be registered: OpenCL error {status}", status)


def choose_device(argv: Sequence[str] = (), *, type: int = 0, name: str = "", extensions: str = "") -> pyopencl.Device:
    """Returns the device that was assigned to this process, or else the best one for the registered bundles.

    Pass sys.argv to honour --device and --nthreads. The device has one of the types, such as
    pyopencl.device_type.GPU, part of its or its platform's name is `name`, and it has all of `extensions`."""
    import pyopencl

    _check_pyopencl()
    words = (ctypes.c_char_p * (len(argv) + 1))(*map(os.fsencode, argv))
    needs = _DeviceFilter(type, name.encode() or None, extensions.encode() or None)
    device = ctypes.c_void_p()
    message = ctypes.create_string_buffer(4096)
    status = _runtime().anycl_choose_device(
        len(argv), words, ctypes.byref(needs), None, ctypes.byref(device), message, len(message)
    )
    if status != 0 or device.value is None:
        raise Error(message.value.decode(errors="replace"), status)
    return pyopencl.Device.from_int_ptr(device.value)


def create_program(context: pyopencl.Context, name: str) -> pyopencl.Program:
    """Returns the program of that name in the registered bundles. The options of its build() choose the variant."""
    import pyopencl

    _check_pyopencl()
    status = ctypes.c_int32()
    program = _runtime().anycl_create_program(context.int_ptr, name.encode(), ctypes.byref(status))
    if status.value in (_INVALID_VALUE, _INVALID_BINARY):
        raise Error(f"no registered bundle has the program '{name}'", status.value)
    if status.value != 0:
        raise Error(f"the program '{name}' cannot be created: OpenCL error {status.value}", status.value)
    return pyopencl.Program.from_int_ptr(program, retain=False)
