"""A sprite lying on the skin, and its exact picture in the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.synthetic.camera import Camera, heading, turned
from woundtrack.synthetic.grid import Grid, visible_box
from woundtrack.synthetic.paint import Field
from woundtrack.synthetic.sprites import Sprite, corners_of

LENS_SIGMA_PX = 0.5
"""Wide enough that sampling moves no edge by a hundredth of a pixel."""

SHADOW_CM = 0.12


@dataclass(frozen=True, eq=False)
class Pose:
    centre: Floats
    degrees: float
    curvature: float = 0.0
    """Per centimetre along the sprite's width. Positive curls it towards the camera."""

    def footprint(self, size_cm: tuple[float, float]) -> Floats:
        return self.centre + turned(corners_of(size_cm), self.degrees)

    def project(self, camera: Camera, points: Floats) -> Floats:
        """From centimetres about the sprite's middle to photo pixels."""
        along, across = points.T
        lift = np.zeros_like(along)
        if bend := self.curvature:
            along, lift = np.sin(along * bend) / bend, (1 - np.cos(along * bend)) / bend
        places = self.centre + turned(np.column_stack([along, across]), self.degrees)
        return camera.project(places, -lift)

    def trace(self, grid: Grid) -> tuple[Field, Field]:
        """The inverse of `project`: where each sample's ray meets the sprite."""
        cos, sin = heading(self.degrees).tolist()
        x, y = (axis - mid for axis, mid in zip(grid.places, self.centre.tolist(), strict=True))
        along, across = x * cos + y * sin, y * cos - x * sin
        if not (bend := float(self.curvature)):
            return along, across
        eye = turned(grid.camera.position[:2] - self.centre, -self.degrees).tolist()
        eye_height = -float(grid.camera.position[2])
        lean_along, lean_across = (eye[0] - along) / eye_height, (eye[1] - across) / eye_height
        # The ray and the cylinder give a quadratic in the lift. This is its root nearer the skin.
        half = 1 - bend * along * lean_along
        root = np.sqrt(np.maximum(half**2 - (1 + lean_along**2) * (bend * along) ** 2, 0))
        lift = bend * along**2 / np.maximum(half + root, 1e-3)
        arc = np.arcsin(np.clip((along + lean_along * lift) * bend, -1, 1)) / bend
        return arc, across + lean_across * lift


def draw_decal(photo: Pixels, camera: Camera, sprite: Sprite, pose: Pose, shadow: float) -> None:
    """Draw it in place, over a shadow of that strength."""
    corners = corners_of(sprite.size_cm)
    border = np.linspace(corners, np.roll(corners, 1, axis=0), 9).reshape(-1, 2)
    pixels_per_cm = camera.pixels_per_cm(pose.centre)
    margin = 4 + round(3 * SHADOW_CM * pixels_per_cm * bool(shadow))
    box = visible_box(camera, pose.project(camera, border), margin)
    if not box.area:
        return

    height, width = sprite.rgba.shape[:2]
    across_per_cm, down_per_cm = width / sprite.size_cm[0], height / sprite.size_cm[1]
    sigma = LENS_SIGMA_PX * across_per_cm / pixels_per_cm
    pad = int(3 * sigma) + 2
    texture = cv2.cvtColor(sprite.rgba, cv2.COLOR_RGBA2mRGBA)
    texture = cv2.copyMakeBorder(texture, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
    texture = cv2.GaussianBlur(texture, (0, 0), sigma)

    along, across = pose.trace(Grid.over(camera, box))
    columns = along * across_per_cm + (width / 2 + pad - 0.5)
    rows = across * down_per_cm + (height / 2 + pad - 0.5)
    seen = cv2.remap(texture, columns, rows, cv2.INTER_LINEAR)

    opacity = cv2.extractChannel(seen, 3)
    showing = cv2.bitwise_not(opacity)
    if shadow:
        spread = 2 * round(SHADOW_CM * pixels_per_cm) + 1
        shade = cv2.blur(cv2.blur(opacity, (spread, spread)), (spread, spread))
        showing = cv2.multiply(
            showing, 255 - cv2.convertScaleAbs(shade, alpha=shadow), scale=1 / 255
        )
    under = cv2.multiply(photo[box.slices()], cv2.merge([showing] * 3), scale=1 / 255)
    photo[box.slices()] = cv2.add(under, cv2.cvtColor(seen, cv2.COLOR_RGBA2RGB))
