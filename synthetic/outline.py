"""A wound's edge, as a formula, so that its area is known and holds at any resolution."""

import cv2
import numpy as np

from woundtrack.core.geometry import Floats
from woundtrack.synthetic.camera import heading, turned
from woundtrack.synthetic.paint import Field
from woundtrack.synthetic.spec import WoundSpec

STEPS = 2048
ANGLES = np.arange(STEPS) * 2 * np.pi / STEPS
HARMONICS = np.arange(2, 48)


class Outline:
    """A wavy circle, stretched, bowed like a kidney, turned, and scaled to the wound's size."""

    def __init__(self, wound: WoundSpec) -> None:
        rng = np.random.default_rng([wound.seed, 0])
        self.centre = np.array(wound.centre_cm, np.float64)
        self.degrees = rng.uniform(0, 360)
        self._narrowing = rng.uniform(0.55, 0.95)
        self._bow = rng.uniform(-0.25, 0.25)

        spectrum = np.zeros(STEPS // 2 + 1, complex)
        strength = rng.uniform(0.13, 0.3) * HARMONICS ** -rng.uniform(1.3, 1.6)
        strength *= np.exp(-((HARMONICS / rng.uniform(11, 30)) ** 2))
        spectrum[HARMONICS] = strength * (rng.normal(size=(len(HARMONICS), 2)) @ [1, 1j])
        radii = np.exp(np.fft.irfft(spectrum) * STEPS / 2)
        self._radii = np.append(radii, radii[:2]).astype(np.float32)
        spectrum[5:] = 0
        self._calm_radii = np.exp(np.fft.irfft(spectrum) * STEPS / 2).astype(np.float32)

        along, across = radii * np.cos(ANGLES), radii * np.sin(ANGLES)
        shape = np.column_stack([along, across * self._narrowing + self._bow * along**2])
        hull = cv2.convexHull(shape[::4].astype(np.float32))[:, 0] @ np.array([1, 1j])
        self.radius_cm = wound.size_cm / float(np.abs(hull[:, None] - hull).max())
        self.points: Floats = self.centre + turned(shape * self.radius_cm, self.degrees)
        # Bowing is a shear and keeps the area.
        self.area_cm2 = float(np.pi * np.mean(radii**2) * self._narrowing * self.radius_cm**2)

    def own_axes(self, x: Field, y: Field) -> tuple[Field, Field]:
        """Places on the skin, in axes where the wound is about the unit circle."""
        cos, sin = (heading(self.degrees) / self.radius_cm).tolist()
        x, y = x - float(self.centre[0]), y - float(self.centre[1])
        along = x * cos + y * sin
        return along, (y * cos - x * sin - self._bow * along * along) / self._narrowing

    def distance_cm(self, x: Field, y: Field) -> Field:
        """Roughly how far outside the edge each place is. The sign is exact."""
        along, across = self.own_axes(x, y)
        steps = np.arctan2(-across, -along) * np.float32(STEPS / 2 / np.pi) + STEPS // 2
        whole = np.floor(steps)
        index = whole.astype(np.intp)
        edge = self._radii.take(index, mode="clip")
        edge += (self._radii.take(index + 1, mode="clip") - edge) * (steps - whole)
        radius = np.sqrt(along * along + across * across)
        beyond = radius - edge
        # Far from the edge its small waves would show as rays.
        ripple = edge - self._calm_radii.take(index, mode="clip")
        beyond += np.clip(ripple, -0.3, 0.3) * np.minimum(np.abs(beyond) * 3, 1)
        distance: Field = beyond * (self.radius_cm * (1 + self._narrowing) / 2)
        return distance
