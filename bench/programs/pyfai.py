"""pyFAI's integration of diffraction images, and silx's tomography, median filter and SIFT."""

from functools import cache, partial
from typing import Any

import numpy as np
import pyFAI
from pyFAI.integrator.azimuthal import AzimuthalIntegrator
from silx.opencl import backprojection, medfilt, projection, sift

from .items import Array, Item, Measurement, Session, Stopwatch, picture

DEVICE = {"platformid": 0, "deviceid": 0}
SLICE_SIZE, ANGLES = 256, 256


@cache
def experiment() -> tuple[Any, Array]:
    """A detector of a million pixels, and its image of powder rings."""
    detector = pyFAI.detector_factory("Pilatus1M")
    integrator = AzimuthalIntegrator(dist=0.2, poni1=0.09, poni2=0.08, detector=detector, wavelength=1e-10)
    y, x = np.indices(detector.shape)
    rings = 50 + 1000 * np.sin(np.hypot(y - 523, x - 465) / 20) ** 8
    return integrator, np.random.default_rng(1).poisson(rings).astype(np.int32)


def integration(name: str, split: str, algorithm: str, *sizes: int, **options: str) -> Item:
    def measure(session: Session) -> Measurement:
        integrator, image = experiment()
        integrate = partial(getattr(integrator, name), image, *sizes, unit="2th_deg", **options)
        # The host computes the geometry and the sparse matrix, which the OpenCL method then reuses.
        integrate(method=(split, algorithm, "cython"))

        def read(result: Any) -> Array:
            if result.method.impl_lower != "opencl":
                raise RuntimeError(f"pyFAI fell back on {result.method}")
            return np.nan_to_num(np.asarray(result.intensity))

        stopwatch = Stopwatch(session)
        return stopwatch.measure(lambda: integrate(method=(split, algorithm, "opencl", (0, 0))), read, 1e-3, 2e-3)

    return measure


def grey(height: int, width: int) -> Array:
    return np.ascontiguousarray(picture(height, width)[..., 1])


def project(session: Session) -> Measurement:
    image, angles = grey(SLICE_SIZE, SLICE_SIZE), np.linspace(0, np.pi, ANGLES, endpoint=False, dtype=np.float32)
    stopwatch = Stopwatch(session)
    projector = projection.Projection(image.shape, angles, **DEVICE)
    # At 45 and 135 degrees, the last bit of the device's cosine decides whether a whole row comes out right.
    return stopwatch.measure(lambda: projector.projection(image), tolerance=1e-2, share_excused=2 / ANGLES)


def back_project(session: Session) -> Measurement:
    sinogram = grey(ANGLES, SLICE_SIZE)
    stopwatch = Stopwatch(session)
    projector = backprojection.Backprojection(sinogram.shape, **DEVICE)
    return stopwatch.measure(lambda: projector.backprojection(sinogram), tolerance=1e-2)


def median_filter(session: Session) -> Measurement:
    image = grey(256, 256)
    stopwatch = Stopwatch(session)
    median = medfilt.MedianFilter2D(image.shape, (7, 7), **DEVICE)
    return stopwatch.measure(lambda: median.medfilt2d(image))


def find_keypoints(session: Session) -> Measurement:
    def count_by_area(keypoints: Any) -> Array:
        """Keypoints come in any order, and rounding can add or drop a weak one."""
        return np.asarray(np.histogram2d(keypoints["x"], keypoints["y"], 4, [[0, 512], [0, 512]])[0])

    image = grey(512, 512)
    stopwatch = Stopwatch(session)
    plan = sift.SiftPlan(template=image, **DEVICE)
    return stopwatch.measure(lambda: plan.keypoints(image), count_by_area, tolerance=0.1)


ITEMS = {
    "back-projection": back_project,
    "integrate-2d": integration("integrate2d", "bbox", "csr", 500, 36),
    "integrate-csr": integration("integrate1d", "bbox", "csr", 1000),
    "integrate-histogram": integration("integrate1d", "no", "histogram", 1000),
    "median-filter": median_filter,
    "projection": project,
    "sift": find_keypoints,
    "sigma-clip": integration("sigma_clip", "no", "csr", error_model="azimuthal"),
}
