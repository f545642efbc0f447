"""Copies the test programs of a cross build into a folder, in which `ctest` runs them on the real system.

It leaves out the tests that are scripts, and those with the label `unexported`. Where the folder is tried under an
emulator, ANYCL_EMULATOR names that."""

import argparse
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parent.parent
LEFT_OUT_VARIABLES = ("WINE", "XDG_CACHE_HOME=", "ANYCL_COMPILER=/")
OPENING = """\
get_filename_component(here CTestTestfile.cmake REALPATH)
get_filename_component(here "${here}" DIRECTORY)
string(REPLACE " " ";" emulator "$ENV{ANYCL_EMULATOR}")
"""


def quoted(words: list[str]) -> str:
    return " ".join(f"[==[{word}]==]" for word in words)


class Exporter:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder

    def carry(self, word: str) -> str:
        """Copies the file or folder that an absolute path names, and returns CMake's words for the copy."""
        path = Path(word)
        if not path.is_absolute():
            return quoted([word])
        name = path.relative_to(next(root for root in (self.build, SOURCE, Path("/")) if path.is_relative_to(root)))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, self.folder / name, dirs_exist_ok=True)
        else:
            shutil.copy(path, self.folder / name)
        return f'"${{here}}/{name}"'

    def export(self, test: dict[str, Any]) -> str:
        command: list[str] = test.get("command", [])
        properties = {entry["name"]: entry["value"] for entry in test["properties"]}
        starts = [index for index, word in enumerate(command) if Path(word).parent == self.build / "bin"]
        if not starts or Path(command[0]).name == "bash" or "unexported" in properties.get("LABELS", []):
            return ""
        name = test["name"]
        variables = [entry for entry in properties["ENVIRONMENT"] if not entry.startswith(LEFT_OUT_VARIABLES)]
        environment = ";".join(variables).replace(str(self.build), "${here}")
        working = properties["WORKING_DIRECTORY"]
        working = '"${here}"' if Path(working).is_relative_to(self.build) else self.carry(working)
        return (
            f"add_test({name} ${{emulator}} {' '.join(map(self.carry, command[starts[0] :]))})\n"
            f'set_tests_properties({name} PROPERTIES ENVIRONMENT "{environment}" WORKING_DIRECTORY {working}\n'
            "                     SKIP_RETURN_CODE 77 TIMEOUT 900)\n"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    listing = subprocess.check_output(["ctest", "--test-dir", given.build, "--show-only=json-v1"])
    exporter = Exporter(given.build.resolve(), given.folder)
    tests = "".join(map(exporter.export, json.loads(listing)["tests"]))
    (given.folder / "CTestTestfile.cmake").write_text(OPENING + tests)


if __name__ == "__main__":
    main()
