"""Time `evaluate`, and the test-set browser in Chromium, on a small data set and a large one."""

import subprocess
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from shutil import copyfile, copytree
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.pages import Tab
from tests.browser import WOUNDTRACK, chromium, new_page, serve, serve_command, sign_in
from woundtrack.dashboard import routes
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import open_clinic
from woundtrack.research.dataset_index import INDEX, write_table
from woundtrack.research.datasets import read_cases
from woundtrack.research.demo import PHOTO_COUNT, draw_dataset
from woundtrack.research.workspace import Workspace

VIEWS = {
    "Gallery": {},
    "Plots": {"view": "plots"},
    "Scores": {"view": "scores", "column": "photo"},
    "Case": {"case": "1"},
}


def main(photo_counts: Sequence[int] = (100, 1000), rounds: int = 5) -> None:
    # The server's own log would run into the table.
    with TemporaryDirectory() as root, redirect_stdout(StringIO()):
        cells = _measure(Path(root), photo_counts, rounds)
    print(f"Views are until answered (and until drawn), the median of {rounds}.\n")
    print(f"| 640 × 480 | {' | '.join(f'{count:,} photos' for count in photo_counts)} |")
    print(f"|---|{'--:|' * len(photo_counts)}")
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |")


def _measure(root: Path, photo_counts: Sequence[int], rounds: int) -> dict[str, list[str]]:
    clinic = open_clinic(root / "clinic")
    runs = Workspace(clinic.data_dir).runs_dir
    draw_dataset(root / "scenes", min(PHOTO_COUNT, *photo_counts))
    seconds = []
    for count in photo_counts:
        dataset, run = _repeated(root / "scenes", count), runs / str(count)
        start = perf_counter()
        command = [*WOUNDTRACK, "evaluate", dataset, "--out", run]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds.append(f"{perf_counter() - start:.1f}")
        copytree(run, runs / f"{count}-again")
    cells = {"`evaluate`, s": seconds}
    with serve(serve_command(clinic)) as site, chromium() as browser, new_page(browser) as page:
        sign_in(page, site, clinic, Actor("Researcher", Role.RESEARCHER))
        tab = Tab(page, site)
        for name, view in VIEWS.items():
            pairs = ({"run": str(count), "second": f"{count}-again"} for count in photo_counts)
            urls = (routes.PREDICTIONS.url(**pair, **view) for pair in pairs)
            cells[f"{name}, ms"] = [_time(tab, url, rounds) for url in urls]
    clinic.engine.dispose()
    return cells


def _repeated(scenes: Path, count: int) -> Path:
    """Drawing a scene takes longer than scoring it, so a few come again under other ids."""
    folder, cases, rows = scenes.with_name(f"{count}-photos"), read_cases(scenes), []
    for number in range(count):
        case = cases[number % len(cases)]
        for file in (case.image, *case.masks):
            (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
            copyfile(file, folder / file.parent.name / f"{number}{file.suffix}")
        rows.append({**case.columns, "id": number, "group": number // 2})
    write_table(folder / INDEX, rows)
    return folder


def _time(tab: Tab, url: str, rounds: int) -> str:
    timings = []
    for _ in range(1 + rounds):
        timings.append(tab.time(url))
        tab.time(routes.ANALYSE.url())
    # The first round loads the page's code.
    answered, drawn = map(median, zip(*timings[1:], strict=True))
    return f"{answered:.0f} ({drawn:.0f})"


if __name__ == "__main__":
    main()
