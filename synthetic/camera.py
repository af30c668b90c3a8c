"""A pinhole camera over the skin's plane. z is the depth below the skin, in centimetres."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from woundtrack.core.geometry import Floats, Point, Size
from woundtrack.synthetic.spec import SceneSpec

FULL_FRAME_DIAGONAL_MM = float(np.hypot(36, 24))


def heading(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def turned(points: ArrayLike, degrees: float) -> Floats:
    axes: Floats = np.array([heading(degrees), heading(degrees + 90)])
    return np.asarray(points, np.float64) @ axes


@dataclass(frozen=True, eq=False)
class Camera:
    size: Size
    focal_px: float
    rotation: Floats
    """From the skin's axes to the camera's."""
    position: Floats

    @classmethod
    def framing(cls, spec: SceneSpec, subjects: Floats) -> "Camera":
        """Aimed as `spec` says, by default just far enough away to show every subject point."""
        size = Size(*spec.size)
        # A phone makes a wide photo by trimming its 4:3 sensor.
        sensor_diagonal = max(size) * 5 / 4 if max(size) > 1.7 * min(size) else np.hypot(*size)
        focal_px = spec.focal_length_35mm * float(sensor_diagonal) / FULL_FRAME_DIAGONAL_MM
        hinge = np.append(heading(spec.tilt_direction_degrees - 90), 0)
        tilt = cv2.Rodrigues(-hinge * np.radians(spec.tilt_degrees))[0]
        roll = cv2.Rodrigues(np.array([0, 0, np.radians(spec.roll_degrees)]))[0]
        rotation = np.asarray(roll @ tilt, np.float64)
        middle = (subjects.min(axis=0) + subjects.max(axis=0)) / 2
        target = middle if spec.look_at_cm is None else np.array(spec.look_at_cm)

        if spec.field_of_view_cm is None:
            ring = spec.skin_margin_cm * np.array([heading(turn) for turn in range(0, 360, 30)])
            seen = ((subjects - target)[:, None] + ring).reshape(-1, 2) @ rotation[:, :2].T
            depths_needed = np.abs(seen[:, :2]) * 2 * focal_px / size
            distance = (depths_needed - seen[:, 2:]).max()
        else:
            distance = spec.field_of_view_cm * focal_px / size.width
        return cls(size, focal_px, rotation, np.append(target, 0) - distance * rotation[2])

    @cached_property
    def _projection(self) -> Floats:
        focal, (width, height) = self.focal_px, self.size
        lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return np.asarray(lens @ np.column_stack([self.rotation, -self.rotation @ self.position]))

    @cached_property
    def to_cm(self) -> Floats:
        """The homography from photo pixels to the skin."""
        return np.linalg.inv(self._projection[:, [0, 1, 3]]).astype(np.float64)

    def project(self, points_cm: Floats, depth_cm: Floats | float = 0.0) -> Floats:
        depths = np.broadcast_to(depth_cm, len(points_cm))
        seen = np.column_stack([points_cm, depths, np.ones_like(depths)]) @ self._projection.T
        # What lies behind the lens goes far out of frame, and not to the opposite side.
        return np.asarray(seen[:, :2] / np.maximum(seen[:, 2:], 1e-3))

    def pixels_per_cm(self, point_cm: Point | Floats) -> float:
        """Along the direction that tilt does not shorten."""
        depth = self.rotation[2] @ (np.append(point_cm, 0) - self.position)
        return self.focal_px / max(float(depth), 1.0)
