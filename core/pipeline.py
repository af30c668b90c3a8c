"""Detect, crop, segment the wound, segment tissue, intersect, and measure."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.assessment import Assessment
from woundtrack.core.confidence import judge
from woundtrack.core.detection import detect
from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.core.marker import find_markers
from woundtrack.core.measurement import measure
from woundtrack.core.outline_file import read_outline
from woundtrack.core.photo import Photo, open_photo
from woundtrack.core.photo_file import PhotoSource
from woundtrack.core.quality import advise
from woundtrack.core.scale import Scale
from woundtrack.core.segmentation import Segmenter
from woundtrack.core.subject import Subject
from woundtrack.models.model_set import SHIPPED, ModelSet, ModelSetError, load_models

# Part of `model_version`. Raise it when a change here moves outlines, so that charts mark the step.
REVISION = 1

Outline = PhotoSource | NDArray[np.generic] | LabelMap


def analyze(
    photo: PhotoSource | Photo,
    *,
    outline: Outline | None = None,
    scale: Scale | None = None,
    head_degrees: float = 0,
    models: str | os.PathLike[str] | ModelSet | None = None,
    look_at: LabelMap | None = None,
    intersect: bool = True,
) -> Assessment:
    """Assess the wounds in a photo. Raises InputError when something given cannot be used.

    `outline` replaces the model's: a mask the size of the upright photo, where non-zero is wound.
    `scale` replaces the marker's. `head_degrees` is where the head lies, clockwise from the top.
    For ablations, the boxes of `look_at` replace those detected, and without `intersect` each
    crop is labelled whole.
    """
    photo = photo if isinstance(photo, Photo) else open_photo(photo)
    given = None if outline is None else _as_labels(outline, photo)
    if scale and (np.clip(scale.points, 0, photo.size) != scale.points).any():
        raise InputError(f"{photo.name}: a point of the scale lies outside its {_size_of(photo)}")
    models = models if isinstance(models, ModelSet) else open_models(models)

    markers = find_markers(photo)
    marker = markers.best
    subject = Subject(photo, markers.footprints, marker.colour_gain if marker else None)
    segmenter = Segmenter(subject, models)
    if known := given or look_at:
        looks = segmenter.cover(known)
    else:
        looks = segmenter.confirm(detect(subject, models))
        looks = looks or segmenter.confirm(detect(subject, models, second_look=True))
    inside = given if intersect else LabelMap.from_array(np.ones(photo.size[::-1], np.uint8))
    labels = segmenter.label(looks, inside)

    if scale:
        marker = None
    elif marker:
        scale = marker.scale
    measurement = measure(labels, scale, head_degrees)
    warnings = advise(photo, labels, measurement, scale, marker)
    confidence = judge(looks, models.calibration) if looks and not known else None
    return Assessment(
        labels,
        measurement,
        scale,
        warnings,
        f"{models.version}.{REVISION}",
        photo.taken_at,
        confidence,
    )


def open_models(folder: str | os.PathLike[str] | None = None) -> ModelSet:
    """The shipped set, or the one in a folder. Each is loaded once a process."""
    try:
        return load_models(Path(folder).resolve() if folder else SHIPPED)
    except ModelSetError as error:
        raise InputError(str(error)) from error


def _as_labels(outline: Outline, photo: Photo) -> LabelMap:
    if not isinstance(outline, np.ndarray | LabelMap):
        outline = read_outline(outline, photo.size)
    if isinstance(outline, np.ndarray) and outline.ndim == 2:
        outline = LabelMap.from_array(np.not_equal(outline, 0).view(np.uint8))
    if not isinstance(outline, LabelMap) or outline.photo_size != photo.size:
        raise InputError(f"{photo.name}: the outline must be one channel of {_size_of(photo)}")
    return outline


def _size_of(photo: Photo) -> str:
    return f"{photo.size.width} × {photo.size.height} pixels"
