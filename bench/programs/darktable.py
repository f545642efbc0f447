"""The export of a raw photograph by darktable, twice. Each item is a module, timed by darktable itself.

Every item's result is the exported picture.
"""

import re
import struct
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from .items import Array, Item, Measurement, ProcessTimer, Session, picture

WIDTH, HEIGHT = 1200, 800

# The modules that are added to the default ones, each with the version of its parameters and their values.
EDITS = {
    "bilat": (3, struct.pack("<i4f", 1, 0.5, 0.5, 0.25, 0.5)),
    "colorbalancergb": (
        5,
        struct.pack("<32fi", *[0] * 12, 1, 0, 1, 0, 0, 0.1, 0, 0.2, *[0] * 8, 0.1845, 0.2, 0.1845, 0.1, 1),
    ),
    "diffuse": (2, struct.pack("<ifi11fi", 1, 0, 8, 1, 0, 1, 1, 1, 1, 0, -0.25, -0.25, -0.25, -0.25, 0)),
    "shadhi": (5, struct.pack("<i8fIfi", 0, 100, 50, 0, -50, 0, 50, 100, 50, 127, 1e-6, 1)),
    "sharpen": (1, struct.pack("<3f", 2, 0.5, 0.5)),
}

# Each item's module, as the log names it.
MODULES = {
    "colour-balance": "color balance rgb",
    "colour-calibration": "color calibration",
    "demosaic": "demosaic",
    "diffuse": "diffuse or sharpen",
    "filmic": "filmic rgb",
    "local-contrast": "local contrast",
    "shadows-highlights": "shadows and highlights",
    "sharpen": "sharpen",
}

SETTINGS = [
    "plugins/darkroom/workflow=scene-referred",
    "plugins/darkroom/chromatic-adaptation=modern",
    "opencl=true",
    "opencl_disable_drivers_blacklist=true",
    # These two keep darktable from timing the device against its own CPU code, and then turning OpenCL off.
    "opencl_checksum=OFF",
    "dt_cpubenchmark=1",
]


@dataclass
class Export:
    runs: list[tuple[str, float]]  # each one's log, and the factor for its times
    pixels: Array
    seconds: float  # of the first


def raw_file() -> bytes:
    """A DNG file: a TIFF header, a Bayer mosaic of 16-bit values, one directory, and its longer values."""
    colours = picture(HEIGHT, WIDTH) ** 2.2 * 16000
    y, x = np.indices((HEIGHT, WIDTH))
    mosaic: bytes = colours[y, x, y % 2 + x % 2].astype("<u2").tobytes()
    byte, text, short, long, ratio, signed_ratio = (1, "B"), (2, "B"), (3, "H"), (4, "I"), (5, "I"), (10, "i")
    xyz_to_camera = [3241, -1537, -499, -969, 1876, 42, 56, -204, 1057]
    tags: list[tuple[int, tuple[int, str], list[int]]] = [
        (254, long, [0]),  # the main picture
        (256, long, [WIDTH]),
        (257, long, [HEIGHT]),
        (258, short, [16]),  # bits
        (259, short, [1]),  # not compressed
        (262, short, [32803]),  # a colour filter array
        (271, text, list(b"Generated\0")),
        (272, text, list(b"Camera\0")),
        (273, long, [8]),  # where the pixels start
        (277, short, [1]),  # samples in a pixel
        (278, long, [HEIGHT]),  # rows in the one strip
        (279, long, [len(mosaic)]),
        (33421, short, [2, 2]),  # the filter's size
        (33422, byte, [0, 1, 1, 2]),  # and its colours
        (50706, byte, [1, 4, 0, 0]),  # DNG's version
        (50708, text, list(b"Generated Camera\0")),
        (50717, long, [16383]),  # white
        (50721, signed_ratio, [part for value in xyz_to_camera for part in (value, 1000)]),
        (50728, ratio, [9, 10, 1, 1, 8, 10]),  # the neutral colour
        (50778, short, [21]),  # daylight
    ]
    directory_start = 8 + len(mosaic)
    directory, values = struct.pack("<H", len(tags)), b""
    for tag, (kind, letter), numbers in tags:
        data = struct.pack(f"<{len(numbers)}{letter}", *numbers)
        if len(data) > 4:
            offset = directory_start + 6 + 12 * len(tags) + len(values)
            values += data + bytes(len(data) % 2)
            data = struct.pack("<I", offset)
        directory += struct.pack("<HHI4s", tag, kind, len(numbers) // (2 if kind in (5, 10) else 1), data)
    return struct.pack("<2sHI", b"II", 42, directory_start) + mosaic + directory + bytes(4) + values


def sidecar() -> str:
    history = "".join(
        f'<rdf:li darktable:num="{number}" darktable:operation="{name}" darktable:enabled="1"'
        f' darktable:modversion="{version}" darktable:params="{values.hex()}"'
        ' darktable:multi_name="" darktable:multi_priority="0"/>'
        for number, (name, (version, values)) in enumerate(EDITS.items())
    )
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"'
        f' darktable:auto_presets_applied="0" darktable:history_end="{len(EDITS)}" darktable:iop_order_version="2">'
        f"<darktable:history><rdf:Seq>{history}</rdf:Seq></darktable:history></rdf:Description></rdf:RDF></x:xmpmeta>"
    )


