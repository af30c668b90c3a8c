"""Polygons from a Label Studio JSON export, under the names that their rater gave them."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np
from numpy.typing import NDArray

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.research.dataset_index import tidy
from woundtrack.research.shapes import LabelledPolygon, paint

# Passing over these would lose part of what was drawn.
_OTHER_AREAS = ("brush", "bitmask", "ellipse", "magicwand", "vector")
# A choice or a note on a region repeats its points under another type.
_POLYGONS = ("polygonlabels", "polygon", "labels")
# Beside polygons these only point at things. Alone, they would pass for a photo with no wound.
_POINTERS = ("rectangle", "keypoint")
_UPLOAD_PREFIX = re.compile(r"^/data/upload/(\d+/)?([0-9a-f]{8}-)?")


@dataclass(frozen=True, eq=False)
class Task:
    """One rater's drawing on one photo."""

    image: str
    """The photo's path, without what Label Studio adds to it. The same in every project."""
    rater: str
    size: Size | None
    """Of the photo as the rater saw it. Unknown when they drew nothing."""
    polygons: tuple[LabelledPolygon, ...]
    fields: Mapping[str, str]
    """What else the task says of the photo, such as `patient_id`."""

    @property
    def labels(self) -> set[str]:
        return {polygon.label for polygon in self.polygons}

    def paint(self, values: Mapping[str, int], size: Size) -> NDArray[np.uint8]:
        """Only the labels in `values`, at any size. Paint outlines and tissues in two calls."""
        return paint(self.polygons, size, values)


def read_tasks(export: Path) -> list[Task]:
    """One for each submitted annotation. Skipped tasks, drafts and predictions give none."""
    try:
        return [task for entry in json.loads(export.read_bytes()) for task in _tasks(entry)]
    except InputError as error:
        raise InputError(f"{export}: {error}") from error
    except (AttributeError, LookupError, TypeError, ValueError, StopIteration) as error:
        raise InputError(
            f"{export}: not a whole Label Studio export. Export the project as JSON, not JSON-MIN."
        ) from error


def as_uploaded(name: str) -> str:
    """What Label Studio keeps of a file's name."""
    return re.sub(r"[^-\w./]", "", tidy(name).replace(" ", "_"))


def _tasks(entry: dict[str, Any]) -> Iterator[Task]:
    fields = {key: str(value) for key, value in entry["data"].items() if np.isscalar(value)}
    image = _photo_path(fields.pop("image" if "image" in fields else next(iter(fields))))
    for annotation in entry["annotations"]:
        if annotation.get("was_cancelled"):
            continue
        regions = annotation["result"]
        size = next(
            (
                Size(int(region["original_width"]), int(region["original_height"]))
                for region in regions
                if "original_width" in region
            ),
            None,
        )
        rater = annotation.get("completed_by", "")
        name = rater.get("email") or rater["id"] if isinstance(rater, dict) else rater
        yield Task(image, str(name), size, tuple(_polygons(image, regions)), fields)


def _polygons(image: str, regions: list[dict[str, Any]]) -> Iterator[LabelledPolygon]:
    # With separate Polygon and Labels tags, a region comes twice under one id, once with its label.
    named = {region.get("id") for region in regions if region["value"].get("labels")}
    polygons = [one for one in regions if one["type"] in _POLYGONS and one["value"].get("points")]
    refused = _OTHER_AREAS if polygons else _OTHER_AREAS + _POINTERS
    if kind := next((one["type"] for one in regions if one["type"].startswith(refused)), None):
        raise InputError(f"{image} has a region of type {kind}, and only polygons are read")
    for region in polygons:
        value = region["value"]
        if region["type"] == "polygon" and region.get("id") in named:
            continue
        if region.get("image_rotation"):
            raise InputError(f"{image} was rotated in Label Studio. Turn it back and update it.")
        labels = value.get("polygonlabels") or value.get("labels") or []
        if len(labels) != 1:
            raise InputError(f"{image} has a polygon with {len(labels)} labels. Give it one.")
        yield LabelledPolygon(str(labels[0]), np.array(value["points"], float) / 100)


def _photo_path(address: str) -> str:
    if not address.startswith("/data/") and "://" not in address:
        return address.replace("\\", "/")
    url = urlsplit(address)
    local = parse_qs(url.query).get("d")
    return (local[0] if local else _UPLOAD_PREFIX.sub("", unquote(url.path))).replace("\\", "/")
