"""A round of rating in the dashboard: its photos, its panel, and its consensus as a data set."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path

from woundtrack.core.errors import InputError
from woundtrack.core.photo import Photo, open_photo
from woundtrack.core.photo_file import PhotoFile
from woundtrack.records.files import checksum_of
from woundtrack.records.ratings import Ratings, Round
from woundtrack.research.agreement.panel import NOT_BY_ALL, Panel, RatedPhoto, rated_by_all
from woundtrack.research.agreement.report import write_masks
from woundtrack.research.agreement.votes import Tally
from woundtrack.research.dataset_index import INDEX, SPLIT, UNLABELLED, write_table
from woundtrack.research.datasets import IMAGES, Case, read_cases
from woundtrack.research.new_folder import new_folder
from woundtrack.research.workspace import Workspace

WITHHELD = "hidden until you have rated them yourself"

_TALLIES_KEPT = 20_000


def checksums_of(dataset: Path, split: str | None = None) -> dict[str, str]:
    """What a round is opened with. It raises for a photo that is missing."""
    return {case.id: checksum_of(_read(case).data) for case in read_cases(dataset, split)}


def photo_of(workspace: Workspace, round: Round, name: str) -> Photo:
    """Never its masks."""
    return open_photo(_unchanged(round, _cases(workspace, round), name).data, name)


def panel_of(ratings: Ratings, raters: Sequence[str]) -> Panel:
    by_rater = [ratings.by_rater.get(rater, {}) for rater in raters]
    names = ratings.round.checksums.keys()
    common = rated_by_all(names, by_rater)
    photos = [
        RatedPhoto(name, tuple(own[name] for own in by_rater), ratings.refined.get(name))
        for name in common
    ]
    left_out = {
        WITHHELD: sorted(ratings.withheld),
        NOT_BY_ALL: sorted(names - ratings.withheld - set(common)),
    }
    return Panel({rater: ratings.round.rated[rater] for rater in raters}, photos, left_out)


@lru_cache(_TALLIES_KEPT)
def tally_of(photo: RatedPhoto) -> Tally:
    """Stored labels are known by their content, so a new rating is never taken for an old one."""
    return photo.votes().tally()


def write_consensus(workspace: Workspace, round: Round, panel: Panel) -> str:
    """As a new data set, whose name is returned. Splits and groups carry over."""
    stem, cases, rows = f"{round.dataset}-consensus", _cases(workspace, round), []
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(one for one in names if not (workspace.datasets_dir / one).exists())
    with new_folder(workspace.datasets_dir / name) as made:
        (made / IMAGES).mkdir()
        for photo in panel.photos:
            file, case = _unchanged(round, cases, photo.name), cases[photo.name]
            (made / IMAGES / case.image.name).write_bytes(file.data)
            write_masks(made, case.id, photo.votes().consensus)
            split = "" if case.split == UNLABELLED else case.split
            rows.append({**case.columns, SPLIT: split})
        write_table(made / INDEX, rows)
    return name


def _cases(workspace: Workspace, round: Round) -> dict[str, Case]:
    if not (folder := workspace.datasets.get(round.dataset)):
        raise InputError(f"The data set “{round.dataset}” is not on this server. Put it back.")
    return {case.id: case for case in read_cases(folder)}


def _unchanged(round: Round, cases: dict[str, Case], name: str) -> PhotoFile:
    file = _read(cases[name]) if name in cases else None
    if not file or checksum_of(file.data) != round.checksums[name]:
        raise InputError(f"“{name}” is not the photo that this round opened with. Put that back.")
    return file


def _read(case: Case) -> PhotoFile:
    return PhotoFile.read(case.image, case.image.name)
