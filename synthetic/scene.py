"""A rendered photo with its truth."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from woundtrack.core.geometry import Pixels, Point
from woundtrack.core.scale import Scale
from woundtrack.synthetic.decal import draw_decal
from woundtrack.synthetic.layout import lay_out, measured_size_cm
from woundtrack.synthetic.sensor import expose
from woundtrack.synthetic.skin import draw_skin
from woundtrack.synthetic.spec import SceneSpec
from woundtrack.synthetic.sprites import card_sprite, corners_of, square_sprite
from woundtrack.synthetic.wound import draw_wound

MARKER_RESOLUTIONS = (100, 200, 400)
"""Pixels a centimetre that put every printed edge on a whole pixel."""


@dataclass(frozen=True, eq=False)
class Scene:
    spec: SceneSpec
    pixels: Pixels
    """Before JPEG loss."""
    labels: NDArray[np.uint8]
    """The `Tissue` at each pixel's centre, or 0."""
    wound_areas_cm2: tuple[float, ...]
    """Of each whole wound, even where the frame cuts it or another overlaps it."""
    scale: Scale
    """Onto the skin, in the axes of `WoundSpec.centre_cm`. It holds without a marker too."""
    marker_corners: tuple[Point, ...]
    """Clockwise from the marker's own top left, inside the square's border. Empty if none."""
    focal_px: float

    @property
    def area_cm2(self) -> float:
        return sum(self.wound_areas_cm2, 0.0)

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        self._write(file, "JPEG")
        return file.getvalue()

    def save(self, path: Path | str) -> None:
        """In the format that the name's ending asks for."""
        self._write(Path(path), None)

    def _write(self, file: io.BytesIO | Path, file_format: str | None) -> None:
        exif = Image.Exif()
        exif[ExifTags.Base.Software] = "woundtrack synthetic scene"
        details = exif.get_ifd(ExifTags.IFD.Exif)
        if self.spec.exif_focal_length:
            details[ExifTags.Base.FocalLengthIn35mmFilm] = self.spec.focal_length_35mm
        if self.spec.taken_at:
            details[ExifTags.Base.DateTimeOriginal] = f"{self.spec.taken_at:%Y:%m:%d %H:%M:%S}"
        image = Image.fromarray(self.pixels)
        image.save(file, file_format, quality=self.spec.jpeg_quality, exif=exif.tobytes())


def render(spec: SceneSpec) -> Scene:
    layout = lay_out(spec)
    camera = layout.camera
    photo, surface = draw_skin(spec, layout)
    labels = np.zeros(photo.shape[:2], np.uint8)
    for wound, outline in zip(spec.wounds, layout.outlines, strict=True):
        draw_wound(photo, labels, surface, wound, outline, spec.glare)
    for sprite, pose in layout.props:
        draw_decal(photo, camera, sprite, pose, shadow=0.5)

    corners: tuple[Point, ...] = ()
    if marker := layout.marker:
        needed = 1.2 * camera.pixels_per_cm(marker.centre)
        fine = next((r for r in MARKER_RESOLUTIONS if r >= needed), MARKER_RESOLUTIONS[-1])
        sprite = card_sprite(fine) if spec.marker == "card" else square_sprite(spec.square, fine)
        # A shadow would shift the edges that measurements are judged against.
        draw_decal(photo, camera, sprite, marker, shadow=0)
        seen = marker.project(camera, corners_of(measured_size_cm(spec)))
        corners = tuple((x, y) for x, y in seen.tolist())

    homography = tuple(map(tuple, camera.to_cm.tolist()))
    return Scene(
        spec=spec,
        pixels=expose(photo, spec),
        labels=labels,
        wound_areas_cm2=tuple(outline.area_cm2 for outline in layout.outlines),
        scale=Scale(spec.marker or "rectangle", homography, corners, spec.tilt_degrees),
        marker_corners=corners,
        focal_px=camera.focal_px,
    )
