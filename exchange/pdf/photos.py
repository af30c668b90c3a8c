"""A wound's first and latest photos, at one true scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO

import cv2
import numpy as np
from PIL import Image
from reportlab.lib.colors import black, white
from reportlab.lib.utils import ImageReader

from woundtrack.core.geometry import Floats
from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.core.same_scale import VIEW_PIXELS, Shot, View, at_same_scale
from woundtrack.exchange.confirmed import Traced, confirmed_visits, tracings_of
from woundtrack.exchange.pdf.drawing import Sketch, fill_tissue, pen, polygons
from woundtrack.exchange.pdf.type import RULE, Drawn
from woundtrack.records.errors import MissingFileError
from woundtrack.records.exports import StoredPhoto
from woundtrack.records.views import WoundChart

_TINT_OPACITY = 0.4
_OUTLINE_TOLERANCE_PIXELS = 0.8
_BAR_CM = (1, 2, 5, 10, 20, 50)
# Each tissue as channels that are on or off, so that it can be redrawn as its photo is.
_INKS = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)], np.uint8)


@dataclass(frozen=True, eq=False)
class Picture:
    day: date
    traced: Traced
    jpeg: bytes | None = None
    """None when a file is missing."""
    edges: Sequence[Floats] = ()
    tissues: Mapping[Tissue, Sequence[Floats]] | None = None
    pixels_per_cm: float | None = None


class _Jpeg(ImageReader):  # type: ignore[misc]
    """A JPEG is embedded as it is. Reportlab would decode it only to name it by its pixels."""

    _dataA = None  # noqa: N815

    def getRGBData(self) -> bytes:  # noqa: N802
        return bytes(self.jpeg_fh().read())


def first_and_latest(chart: WoundChart) -> list[Picture]:
    """One if they are the same. They are still to be `developed`."""
    every = [
        Picture(seen.day, traced)
        for visit, seen in confirmed_visits(chart)
        for traced in tracings_of(visit)
        if traced.photo
    ]
    return every[:1] + every[1:][-1:]


def developed(pictures: Sequence[Picture], stored: Mapping[str, StoredPhoto]) -> list[Picture]:
    shots = {}
    for picture in pictures:
        assert picture.traced.photo
        try:
            shots[picture] = _shot(stored[picture.traced.photo.id], picture.traced)
        except MissingFileError:
            continue
    inked = [replace(shot, pixels=_inked(shot)) for shot in shots.values()]
    views = at_same_scale([*shots.values(), *inked])
    pairs = dict(zip(shots, zip(views, views[len(shots) :], strict=False), strict=True))
    return [_with_view(one, *pairs[one]) if one in pairs else one for one in pictures]


def _shot(stored: StoredPhoto, traced: Traced) -> Shot:
    outline, tracing = stored.outline(), traced.tracing
    pixels = np.asarray(Image.open(BytesIO(stored.jpeg())))
    # A scale that gave the wound no size cannot give its picture one.
    scale = None if tracing.outlined and not tracing.sizes else outline.scale
    return Shot(pixels, outline.labels, scale, outline.head_degrees or 0)


def _inked(shot: Shot) -> np.ndarray:
    size = shot.pixels.shape[1::-1]
    labels = cv2.resize(shot.labels.to_array(), size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.asarray(_INKS.take(np.asarray(labels, np.uint8), axis=0))


def _with_view(picture: Picture, view: View, inked: View) -> Picture:
    jpeg, tissues = BytesIO(), {}
    Image.fromarray(view.pixels).save(jpeg, "JPEG", quality=85)
    for tissue in Tissue:
        low = _INKS[tissue] // 255 * 128
        mask = cv2.inRange(inked.pixels, low, low + 127)
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        if shapes := [shape + 0.5 for shape in _simplified(contours)]:
            tissues[tissue] = shapes
    edges = _simplified(view.edges)
    return Picture(picture.day, picture.traced, jpeg.getvalue(), edges, tissues, view.pixels_per_cm)


def _simplified(shapes: Sequence[np.ndarray]) -> list[Floats]:
    fewer = (
        cv2.approxPolyDP(shape.astype(np.float32), _OUTLINE_TOLERANCE_PIXELS, True)[:, 0]
        for shape in shapes
    )
    return [np.asarray(shape, np.float64) for shape in fewer if len(shape) > 2]


def photo(picture: Picture, side: float, palette: Palette | None) -> Drawn:
    """Bare without a palette."""

    def paint(canvas: Drawn) -> None:
        if picture.jpeg is None:
            canvas.drawCentredString(side / 2, side / 2, "This photo’s file is missing.")
        else:
            canvas.drawImage(_Jpeg(BytesIO(picture.jpeg)), 0, 0, side, side)
            if palette:
                _draw_overlay(canvas, picture, side, palette)
            _draw_scale(canvas, picture.pixels_per_cm, side)
        with pen(canvas, RULE):
            canvas.rect(0, 0, side, side)

    return Sketch(side, side, paint)


def _draw_overlay(canvas: Drawn, picture: Picture, side: float, palette: Palette) -> None:
    def path(shapes: Sequence[Floats]) -> Drawn:
        on_paper = (shape * (1, -1) * side / VIEW_PIXELS + (0, side) for shape in shapes)
        return polygons(canvas, [shape.round(2).tolist() for shape in on_paper])

    for tissue, shapes in (picture.tissues or {}).items():
        fill_tissue(canvas, path(shapes), (0, 0, side, side), tissue, palette, _TINT_OPACITY)
    # White on black shows on any skin.
    for colour, width in ((black, 1.5), (white, 0.7)) if picture.edges else ():
        with pen(canvas, colour, width):
            canvas.setLineJoin(1)
            canvas.drawPath(path(picture.edges))


def _draw_scale(canvas: Drawn, pixels_per_cm: float | None, side: float) -> None:
    words, length = "No scale", 0.0
    if pixels_per_cm:
        points_per_cm = pixels_per_cm * side / VIEW_PIXELS
        cm = max((one for one in _BAR_CM if one * points_per_cm <= side / 3), default=_BAR_CM[0])
        words, length = f"{cm} cm", cm * points_per_cm
    gap = 3 * bool(length)
    with pen(canvas, white):
        canvas.rect(3, 3, length + gap + canvas.stringWidth(words) + 6, 11, stroke=0, fill=1)
    with pen(canvas, black):
        canvas.rect(6, 7, length, 3, stroke=0, fill=int(bool(length)))
        canvas.drawString(6 + length + gap, 6, words)
