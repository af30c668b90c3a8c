"""Time `agreement`, and the Agreement page in Chromium, on a small round and a large one."""

import json
import subprocess
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from benchmarks.evaluation import _time as time_view
from benchmarks.pages import Tab
from tests.browser import WOUNDTRACK, chromium, new_page, serve, serve_command, sign_in
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.dashboard import routes
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.ratings import open_round, save_rating
from woundtrack.research.agreement.exports import read_exports
from woundtrack.research.agreement.report import SUMMARY

RATERS = 3
RESEARCHER = Actor("Researcher", Role.RESEARCHER)
_RADII = {"wound_outline": 25, "granulation": 16, "slough": 10, "eschar": 5}
_ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False)


def main(photo_counts: Sequence[int] = (100, 1000), rounds: int = 5) -> None:
    # The server's own log would run into the table.
    with TemporaryDirectory() as root, redirect_stdout(StringIO()):
        columns = _measure(Path(root), photo_counts, rounds)
    print(f"A view is until answered (and until drawn). A later one is the median of {rounds}.\n")
    counts = " | ".join(f"{count:,} photos" for count in photo_counts)
    print(f"| {RATERS} raters, 640 × 480 | {counts} |\n|---|{'--:|' * len(columns)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


def _measure(root: Path, photo_counts: Sequence[int], rounds: int) -> list[dict[str, str]]:
    clinic, columns = open_clinic(root / "clinic"), []
    for count in photo_counts:
        folder = _write_exports(root / str(count), count)
        columns.append(_time_command(folder, count))
        _store(clinic, folder)
    with serve(serve_command(clinic)) as site, chromium() as browser, new_page(browser) as page:
        sign_in(page, site, clinic, RESEARCHER)
        tab = Tab(page, site)
        for count, column in zip(photo_counts, columns, strict=True):
            url = routes.AGREEMENT.url(round=str(count))
            column["Page, first view, ms"] = "{:.0f} ({:.0f})".format(*tab.time(url))
            tab.time(routes.ANALYSE.url())
            column["Page, later views, ms"] = time_view(tab, url, rounds)
    clinic.engine.dispose()
    return columns


def _write_exports(folder: Path, count: int) -> Path:
    rng = np.random.default_rng(count)
    scales = rng.uniform(0.5, 1.4, (count, len(_RADII)))
    folder.mkdir()
    for rater in range(RATERS):
        tasks = []
        for number, own in enumerate(scales):
            regions = [
                _region(label, radius * scale * rng.normal(1, 0.1), rng)
                for (label, radius), scale in zip(_RADII.items(), own, strict=True)
            ]
            tasks.append({"data": {"image": f"{number}.jpg"}, "annotations": [{"result": regions}]})
        (folder / f"rater-{rater}.json").write_text(json.dumps(tasks))
    return folder


def _region(label: str, radius: float, rng: np.random.Generator) -> dict[str, object]:
    reach = radius * rng.normal(1, 0.04, (len(_ANGLES), 1))
    points = 50 + reach * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    value = {"points": points.tolist(), "polygonlabels": [label]}
    return {"type": "polygonlabels", "original_width": 640, "original_height": 480, "value": value}


def _time_command(folder: Path, count: int) -> dict[str, str]:
    out, start = folder / "out", perf_counter()
    command = [*WOUNDTRACK, "agreement", folder, "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = perf_counter() - start
    assert json.loads((out / SUMMARY).read_text())["photos"] == count
    return {"`agreement`, s": f"{seconds:.1f}"}


def _store(clinic: Clinic, folder: Path) -> None:
    panel = read_exports(folder)
    open_round(clinic, RESEARCHER, folder.name, "set", {one.name: "" for one in panel.photos}, None)
    for photo in panel.photos:
        for rater, drawn in zip(panel.raters, photo.ratings, strict=True):
            labels = drawn.labels()
            named = LabelMap(
                labels.photo_size, labels.box, labels.values.clip(0, int(Tissue.OTHER))
            )
            save_rating(clinic, Actor(rater, Role.NURSE), folder.name, photo.name, named)


if __name__ == "__main__":
    main()
