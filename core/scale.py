"""How a photo's pixels map to centimetres on the skin."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from woundtrack.core.geometry import Floats, Point, Polygon

ScaleMethod: TypeAlias = Literal["card", "square", "ruler", "rectangle"]


@dataclass(frozen=True)
class Scale:
    method: ScaleMethod
    homography: tuple[tuple[float, ...], ...]
    """3 x 3, from photo pixels to centimetres in the marker's plane."""
    points: tuple[Point, ...]
    """In photo pixels: the marker's four outer corners, or the points that a person gave."""
    tilt_degrees: float | None = None
    """How far the camera is from facing the plane squarely. Two points cannot tell."""
    footprint: Polygon = ()
    """What the marker hides, border included, in photo pixels."""

    def to_cm(self, pixels: ArrayLike) -> Floats:
        """Map points, with x and y on the last axis, onto the plane."""
        matrix = np.array(self.homography)
        mapped: Floats = np.asarray(pixels, dtype=np.float64) @ matrix[:, :2].T + matrix[:, 2]
        return mapped[..., :2] / mapped[..., 2:]
