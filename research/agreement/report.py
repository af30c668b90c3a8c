"""A folder of results.

agreement.json, photos.csv     the figures, together and for each photo and rater
maps/NAME.png                  how many raters marked each pixel
consensus/wound, /tissue       masks, as a data set holds them
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.research.agreement.figures import Agreement, ShareRule
from woundtrack.research.agreement.icc import MIN_RATERS
from woundtrack.research.agreement.maps import sheet
from woundtrack.research.agreement.panel import Panel, RatedPhoto
from woundtrack.research.agreement.votes import Region
from woundtrack.research.dataset_index import write_table
from woundtrack.research.datasets import TISSUE, WOUND
from woundtrack.research.masks import SOME_TISSUE, write_mask
from woundtrack.research.new_folder import new_parts

SUMMARY, TABLE, MAPS, CONSENSUS = PARTS = ("agreement.json", "photos.csv", "maps", "consensus")

Progress = Callable[[Sequence[RatedPhoto]], Iterable[RatedPhoto]]

_LONGEST_STEM = 60


def write_report(
    panel: Panel, rule: ShareRule, out: Path, progress: Progress = iter
) -> dict[str, Any]:
    """Returns the summary. An earlier report in `out` is replaced once this one is whole."""
    if not (out / SUMMARY).is_file() and (others := [x for x in PARTS if (out / x).exists()]):
        raise InputError(f"{out / others[0]} is not from `agreement`. Give --out another folder.")
    with new_parts(out, PARTS) as made:
        for folder in (MAPS, CONSENSUS):
            (made / folder).mkdir()
        tallies, stems = [], set[str]()
        for photo in progress(panel.photos):
            votes = photo.votes()
            tallies.append(tally := votes.tally())
            if votes.raters >= MIN_RATERS and tally.by_any[Region.WOUND]:
                stem = _unused_stem(photo.name, stems)
                marked = [one for one in Region if one <= Region.ESCHAR or tally.by_any[one]]
                picture = Image.fromarray(sheet(votes, marked))
                picture.save(made / MAPS / f"{stem}.png", compress_level=1)
                write_masks(made / CONSENSUS, stem, votes.consensus)
        agreement = Agreement(panel, tallies, rule)
        summary = agreement.summary()
        write_table(made / TABLE, agreement.rows())
        (made / SUMMARY).write_text(as_json(summary), encoding="utf-8")
    return summary


def as_json(summary: Mapping[str, Any]) -> str:
    return json.dumps(summary, indent=2, allow_nan=False) + "\n"


def write_masks(folder: Path, id: str, labels: LabelMap) -> None:
    """A data set has no label for epithelium, which stays wound of no named tissue."""
    values = labels.values
    wound = Region.WOUND.of(values) * np.uint8(255)
    tissue = values * ~(Region.EPITHELIAL.of(values) | (values == SOME_TISSUE))
    for part, mask in ((WOUND, wound), (TISSUE, tissue)):
        whole = LabelMap(labels.photo_size, labels.box, mask).to_array()
        write_mask(folder / part / f"{id}.png", whole)


def _unused_stem(name: str, used: set[str]) -> str:
    plain = name.removesuffix(PurePosixPath(name).suffix)
    stem = re.sub(r"[^\w .-]", "-", plain)[-_LONGEST_STEM:].lstrip(".") or "photo"
    options = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    unused = next(one for one in options if one.casefold() not in used)
    used.add(unused.casefold())
    return unused
