"""Checks the runtimes' results against each other, and prints their times as lines of the benchmark's results.

Each argument after the program's name is a runtime's folder, AnyCL's first. It holds `cold`, `warm` or both: what
measure.py saved with empty and with full caches.
"""

import math
import sys
from pathlib import Path

import numpy as np

from .items import Measurement


def load(path: Path) -> Measurement:
    with np.load(path) as saved:
        numbers = {name: float(saved[name]) for name in saved.files if name != "result"}
        return Measurement(result=saved["result"], **numbers)


def agree(a: Measurement, b: Measurement) -> bool:
    if math.isnan(a.run + b.run) or a.result.shape != b.result.shape:
        return False
    left, right = a.result.astype(np.float64), b.result.astype(np.float64)
    close = np.abs(left - right) <= a.tolerance * np.abs(right).max(initial=0)
    return bool(np.count_nonzero(~close) <= a.share_excused * close.size)


def checked_times(item: str, runtimes: list[Path]) -> dict[Path, float]:
    """Each runtime's least time, or NaN if it failed or is wrong.

    The first runtime must agree with a peer, if any ran. A peer is wrong only if it is outvoted.
    """
    passes = {runtime: [load(path) for path in runtime.glob(f"*/{item}.npz")] for runtime in runtimes}
    ran = [runtime for runtime in runtimes if passes[runtime] and not any(math.isnan(m.run) for m in passes[runtime])]
    confirmed = [
        runtime
        for runtime in ran
        if any(all(agree(m, passes[other][0]) for m in passes[runtime]) for other in ran if other != runtime)
    ]
    right = confirmed or [runtime for runtime in ran if runtime != runtimes[0]] or ran
    for runtime in ran:
        if runtime not in right:
            print(f"bench: {runtime.name}'s result of {item} agrees with no other runtime's", file=sys.stderr)
    if ran == runtimes[:1]:
        print(f"bench: no peer ran {item}, so its result is not checked", file=sys.stderr)
    return {runtime: min(m.run for m in passes[runtime]) if runtime in right else math.nan for runtime in runtimes}


def build_seconds(runtime: Path) -> float:
    total = 0.0
    for path in runtime.glob("cold/*.npz"):
        cold = load(path)
        total += cold.build
        if cold.whole and (warm := load(runtime / "warm" / path.name)).whole:
            total += cold.whole - warm.whole
    return total


def main() -> None:
    program, runtimes = sys.argv[1], [Path(argument) for argument in sys.argv[2:]]
    items = sorted({path.stem for path in runtimes[0].glob("*/*.npz")})
    for item in items:
        for runtime, seconds in checked_times(item, runtimes).items():
            print(f"program-{program}\t{item}\t{runtime.name}\t{seconds * 1e3:.6g}")
    # Items share builds, so only sums over the same items can be compared.
    if all(sorted(path.stem for path in runtime.glob("cold/*.npz")) == items for runtime in runtimes):
        for runtime in runtimes:
            seconds = build_seconds(runtime)
            print(f"first-builds\t{program}\t{runtime.name}\t{seconds if seconds > 0 else math.nan:.6g}")


if __name__ == "__main__":
    main()
