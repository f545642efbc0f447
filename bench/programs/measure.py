"""Runs a program's items on the OpenCL runtime of the environment, and saves each as ITEM.npz.

An item is saved as failed before it starts, and saved items are skipped. After a crash, a second call therefore goes on
with the next item.
"""

import argparse
import importlib
import math
import sys
import traceback
from pathlib import Path

import numpy as np

from .items import Item, Measurement, Session


def save(path: Path, measurement: Measurement) -> None:
    np.savez(path, **vars(measurement))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--items", default="", help="names with commas between (default: all)")
    parser.add_argument("--output", type=Path, required=True, help="the folder for the measurements")
    parser.add_argument("--folder", type=Path, required=True, help="the folder for the program's own files")
    parser.add_argument("--cpu-time", action="store_true")
    arguments = parser.parse_args()

    items: dict[str, Item] = importlib.import_module(f".{arguments.program}", __package__).ITEMS
    names = arguments.items.split(",") if arguments.items else list(items)
    if not set(names) <= set(items):
        parser.error(f"the items of {arguments.program} are {', '.join(items)}")
    session = Session(arguments.folder, arguments.cpu_time)
    for name in names:
        path = arguments.output / f"{name}.npz"
        if path.exists():
            continue
        save(path, Measurement(math.nan, np.empty(0)))
        try:
            save(path, items[name](session))
        except Exception:  # noqa: BLE001 (each program has its own errors, and the other items still count)
            print(f"bench: {arguments.program}.{name} failed\n{traceback.format_exc(-3)}", file=sys.stderr)


if __name__ == "__main__":
    main()
