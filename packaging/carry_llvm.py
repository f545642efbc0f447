"""Makes an installed tree independent of the machine: copies clang, lld, the translator of SPIR-V, the libraries that
they and the command load, and the licences of all those into lib/anycl/llvm.

conda-forge's two shared LLVMs would take 95 MB of a wheel. So each is linked again from its archives, with only what
these programs import."""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread)|ld-linux.*)\.so")
SYSTEM_LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
TARGET_START = re.compile(r"LLVMInitialize(\w+?)(Target|TargetInfo|TargetMC|AsmPrinter|AsmParser|Disassembler)")
USED_TARGETS = {"X86", "AArch64", "AMDGPU", "NVPTX", "SPIRV"}
CLANG_HEADERS = ("opencl-c*.h", "*std*.h", "*float*.h", "limits.h")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def dynamic_symbols(file: Path, *options: str) -> list[str]:
    """Each is NAME, NAME@VERSION or NAME@@VERSION."""
    return run("nm", "--dynamic", "--just-symbols", *options, file).split()


def names_of(symbols: Iterable[str]) -> set[str]:
    return {symbol.partition("@")[0] for symbol in symbols}


def stand_in(name: str) -> str:
    """C for a function that is left out. clang and lld start every back end, and lld can merge Windows's manifests,
    for which LLVM loads libxml2 and ICU."""
    start = TARGET_START.fullmatch(name)
    if start and start[1] not in USED_TARGETS:
        return f"void {name}(void) {{}}\n"
    return f"void {name}(void) {{ __builtin_trap(); }}\n" if "windows_manifest" in name else ""


def archives_of(llvm: Path) -> list[Path]:
    """Those that may be linked. The others could be drawn in by a template that they happen to instantiate."""
    unused = set(run(llvm / "bin/llvm-config", "--targets-built").split()) - USED_TARGETS
    left_out = re.compile(f"libLLVM({'|'.join(unused)}|WindowsManifest|OptDriver|TableGen)")
    archives = map(Path, run(llvm / "bin/llvm-config", "--link-static", "--libfiles").split())
    return [path for path in archives if not left_out.match(path.name)]


