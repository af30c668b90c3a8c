"""`analyze` over many photos."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from woundtrack.cli.console import complain, printable, with_progress
from woundtrack.cli.results import LABELS, OVERLAY, Result, ResultFolder, result_of
from woundtrack.core import wording
from woundtrack.core.assessment import CHECK_MESSAGE, Advice, Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.manual_scale import scale_from_rectangle, scale_from_ruler
from woundtrack.core.overlapped import overlapped
from woundtrack.core.palette import Palette
from woundtrack.core.photo import Photo, open_photo
from woundtrack.core.photo_file import PhotoFile, looks_like_photo
from woundtrack.core.pipeline import analyze
from woundtrack.core.scale import Scale
from woundtrack.models.model_set import ModelSet

# Larger photos take turns, so that a folder of them needs no more memory than one does.
LARGE_PIXELS = 25 * 10**6
_ONE_LARGE_PHOTO = Lock()


@dataclass(frozen=True)
class Request:
    """What applies to every photo of a run."""

    models: ModelSet
    outline: Path | None
    head_degrees: float
    ruler: Sequence[float] | None
    rectangle: Sequence[float] | None
    palette: Palette

    def check_fits(self, sources: Sequence[Path]) -> None:
        """One photo's outline or points would give any other photo wrong sizes."""
        mask_folder = self.outline and self.outline.is_dir()
        if len(sources) > 1 and (self.ruler or self.rectangle):
            raise InputError(f"points give the scale of one photo, not of {len(sources)}")
        if len(sources) > 1 and self.outline and not mask_folder:
            raise InputError(
                f"{self.outline} outlines one photo. For several, give a folder of masks"
            )
        ((stem, count),) = Counter(source.stem.casefold() for source in sources).most_common(1)
        if mask_folder and count > 1:
            raise InputError(
                f"{count} photos are called {stem}, so their masks cannot be told apart"
            )

    def fulfil(self, source: Path) -> Result:
        if source.is_dir():
            raise InputError(f"{source}: the folder holds no photos")
        file = PhotoFile.read(source, str(source))
        is_large = math.prod(file.header().size) > LARGE_PIXELS
        with _ONE_LARGE_PHOTO if is_large else nullcontext():
            photo = open_photo(file.data, file.name)
            return result_of(source, file.data, photo, self._assess(photo, source), self.palette)

    def _assess(self, photo: Photo, source: Path) -> Assessment:
        outline = self.outline
        if outline and outline.is_dir():
            outline = outline / f"{source.stem}.png"
        return analyze(
            photo,
            outline=outline,
            scale=self._scale(photo),
            head_degrees=self.head_degrees,
            models=self.models,
        )

    def _scale(self, photo: Photo) -> Scale | None:
        if self.ruler:
            x1, y1, x2, y2, cm = self.ruler
            return scale_from_ruler((x1, y1), (x2, y2), cm)
        if self.rectangle:
            *corners, width, height = self.rectangle
            points = list(zip(corners[::2], corners[1::2], strict=True))
            return scale_from_rectangle(points, width, height, photo.size, photo.focal_px)
        return None


def find_photos(paths: Sequence[Path]) -> Iterator[Path]:
    """Folders are searched all the way down, leaving out hidden files and earlier results."""
    for path in paths:
        found = [
            file
            for file in sorted(path.rglob("*"))
            if not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not file.name.endswith((LABELS, OVERLAY))
            and file.is_file()
            and looks_like_photo(file)
        ]
        yield from found or [path]


def run_batch(sources: Sequence[Path], request: Request, results: ResultFolder) -> int:
    """Returns how many photos could not be read."""
    table = Table(
        *(Column(name, overflow="fold") for name in ("Photo", "Area", "Tissue", "Warnings"))
    )
    advised: set[Advice] = set()
    try:
        outcomes = overlapped(request.fulfil, sources)
        for source, outcome in zip(with_progress(sources, "Analysing"), outcomes, strict=True):
            try:
                result = outcome.result()
                stem, assessment = results.add(result), result.assessment
            except (InputError, OSError, MemoryError) as error:
                cause = "not enough memory" if isinstance(error, MemoryError) else str(error)
                message = cause if cause.startswith(str(source)) else f"{source}: {cause}"
                complain(message)
                results.add_error(source, message)
                continue
            name = source.name if stem == source.stem else f"{source}, saved as {stem}"
            table.add_row(*map(Text, (printable(name), *_cells(assessment))))
            advised.update(assessment.warnings)
    finally:
        results.write_table()
    if table.row_count:
        console = Console(markup=False, highlight=False)
        console.print(table)
        for advice in sorted(advised):
            console.print(f"{advice}: {advice.message}")
    return len(sources) - table.row_count


def _cells(assessment: Assessment) -> tuple[str, str, str]:
    total, warnings = assessment.measurement.total, " ".join(assessment.warnings)
    if total is None:
        return wording.UNKNOWN, "No wound found", warnings
    area = wording.amount(total.area_cm2, "cm²", at_least=total.at_least)
    if assessment.confidence and assessment.confidence.needs_check:
        warnings += f" {CHECK_MESSAGE}"
    if len(assessment.wounds) > 1:
        area += f" ({len(assessment.wounds)} wounds)"
    return area, wording.tissue_sentence(total.shares), warnings
