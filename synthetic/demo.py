"""A clinic of fictional patients, whose drawn photos go through the real pipeline."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from woundtrack.core.errors import InputError
from woundtrack.records.clinic import open_clinic
from woundtrack.records.folder import DATABASE, DEMO_NOTICE, FILES, UNFINISHED_DEMO
from woundtrack.records.history import list_authors
from woundtrack.records.inputs import ClinicSettings
from woundtrack.synthetic.demo_stories import STORIES
from woundtrack.synthetic.demo_visits import NURSE, enter_story

INVENTED = " (synthetic)"
"""Ends the name of each rater whom the demo makes up."""


def prepare_demo(data_dir: Path) -> None:
    """Makes the demo, dated back from today, unless the folder already holds it.

    One from an earlier day is made again, unless a person has entered anything in it.
    """
    folder = data_dir.expanduser()
    outdated: list[Path] = []
    if (folder / DATABASE).exists():
        if not (folder / DEMO_NOTICE).exists():
            raise InputError(
                f"{folder} holds a clinic's records. Give the demo a folder of its own."
            )
        made_on = date.fromtimestamp((folder / DEMO_NOTICE).stat().st_mtime)
        if made_on == date.today() or _holds_own_work(folder):
            return
        outdated = list(folder.glob(f"{FILES}/*/*"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=UNFINISHED_DEMO, dir=folder) as unfinished:
        made = Path(unfinished)
        _enter_stories(made)
        shutil.copytree(made / FILES, folder / FILES, dirs_exist_ok=True)
        words = "Every patient here is fictional. Delete this folder to start the demo afresh.\n"
        (folder / DEMO_NOTICE).write_text(words, encoding="utf-8")
        # Last and in one step: without its database, a folder holds no demo.
        (made / DATABASE).replace(folder / DATABASE)
        for file in outdated:
            if not (made / file.relative_to(folder)).exists():
                file.unlink()
    for abandoned in folder.glob(f"{UNFINISHED_DEMO}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def _holds_own_work(folder: Path) -> bool:
    clinic = open_clinic(folder)
    try:
        people = {name for name in list_authors(clinic, NURSE) if not name.endswith(INVENTED)}
        return people != {NURSE.name} or clinic.settings != ClinicSettings()
    finally:
        clinic.engine.dispose()


def _enter_stories(folder: Path) -> None:
    clinic = open_clinic(folder)
    # One patient's photo is drawn and filed while another's is in the networks.
    pool = ThreadPoolExecutor(2)
    try:
        list(pool.map(partial(enter_story, clinic), STORIES, count(1)))
    finally:
        pool.shutdown(cancel_futures=True)
        clinic.engine.dispose()
