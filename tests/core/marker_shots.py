"""A marker on a plain background through a pinhole camera: quick, and apart from `synthetic`."""

import io
from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from woundtrack.core.card import CARD_SIZE_CM, draw_card
from woundtrack.core.photo import Photo

ART_PER_CM = 200
BLUE, GREEN, YELLOW, WHITE = (30, 70, 190), (40, 160, 70), (240, 220, 40), (250, 250, 250)
BLACK = (25, 25, 25)
PALE_SKIN, DARK_SKIN = (232, 190, 165), (70, 45, 35)
CARD = (25 + 0.88 * draw_card(ART_PER_CM)).astype(np.uint8)
CARD_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * CARD_SIZE_CM / 2


def patches(colours, border_cm=0.0, border=WHITE):
    """Squares of 1 cm, from rows of colours."""
    art = np.array(colours, np.uint8).repeat(ART_PER_CM, 0).repeat(ART_PER_CM, 1)
    width = [round(border_cm * ART_PER_CM)] * 4
    return cv2.copyMakeBorder(art, *width, cv2.BORDER_CONSTANT, value=border)


def square(border_cm=0.0, border=WHITE):
    return patches([[BLUE, GREEN], [YELLOW, WHITE]], border_cm, border)


def shift(x, y):
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def turn(x=0.0, y=0.0, z=0.0):
    return cv2.Rodrigues(np.radians([x, y, z]))[0]


@dataclass
class Shot:
    """The wound is at the plane's origin, in the middle of the photo."""

    art: np.ndarray = field(default_factory=lambda: CARD)
    place_cm: tuple = (5.0, 1.0)
    spin: float = 17
    tilt: tuple = (12, -16)
    size: tuple = (1000, 750)
    pixels_per_cm: float = 50
    focal: float = 850
    background: tuple = PALE_SKIN
    cast: tuple = (1, 1, 1)
    blur: float = 1.0
    gamma: float = 2.2
    sharpening: float = 0
    noise: float = 2
    quality: int = 88
    seed: int = 0

    @property
    def plane_to_photo(self):
        width, height = self.size
        camera = shift(width / 2, height / 2) @ np.diag([self.focal, self.focal, 1])
        return camera @ np.c_[turn(*self.tilt)[:, :2], (0, 0, self.focal / self.pixels_per_cm)]

    @property
    def marker_to_photo(self):
        return self.plane_to_photo @ shift(*self.place_cm) @ turn(z=self.spin)

    def on_marker(self, cm):
        return cv2.perspectiveTransform(np.array([cm], float), self.marker_to_photo)[0]

    def on_plane(self, cm):
        return cv2.perspectiveTransform(np.array([cm], float), self.plane_to_photo)[0]

    def area_error(self, scale, wound_cm=4.0):
        corners = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)]) * wound_cm / 2
        measured = scale.to_cm(self.on_plane(corners)).astype(np.float32)
        return cv2.contourArea(measured) / (wound_cm**2 / 2) - 1

    def pixels(self):
        half = np.array(self.art.shape[1::-1]) / ART_PER_CM / 2
        reach = self.on_marker((half + 1) * [(-1, -1), (1, -1), (1, 1), (-1, 1)])
        left, top = reach.min(axis=0).clip(0).astype(int) // 16 * 16
        right, bottom = np.minimum(reach.max(axis=0), self.size).astype(int)
        width, height, fine = right - left, bottom - top, 3 if self.pixels_per_cm < 90 else 1
        to_cm = shift(*-half) @ np.diag([1 / ART_PER_CM, 1 / ART_PER_CM, 1]) @ shift(0.5, 0.5)
        to_fine = shift(-0.5, -0.5) @ np.diag([fine, fine, 1]) @ shift(-left, -top)
        ground = (np.array(self.background) / 255) ** self.gamma
        light = cv2.warpPerspective(
            (self.art / np.float32(255)) ** np.float32(self.gamma),
            to_fine @ self.marker_to_photo @ to_cm,
            (width * fine, height * fine),
            borderValue=ground.tolist(),
        )
        light = cv2.resize(light, (width, height), interpolation=cv2.INTER_AREA)
        gain = 255 * np.array(self.cast, np.float32) ** (1 / 2.2)
        near = cv2.GaussianBlur(light, (0, 0), self.blur) ** (1 / self.gamma) * gain
        near += self.sharpening * (near - cv2.GaussianBlur(near, (0, 0), 1.5))
        near += self.noise * np.random.default_rng(self.seed).standard_normal(
            near.shape, np.float32
        )
        file = io.BytesIO()
        Image.fromarray(near.round().clip(0, 255).astype(np.uint8)).save(
            file, "JPEG", quality=self.quality
        )
        colour = (gain * self.background / 255).round().clip(0, 255).astype(int)
        image = Image.new("RGB", self.size, tuple(colour))
        image.paste(Image.open(file), (left, top))
        return np.array(image)

    def photo(self, exif=True):
        return Photo.from_pixels(self.pixels(), focal_px=self.focal if exif else None)
