"""OpenCV's functions on UMat arguments, which take its OpenCL paths."""

from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np

from .items import Array, Item, Measurement, Session, Stopwatch, picture

WIDTH, HEIGHT = 1920, 1080
PERSPECTIVE = np.array([[0.95, 0.1, 10], [-0.08, 1.02, 30], [1e-5, 2e-5, 1]])


@cache
def colour() -> Array:
    return (picture(HEIGHT, WIDTH) * 255).astype(np.uint8)


def grey() -> Array:
    return np.ascontiguousarray(colour()[..., 1])


def first_frame() -> Array:
    return grey()[:480, :640].copy()


def second_frame() -> Array:
    return grey()[2:482, 3:643].copy()


def patch() -> Array:
    return grey()[200:216, 300:316].copy()


def item(
    function: Callable[..., Any], *inputs: Callable[[], Array], tolerance: float = 1.5 / 255, share_excused: float = 0
) -> Item:
    def measure(session: Session) -> Measurement:
        if not cv2.ocl.useOpenCL():
            raise RuntimeError("OpenCV found no OpenCL device")
        arguments = [cv2.UMat(make()) for make in inputs]

        def run() -> Any:
            result = function(*arguments)
            cv2.ocl.finish()
            return result

        return Stopwatch(session).measure(run, lambda result: np.asarray(result.get()), tolerance, share_excused)

    return measure


ITEMS = {
    "bilateral": item(lambda image: cv2.bilateralFilter(image, 9, 50, 50), grey),
    "canny": item(lambda image: cv2.Canny(image, 50, 150), grey, share_excused=1e-4),
    "clahe": item(lambda image: cv2.createCLAHE(2.0, (8, 8)).apply(image), grey),
    "colour-to-lab": item(lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2Lab), colour),
    "farneback": item(
        lambda first, second: cv2.calcOpticalFlowFarneback(first, second, None, 0.5, 3, 15, 3, 5, 1.2, 0),
        first_frame,
        second_frame,
        tolerance=1e-2,
        share_excused=1e-3,
    ),
    "gaussian-blur": item(lambda image: cv2.GaussianBlur(image, (7, 7), 1.5), colour),
    "harris": item(lambda image: cv2.cornerHarris(image, 3, 3, 0.04), grey, tolerance=1e-4),
    "match-template": item(
        lambda image, template: cv2.matchTemplate(image, template, cv2.TM_CCORR), first_frame, patch, tolerance=1e-4
    ),
    "median": item(lambda image: cv2.medianBlur(image, 5), grey, tolerance=0),
    "resize": item(lambda image: cv2.resize(image, (1280, 720)), colour),
    "warp-perspective": item(
        lambda image: cv2.warpPerspective(image, PERSPECTIVE, (WIDTH, HEIGHT)), colour, share_excused=1e-3
    ),
}
