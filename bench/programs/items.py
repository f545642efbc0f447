"""What the drivers share: a measurement, the clock, and the timing of an item that runs in this process."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LEAST_RUNS = 3
SECONDS_PER_ITEM = 0.5


@dataclass
class Measurement:
    """One item in one process. Times are in seconds."""

    run: float
    result: Array
    # A value may differ from another runtime's by this share of the largest value.
    tolerance: float = 0
    # This share of the values may differ by more, where rounding can tip a decision.
    share_excused: float = 0
    # The time that building added, where the process can tell it from the rest.
    build: float = 0
    # Otherwise the time of the whole process. Building adds the difference between empty and full caches.
    whole: float = 0


@dataclass(frozen=True)
class Session:
    """Where a program may keep files, and how it is timed."""

    folder: Path
    uses_cpu_time: bool

    def now(self) -> float:
        return cpu_seconds() if self.uses_cpu_time else time.perf_counter()


Item = Callable[[Session], Measurement]


def cpu_seconds() -> float:
    """Of this process and its finished children, among which are the runtimes' compilers and linkers."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


class ProcessTimer:
    """Times a program that runs as a child and reports times of its own, which go by the clock."""

    def __init__(self, session: Session) -> None:
        self.uses_cpu_time = session.uses_cpu_time
        self.wall_start, self.cpu_start = time.perf_counter(), cpu_seconds()

    def stop(self) -> tuple[float, float]:
        """The child's whole time, and the factor for those that it reports: in CPU time, its share of a CPU."""
        wall, cpu = time.perf_counter() - self.wall_start, cpu_seconds() - self.cpu_start
        return (cpu, cpu / wall) if self.uses_cpu_time else (wall, 1)


class Stopwatch:
    """Start one when the host's data is ready, before the program first touches OpenCL for this item."""

    def __init__(self, session: Session) -> None:
        self.now = session.now
        self.start = self.now()

    def measure(
        self,
        run: Callable[[], Any],
        read: Callable[[Any], Array] = np.asarray,
        tolerance: float = 0,
        share_excused: float = 0,
    ) -> Measurement:
        """Repeat `run`, which must wait for the device, and `read` what it last returned.

        All the time beyond that of as many best runs counts as building, wherever a runtime spends it.
        """
        value = run()
        times: list[float] = []
        while len(times) < LEAST_RUNS or sum(times) < SECONDS_PER_ITEM:
            before = self.now()
            value = run()
            times.append(self.now() - before)
        build = self.now() - self.start - min(times) * (1 + len(times))
        return Measurement(min(times), read(value), tolerance, share_excused, build=max(build, 0))


def picture(height: int, width: int) -> Array:
    """Red, green and blue from 0 to 1: shading, discs and noise, as in a photograph."""
    random = np.random.default_rng(1)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    pixels = np.stack([0.4 + 0.2 * np.sin(x / (90 + 40 * c) + c) * np.cos(y / 130) for c in range(3)], axis=-1)
    for _ in range(height * width // 4000):
        row, column, radius = random.integers(height), random.integers(width), random.integers(4, 40)
        box = np.s_[max(row - radius, 0) : row + radius, max(column - radius, 0) : column + radius]
        pixels[box][np.hypot(y[box] - row, x[box] - column) < radius] = random.uniform(0.05, 0.95, 3)
    pixels += 0.015 * random.standard_normal(pixels.shape, np.float32)
    return np.asarray(pixels.clip(0, 1), np.float32)