def run_darktable(folder: Path, *files: str) -> str:
    (folder / "out.pfm").unlink(missing_ok=True)
    command = ["darktable-cli", *files, "out.pfm", "--core", "--configdir", "config", "--cachedir", "cache"]
    command += ["-d", "perf", *(word for setting in SETTINGS for word in ("--conf", setting))]
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise RuntimeError(f"darktable ended with status {process.returncode}:\n{process.stderr}")
    return process.stdout


def set_up(folder: Path) -> None:
    """darktable lists a new CPU device as disabled, and builds nothing for it until that line is changed."""
    (folder / "photo.dng").write_bytes(raw_file())
    (folder / "edits.xmp").write_text(sidecar())
    (folder / "blank.pfm").write_bytes(b"PF\n16 16\n-1.0\n" + bytes(16 * 16 * 12))
    run_darktable(folder, "blank.pfm")
    settings = folder / "config" / "darktablerc"
    disabled = re.compile(r"^(cldevice_v4_\w+=(?:\d+ ){7})1 \S+", re.MULTILINE)
    settings.write_text(disabled.sub(r"\g<1>0 0.1", settings.read_text()))


@cache
def export(session: Session) -> Export:
    folder = session.folder
    if not (folder / "config").exists():
        set_up(folder)
    timer = ProcessTimer(session)
    log = run_darktable(folder, "photo.dng", "edits.xmp")
    seconds, factor = timer.stop()
    # Some virtual machines take unused memory back, and a process that comes after a pause waits for it.
    timer = ProcessTimer(session)
    runs = [(log, factor), (run_darktable(folder, "photo.dng", "edits.xmp"), timer.stop()[1])]
    _, size, _, data = (folder / "out.pfm").read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return Export(runs, np.frombuffer(data[-12 * width * height :], "<f4"), seconds)


def module_time(module: str, log: str) -> float:
    """By the clock. The log's CPU times leave out the system's share, and can be 0."""
    times = re.search(rf"took (\S+) secs .* processed `{module}' on GPU", log)
    if not times:
        raise RuntimeError(f"darktable did not run {module} with OpenCL:\n{log}")
    return float(times[1])


def item(module: str) -> Item:
    def measure(session: Session) -> Measurement:
        done = export(session)
        seconds = min(module_time(module, log) * factor for log, factor in done.runs)
        return Measurement(seconds, done.pixels[::7], 5e-3, 1e-3, whole=done.seconds / len(MODULES))

    return measure


ITEMS = {name: item(module) for name, module in MODULES.items()}
