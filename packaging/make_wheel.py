"""Writes an installed tree and the Python module as a wheel, in which the tree is the folder of the package `anycl`."""

import argparse
import base64
import csv
import hashlib
import io
import re
import stat
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

MODULE = Path(__file__).resolve().parent.parent / "python/anycl"
LARGEST_WHEEL = 100_000_000

# PyOpenCL's own wheel for Linux has a loader in this folder, which reads the .icd files beside it. glibc takes $ORIGIN
# to be that loader's folder.
ICD_FILE = "pyopencl/.libs/anycl.icd"
ICD_TEXT = "$ORIGIN/../../anycl/lib/libanycl.so.{major}\n"

METADATA = """\
Metadata-Version: 2.1
Name: anycl
Version: {version}
Summary: OpenCL kernels compiled ahead of time for every CPU and GPU, and a fast CPU device
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.9
Provides-Extra: pyopencl
Requires-Dist: pyopencl; extra == "pyopencl"

{description}
"""
WITH_COMMAND = """\
The anycl command, the runtime and the CPU device. The manual is in the package's folder share/doc/anycl.
It carries LLVM and other libraries, whose licences are in lib/anycl/llvm/licences."""
WITHOUT_COMMAND = "AnyCL's runtime alone. It runs bundles that the anycl command has built on Linux."

Member = tuple[str, bytes, bool]


def forwarding_library(target: Path) -> bytes:
    """An empty library that needs `target`, so that opening it gives that library's functions."""
    with tempfile.NamedTemporaryFile() as output:
        options = ["-shared", "-nostdlib", "-s", "-Wl,--no-as-needed,-rpath,$ORIGIN"]
        subprocess.run(["cc", *options, target, "-o", output.name], check=True)
        return Path(output.name).read_bytes()


def tree_members(tree: Path) -> Iterator[Member]:
    """A wheel has no links, so each becomes a copy. Programs open libOpenCL.so themselves, where a copy would be a
    second runtime."""
    for path in sorted(filter(Path.is_file, tree.rglob("*"))):
        name = path.relative_to(tree).as_posix()
        is_forwarded = name == "lib/anycl/libOpenCL.so" and (tree / "bin/anycl").exists()
        content = forwarding_library(path.resolve()) if is_forwarded else path.read_bytes()
        yield f"anycl/{name}", content, bool(path.stat().st_mode & stat.S_IXUSR)


def text_files(tree: Path, version: str, platform: str) -> Iterator[tuple[str, str]]:
    folder = f"anycl-{version}.dist-info"
    has_command = (tree / "bin/anycl").exists()
    for path in (*sorted(MODULE.glob("*.py")), MODULE / "py.typed"):
        yield f"anycl/{path.name}", path.read_text()
    if "linux" in platform:
        yield ICD_FILE, ICD_TEXT.format(major=version.partition(".")[0])
    for path in sorted(tree.glob("share/anycl/NOTICES*")):
        yield f"{folder}/{path.name}", path.read_text()

    # scikit-build-core adds the folder of each cmake.prefix to CMake's search.
    scripts = "[console_scripts]\nanycl = anycl.__main__:main\n\n" if has_command else ""
    yield f"{folder}/entry_points.txt", f"{scripts}[cmake.prefix]\nanycl = anycl\n"
    description = WITH_COMMAND if has_command else WITHOUT_COMMAND
    yield f"{folder}/METADATA", METADATA.format(version=version, description=description)
    yield f"{folder}/WHEEL", f"Wheel-Version: 1.0\nGenerator: anycl\nRoot-Is-Purelib: false\nTag: py3-none-{platform}\n"


def add(wheel: zipfile.ZipFile, name: str, content: bytes, is_program: bool) -> tuple[str, str, int]:
    """Returns the member's row in RECORD."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | (0o755 if is_program else 0o644)) << 16
    wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return name, f"sha256={digest}", len(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("platform", help="the wheel's tag, such as win_amd64")
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    header = (given.tree / "include/anycl/anycl.h").read_text()
    version = ".".join(re.findall(r"#define ANYCL_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header))

    path = given.folder / f"anycl-{version}-py3-none-{given.platform}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        rows = [add(wheel, *member) for member in tree_members(given.tree)]
        rows += [
            add(wheel, name, text.encode(), False) for name, text in text_files(given.tree, version, given.platform)
        ]
        name = f"anycl-{version}.dist-info/RECORD"
        record = io.StringIO()
        csv.writer(record, lineterminator="\n").writerows([*rows, (name, "", "")])
        add(wheel, name, record.getvalue().encode(), False)
    if path.stat().st_size >= LARGEST_WHEEL:
        raise SystemExit(f"{path} has {path.stat().st_size} bytes, which is more than PyPI takes")


if __name__ == "__main__":
    main()