class Carrier:
    def __init__(self, tree: Path, environments: list[Path], sysroot: Path) -> None:
        self.folder = tree / "lib/anycl/llvm"
        self.environments = environments
        self.sysroot = sysroot
        self.originals: dict[Path, Path] = {}
        for name in ("bin", "lib", "licences"):
            (self.folder / name).mkdir(parents=True)

    def carry(self, original: Path, name: str) -> None:
        copy = self.folder / name
        self.originals[copy] = original
        # The shared LLVMs wait until all their users are known.
        if not is_llvm(copy):
            run("strip", "--strip-unneeded", original, "-o", copy)
            copy.chmod(0o755)
            self.carry_libraries_of(copy)

    def carry_libraries_of(self, file: Path) -> None:
        folders = [*(environment / "lib" for environment in self.environments), SYSTEM_LIBRARIES]
        for name in run("patchelf", "--print-needed", file).split():
            if not GLIBC.match(name) and self.folder / "lib" / name not in self.originals:
                self.carry(next(folder / name for folder in folders if (folder / name).exists()), f"lib/{name}")

    def link_llvm(self, copy: Path, programs: list[Path]) -> None:
        original = self.originals[copy]
        users = [file for file in (*programs, *self.originals) if not is_llvm(file)]
        users = [file for file in users if copy.name in run("patchelf", "--print-needed", file).split()]
        exports = dynamic_symbols(original, "--defined-only")
        version = next(symbol.partition("@@")[2] for symbol in exports if "@@" in symbol)
        # What a user also defines counts too: both must agree on the address of a template's static member.
        wanted = sorted(names_of(exports) & names_of(symbol for file in users for symbol in dynamic_symbols(file)))
        llvm = self.environments[0]
        with tempfile.TemporaryDirectory() as name:
            work = Path(name)
            (work / "stand-ins.c").write_text("".join(map(stand_in, wanted)))
            (work / "exports").write_text(f"{version} {{ global: {'; '.join(wanted)}; local: *; }};")
            (work / "roots").write_text("".join(f"--undefined={name}\n" for name in wanted))
            run("cc", "-c", "-fPIC", work / "stand-ins.c", "-o", work / "stand-ins.o")
            run(
                *("cc", "-shared", "-s", "-o", copy, f"-B{llvm}/bin", "-fuse-ld=lld", f"--sysroot={self.sysroot}"),
                *(f"-B{self.sysroot}/usr/lib64", f"-L{self.sysroot}/lib64", f"-L{self.sysroot}/usr/lib64"),
                f"-L{llvm}/lib",
                f"-Wl,-soname,{copy.name},--version-script={work}/exports,@{work}/roots,--undefined-version",
                "-Wl,--gc-sections,--as-needed,-z,defs,-Bsymbolic-functions,--disable-new-dtags,-rpath,$ORIGIN",
                work / "stand-ins.o",
                *archives_of(original.parent.parent),
                *(llvm / "lib" / name for name in ("libz.so.1", "libzstd.so.1", "libstdc++.so.6", "libgcc_s.so.1")),
                *("-lm", "-ldl", "-lrt", "-lpthread"),
            )
        self.carry_libraries_of(copy)

    def carry_licences(self) -> None:
        lines = [
            f"{copy.relative_to(self.folder)}: {self.carry_licence(self.originals[copy])}" for copy in self.originals
        ]
        lines.append(f"libclc, within the anycl command: {self.carry_debian_licence('libclc-22')}")
        for name in ("Apache-2.0", "GPL-3"):
            shutil.copy(Path("/usr/share/common-licenses", name), self.folder / "licences")
        heading = "The package that each file is from. Its maker has the source, and its licence is in this folder.\n\n"
        (self.folder / "licences/README").write_text(heading + "\n".join(sorted(lines)) + "\n")

    def carry_licence(self, original: Path) -> str:
        """Returns the name and version of the package."""
        file = original.resolve()
        if file.is_relative_to(SYSTEM_LIBRARIES):
            return self.carry_debian_licence(run("dpkg-query", "--search", file).partition(":")[0])
        environment = next(folder for folder in self.environments if file.is_relative_to(folder))
        packages = (json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json"))
        package = next(found for found in packages if str(file.relative_to(environment)) in found["files"])
        texts = [folder for folder in Path(package["extracted_package_dir"]).glob("*/licenses")]
        if not texts:
            raise SystemExit(f"the licence of {package['name']} is gone from micromamba's cache; remove {environment}")
        for folder in texts:
            shutil.copytree(folder, self.folder / "licences" / package["name"], dirs_exist_ok=True)
        return f"conda-forge's {package['name']} {package['version']} {package['build']}, {package['license']}"

    def carry_debian_licence(self, package: str) -> str:
        shutil.copy(Path("/usr/share/doc", package, "copyright"), self.folder / "licences" / package)
        return f"Debian's {package} {run('dpkg-query', '--show', '--showformat=${Version}', package)}"


def is_llvm(file: Path) -> bool:
    return re.match(r"libLLVM[-.]", file.name) is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tree", "llvm", "translator", "sysroot"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    given = parser.parse_args()
    carrier = Carrier(given.tree, [given.llvm, given.translator], given.sysroot)

    # Unlike DT_RUNPATH, this kind of path outranks LD_LIBRARY_PATH, which may hold an older libstdc++.
    command = given.tree / "bin/anycl"
    run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/anycl/llvm/lib", command)
    carrier.carry_libraries_of(command)
    carrier.carry(given.llvm / "bin/clang-22", "bin/clang")
    carrier.carry(given.llvm / "bin/ld.lld", "bin/ld.lld")
    carrier.carry(given.translator / "bin/llvm-spirv-15", "bin/llvm-spirv-15")
    for library in list(filter(is_llvm, carrier.originals)):
        carrier.link_llvm(library, [command])

    headers = "lib/clang/22/include"
    (carrier.folder / headers).mkdir(parents=True)
    for pattern in CLANG_HEADERS:
        for header in (given.llvm / headers).glob(pattern):
            shutil.copy(header, carrier.folder / headers)
    carrier.carry_licences()


if __name__ == "__main__":
    main()
