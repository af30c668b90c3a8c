"""The shape of the body part, sized to carry the wounds and the marker."""

from dataclasses import dataclass

import numpy as np

from woundtrack.core.geometry import Floats
from woundtrack.synthetic.paint import Field
from woundtrack.synthetic.spec import BodyPart

LEAST_HALF_WIDTH_CM = {"limb": 5.2, "foot": 4.8, "torso": 15.0}
CLEARANCE_CM = 1.4

# A sole with its ball at the origin and its toes up, in half-widths.
SOLE_Y = (-1.1, -0.7, 0.0, 0.7, 1.5, 2.3, 2.9, 3.5)
SOLE_MIDDLE = (-0.05, 0.0, 0.0, 0.04, 0.14, 0.12, 0.08, 0.08)
SOLE_HALF_WIDTH = (0.95, 1.0, 1.05, 0.97, 0.78, 0.74, 0.74, 0.7)
TOES = (  # x, y, half-width, half-length
    (-0.62, -1.38, 0.33, 0.55),
    (-0.1, -1.42, 0.21, 0.48),
    (0.27, -1.3, 0.195, 0.45),
    (0.59, -1.1, 0.18, 0.42),
    (0.85, -0.8, 0.17, 0.38),
)


@dataclass(frozen=True, eq=False)
class Body:
    part: BodyPart
    centre: Floats
    half_width_cm: float
    side: int
    """1 or -1: a left or a right."""
    phase: float

    @classmethod
    def carrying(cls, part: BodyPart, points: Floats, rng: np.random.Generator) -> "Body":
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        half_width = LEAST_HALF_WIDTH_CM[part] * rng.uniform(1, 1.15)
        side, phase = int(rng.choice([-1, 1])), rng.uniform(0, 2 * np.pi)
        if part == "foot":
            # A long spread of wounds runs from the ball towards the heel.
            centre[1] = min(centre[1], points[:, 1].min() + 0.5 * half_width)
        square = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)]) * CLEARANCE_CM
        x, y = (points[:, None] + square).reshape(-1, 2).T.astype(np.float32)
        while (body := cls(part, centre, half_width, side, phase))._bulk(x, y).min() <= 0:
            half_width *= 1.04
        return body

    def fullness(self, x: Field, y: Field) -> Field:
        """1 along the crest, 0 at the silhouette and negative beyond: the height, squared."""
        fullness = self._bulk(x, y)
        if self.part == "foot":
            x, y = self._own_axes(x, y)
            for toe_x, toe_y, half_width, half_length in TOES:
                toe = 1 - ((x - toe_x) / half_width) ** 2 - ((y - toe_y) / half_length) ** 2
                fullness = np.maximum(fullness, toe * (1.5 * half_width))
        return fullness

    def _own_axes(self, x: Field, y: Field) -> tuple[Field, Field]:
        left, top = self.centre.tolist()
        return (x - left) * (self.side / self.half_width_cm), (y - top) / self.half_width_cm

    def _bulk(self, x: Field, y: Field) -> Field:
        x, y = self._own_axes(x, y)
        if self.part == "foot":
            # Averaging two readings of the table rounds its corners.
            middle, half_width = (
                (np.interp(y - 0.2, SOLE_Y, table) + np.interp(y + 0.2, SOLE_Y, table)) / 2
                for table in (SOLE_MIDDLE, SOLE_HALF_WIDTH)
            )
            ends = np.maximum(np.maximum(-0.3 - y + 0.25 * x + 0.1 * x * x, y - 2.7), 0) / 0.85
            return np.asarray(1 - ((x - middle) / half_width) ** 2 - ends**2, np.float32)
        middle = 0.06 * np.sin(0.9 * y + self.phase)
        half_width = 1 - 0.22 * np.tanh(0.55 * y) + 0.03 * np.sin(1.7 * y + 2 * self.phase)
        return np.asarray(1 - ((x - middle) / half_width) ** 2, np.float32)
