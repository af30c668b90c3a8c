"""A part of the photo, sampled at its own resolution, that knows where it lies on the skin."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from woundtrack.core.geometry import Box, Floats, Size
from woundtrack.synthetic.camera import Camera, heading
from woundtrack.synthetic.paint import TEXELS_PER_FEATURE, TILE, Field, Pattern, tile

Sample = TypeVar("Sample", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Grid:
    camera: Camera
    box: Box
    size: Size

    @classmethod
    def over(cls, camera: Camera, box: Box, most_samples: float = np.inf) -> "Grid":
        shrink = min(1.0, (most_samples / box.area) ** 0.5)
        return cls(camera, box, box.size.scaled(shrink))

    @cached_property
    def _to_cm(self) -> Floats:
        """From a column and row to the skin under that sample's centre."""
        x, y = np.divide(self.box.size, self.size)
        to_photo = [[x, 0, self.box.left + x / 2], [0, y, self.box.top + y / 2], [0, 0, 1]]
        return self.camera.to_cm @ np.array(to_photo, np.float64)

    def places_of(self, columns: Field, rows: Field) -> tuple[Field, Field]:
        x, y, w = (a * columns + (b * rows + c) for a, b, c in self._to_cm.tolist())
        # Above the horizon there is no skin: take a place far away.
        w = np.maximum(w, 1e-6)
        return x / w, y / w

    @cached_property
    def _indices(self) -> tuple[Field, Field]:
        columns, rows = (np.arange(side, dtype=np.float32) for side in self.size)
        return columns, rows[:, None]

    @cached_property
    def places(self) -> tuple[Field, Field]:
        return self.places_of(*self._indices)

    @cached_property
    def step_cm(self) -> float:
        """The distance between samples, in the middle."""
        w = self._to_cm[2] @ [self.size.width / 2, self.size.height / 2, 1]
        return float(np.sqrt(abs(np.linalg.det(self._to_cm) / w**3)))

    def enlarged(self, samples: NDArray[Sample]) -> NDArray[Sample]:
        """At the photo's resolution."""
        return cast(NDArray[Sample], cv2.resize(cast(Field, samples), self.box.size))

    def resampled(self, values: Field, source: "Grid") -> Field:
        to_source = np.linalg.inv(source._to_cm) @ self._to_cm
        return self._warp(values, to_source, cv2.BORDER_REPLICATE)

    def noise(
        self,
        rng: np.random.Generator,
        pattern: Pattern,
        feature_cm: float,
        *,
        stretch: float = 1.0,
        degrees: float | None = None,
        origin: Floats | None = None,
    ) -> Field:
        """Texture that is fixed to the skin, and grows about `origin` with `feature_cm`."""
        any_way, offset = rng.uniform(0, 360), rng.uniform(0, TILE, 2)
        degrees = any_way if degrees is None else degrees
        axes = np.array([heading(degrees) / stretch, heading(degrees + 90)])
        axes *= TEXELS_PER_FEATURE[pattern] / feature_cm
        if origin is not None:
            offset -= axes @ origin
        to_tile = np.vstack([np.column_stack([axes, offset]), [0, 0, 1]]) @ self._to_cm
        values = self._warp(tile(pattern), to_tile, cv2.BORDER_WRAP)
        # A lens averages away what is finer than a pixel.
        values *= min(1.0, feature_cm / self.step_cm / 2)
        return values

    def swirled(self, values: Field, right_cm: Field, down_cm: Field) -> Field:
        """Pushed about, so that straight fibres meander."""
        columns, rows = self._indices
        columns, rows = columns + right_cm / self.step_cm, rows + down_cm / self.step_cm
        moved = cv2.remap(values, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        return cast(Field, moved)

    def _warp(self, values: Field, to_values: Floats, border: int) -> Field:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cast(Field, cv2.warpPerspective(values, to_values, self.size, None, flags, border))


def visible_box(camera: Camera, pixels: Floats, margin: int = 0) -> Box:
    return Box.around(pixels).padded(margin).intersection(Box.covering(camera.size))
