"""A data set's index.csv, which people edit in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from woundtrack.core.errors import InputError

INDEX = "index.csv"
ID, SPLIT, GROUP = "id", "split", "group"
EDITED = "edited"
"""In a clinic's own set: yes where a person changed the model's mask, and otherwise no."""
TRAIN, VAL, TEST, UNLABELLED = SPLITS = ("train", "val", "test", "unlabelled")

_DELIMITERS = ",;\t"
_FORMULA = re.compile(r"(?![-+][\d.,]*$)[-+=@]")

Row = dict[str, str]


def read_index(folder: Path) -> list[Row]:
    """Every row has every column, `split` and `group` too. Headings and splits are lower case."""
    index = folder / INDEX
    if not index.is_file():
        raise InputError(f"{folder}: not a data set, since it has no {INDEX}")
    try:
        rows = _rows(index.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f'{index}: it is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except (InputError, csv.Error) as error:
        raise InputError(f"{index}: {error}") from error
    return rows


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """For Excel, with no cell that it would run. The file is replaced whole or not at all."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    unfinished = path.with_name(f".{path.name}.unfinished")
    with unfinished.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_defused, headings))
        writer.writerows([_defused(row.get(heading)) for heading in headings] for row in rows)
    unfinished.replace(path)


def tidy(text: str) -> str:
    """The same for a name typed on Windows and a file's name on macOS."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def is_plain_name(name: str) -> bool:
    """Whether a file of this name stays in its folder, on any system."""
    return bool(name.strip(".")) and not any(c in "/\\:" or c < " " for c in name)


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _cell(text: str) -> str:
    return tidy(text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text)


def _rows(text: str) -> list[Row]:
    lines = io.StringIO(text).readlines()
    top, delimiter = _heading_line(lines)
    reader = csv.reader(lines[top:], delimiter=delimiter, skipinitialspace=True, strict=True)
    headings = [_cell(cell).lower() for cell in next(reader)]
    if repeated := _repeated(filter(None, headings)):
        raise InputError(f"two columns are headed {repeated}")
    rows = []
    for line in reader:
        cells, where = list(map(_cell, line)), f"line {top + reader.line_num}"
        if not any(cells) or [cell.lower() for cell in cells] == headings:
            continue
        row = {ID: "", SPLIT: "", GROUP: ""} | dict.fromkeys(filter(None, headings), "")
        for heading, cell in zip(headings + [""] * len(cells), cells, strict=False):
            if heading:
                row[heading] = cell
            elif cell:
                raise InputError(f'{where}: "{cell}" is in a column with no heading')
        if not is_plain_name(row[ID]):
            raise InputError(f'{where}: the id "{row[ID]}" is not a file\'s name without a folder')
        rows.append(row | {SPLIT: row[SPLIT].lower()})
    if repeated := _repeated(row[ID] for row in rows):
        raise InputError(f"more than one row has the id {repeated}")
    return rows


def _heading_line(lines: Sequence[str]) -> tuple[int, str]:
    """Its number, since a title may stand above it, and its delimiter."""
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            if ID in (cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)):
                return number, delimiter
    raise InputError(f'no column is headed "{ID}"')


def _repeated(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name, count in Counter(names).items() if count > 1)
