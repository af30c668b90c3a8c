"""The files that `analyze` writes."""

import csv
import hashlib
import itertools
import json
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import cv2

from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.core.measurement import Figures
from woundtrack.core.overlay import draw_overlay
from woundtrack.core.palette import Palette
from woundtrack.core.photo import Photo
from woundtrack.core.proportions import Shares

LABELS, OVERLAY, FIGURES = ".labels.png", ".overlay.jpg", ".json"
LENGTHS = ("perimeter_cm", "length_cm", "width_cm", "longest_axis_cm", "longest_axis_width_cm")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Most file systems allow 255 bytes, and the endings need some.
LONGEST_STEM_BYTES = 230
LONGEST_JPEG_SIDE = 65_500


def _describe(figures: Figures | None) -> dict[str, Any]:
    sizes = figures.dimensions if figures else None
    numbers = {
        "area_cm2": sizes and sizes.area_cm2,
        **asdict(figures.shares if figures else Shares()),
        **{f"{t.name.lower()}_cm2": sizes and sizes.tissue_cm2[t] for t in Tissue},
        **{name: sizes and getattr(sizes, name) for name in LENGTHS},
    }
    return {
        **{name: None if value is None else round(value, 4) for name, value in numbers.items()},
        "at_least": figures.at_least if figures else None,
    }


COLUMNS = [
    *("photo", "stem", "status", "wound_count"),
    *_describe(None),
    *("confidence", "needs_check"),
    *("scale_method", "taken_at", "model_version", "warning_codes", "error"),
]


@dataclass(frozen=True)
class Result:
    """One photo's files, ready to write."""

    source: Path
    assessment: Assessment
    document: dict[str, Any]
    pictures: dict[str, bytes]
    """By the ending of their names."""


def result_of(
    source: Path, content: bytes, photo: Photo, assessment: Assessment, palette: Palette
) -> Result:
    if max(photo.size) > LONGEST_JPEG_SIDE:
        raise InputError(f"{source}: no overlay can have a side over {LONGEST_JPEG_SIDE} pixels")
    total, scale = assessment.measurement.total, assessment.scale
    confidence = assessment.confidence
    document = {
        "photo": str(source),
        "photo_sha256": hashlib.sha256(content).hexdigest(),
        "status": assessment.status,
        **_describe(total),
        "warnings": [advice.message for advice in assessment.warnings],
        "warning_codes": list(assessment.warnings),
        "confidence": confidence and round(confidence.probability, 3),
        "needs_check": confidence and confidence.needs_check,
        "scale_method": scale and scale.method,
        "taken_at": assessment.taken_at and assessment.taken_at.isoformat(),
        "model_version": assessment.model_version,
        "wounds": [{"box": wound.box, **_describe(wound)} for wound in assessment.wounds],
    }
    overlay = draw_overlay(photo.view(photo.size), assessment.labels, palette)
    cv2.cvtColor(overlay, cv2.COLOR_RGB2BGR, overlay)
    pictures = {
        ending: cv2.imencode(ending, picture)[1].tobytes()
        for ending, picture in ((LABELS, assessment.labels.to_array()), (OVERLAY, overlay))
    }
    return Result(source, assessment, document, pictures)


class ResultFolder:
    """A photo's files replace only those of the same photo, in this run or an earlier one."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._claimed: set[str] = set()
        self._rows: list[dict[str, Any]] = []
        # Excel locks a file that it has open. Find that out before the work, not after.
        self._table = folder / "results.csv"
        self._table.open("a").close()

    def add(self, result: Result) -> str:
        """Returns the stem of the files written."""
        document = result.document
        stem = self._claim(result.source.stem, document["photo_sha256"])
        for ending, content in result.pictures.items():
            (self._folder / (stem + ending)).write_bytes(content)
        (self._folder / (stem + FIGURES)).write_text(json.dumps(document, indent=2) + "\n")
        codes, count = " ".join(document["warning_codes"]), len(document["wounds"])
        self._rows.append({**document, "stem": stem, "wound_count": count, "warning_codes": codes})
        return stem

    def add_error(self, source: Path, message: str) -> None:
        self._rows.append({"photo": str(source), "status": "error", "error": message})

    def write_table(self) -> None:
        """One row for each photo of this run."""
        # Without the byte order mark, Excel garbles accents.
        with self._table.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
            table.writeheader()
            table.writerows(
                {name: _as_text(cell) for name, cell in row.items()} for row in self._rows
            )

    def _claim(self, stem: str, checksum: str) -> str:
        stem = stem.encode(errors="replace")[:LONGEST_STEM_BYTES].decode(errors="ignore")
        for name in itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2))):
            # Windows and macOS take names that differ only in case or accent form for one file.
            folded = unicodedata.normalize("NFC", name).casefold()
            earlier = self._folder / (name + FIGURES)
            if folded not in self._claimed and (
                not earlier.exists() or checksum.encode() in earlier.read_bytes()
            ):
                self._claimed.add(folded)
                break
        return name


def _as_text(cell: object) -> object:
    """A spreadsheet would run a file name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
