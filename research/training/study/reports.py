"""A run's scores as a small JSON file."""

import json
from pathlib import Path
from typing import Any

from woundtrack.core.errors import InputError

Report = dict[str, Any]


def write_report(path: Path, report: Report) -> None:
    """Whole or not at all, since a report marks its run as done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
    unfinished.replace(path)


def read_report(path: Path) -> Report:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: not a run's scores: {error}") from error
