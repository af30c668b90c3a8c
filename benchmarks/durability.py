"""Kills saving processes, and has several save at once, then counts what is lost or doubled.

Run it under `.ci/with-services` to include PostgreSQL and S3.
"""

import argparse
import multiprocessing
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Barrier
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from PIL import Image

from tests import services
from tests.records.builders import NURSE, add_wound, assessment
from woundtrack.core.healing.findings import Findings
from woundtrack.records import photos, visits, wounds
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.storage import LOCAL, Storage
from woundtrack.records.verify import verify

VISITS_A_WOUND = 20
SENT_TWICE = 10
"""Every tenth visit is also saved by a second process at the same time, as after a double click."""

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.records.builders", "woundtrack.records.verify"])


@dataclass(frozen=True)
class Tally:
    acknowledged: int
    lost: int
    duplicated: int
    damage: int
    """Lines that `verify` gave."""

    @property
    def is_clean(self) -> bool:
        return self.acknowledged > 0 and not (self.lost or self.duplicated or self.damage)


def kill_savers(folder: Path, storage: Storage, kills: int) -> Tally:
    """Each dies at a random moment after its first save. `verify` follows every twentieth."""
    chance, damage = random.Random(0), 0
    saved: dict[str, list[str]] = {}
    clinic = open_clinic(folder, storage=storage)
    for left in reversed(range(kills)):
        wound_id, (heard, told) = add_wound(clinic).id, _processes.Pipe(duplex=False)
        clinic.engine.dispose()
        saver = _processes.Process(target=_save_for_ever, args=(folder, storage, wound_id, told))
        saver.start()
        told.close()
        first, seconds = heard.recv()
        sleep(chance.uniform(0, seconds))
        saver.kill()
        saver.join()
        saved[wound_id] = [first]
        with heard, suppress(EOFError):
            while True:
                saved[wound_id].append(heard.recv()[0])
        clinic = open_clinic(folder, storage=storage)
        if left % 20 == 0:
            damage += len(verify(clinic).damage)
    return _tally(clinic, saved, damage, unacknowledged_a_wound=1)


def save_at_once(folder: Path, storage: Storage, processes: int, visit_count: int) -> Tally:
    """Consecutive visits go to different processes and the same wound, so that they contend."""
    clinic = open_clinic(folder, storage=storage)
    saved: dict[str, list[str]] = {}
    shares: list[list[tuple[str, str]]] = [[] for _ in range(processes)]
    for number in range(visit_count):
        if number % VISITS_A_WOUND == 0:
            wound_id = add_wound(clinic).id
        saved.setdefault(wound_id, []).append(visit_id := f"visit-{number}")
        for turn in range(number, number + 1 + (number % SENT_TWICE == 0)):
            shares[turn % processes].append((wound_id, visit_id))
    start = _processes.Barrier(processes)
    savers = [
        _processes.Process(target=_save_share, args=(folder, storage, share, start))
        for share in shares
    ]
    for saver in savers:
        saver.start()
    for saver in savers:
        saver.join()
    if any(saver.exitcode for saver in savers):
        raise RuntimeError("a save was refused")
    return _tally(clinic, saved, len(verify(clinic).damage))


def _photo(visit_id: str) -> bytes:
    content = BytesIO()
    Image.frombytes("RGB", (160, 120), random.Random(visit_id).randbytes(160 * 120 * 3)).save(
        content, "JPEG"
    )
    return content.getvalue()


def _save(clinic: Clinic, wound_id: str, visit_id: str) -> None:
    ids = (f"photo-{visit_id}", visit_id, wound_id)
    visit = photos.add_photo(clinic, NURSE, *ids, _photo(visit_id), assessment(20))
    details = VisitDetails(day=clinic.today(), findings=Findings(pain=2))
    visits.confirm_visit(clinic, NURSE, visit_id, details, visit.version)


def _save_for_ever(folder: Path, storage: Storage, wound_id: str, told: Connection) -> None:
    clinic = open_clinic(folder, storage=storage)
    for number in count():
        start = monotonic()
        _save(clinic, wound_id, visit_id := f"{wound_id}-{number}")
        told.send((visit_id, monotonic() - start))


def _save_share(
    folder: Path, storage: Storage, share: Sequence[tuple[str, str]], start: Barrier
) -> None:
    start.wait()
    clinic = open_clinic(folder, storage=storage)
    for wound_id, visit_id in share:
        _save(clinic, wound_id, visit_id)


def _tally(
    clinic: Clinic, saved: dict[str, list[str]], damage: int, unacknowledged_a_wound: int = 0
) -> Tally:
    """A visit is there only if it is confirmed, with its findings and the very photo."""
    lost = duplicated = 0
    for wound_id, visit_ids in saved.items():
        filed = wounds.get_wound(clinic, NURSE, wound_id).visits
        whole = {
            visit.id
            for visit in filed
            if visit.confirmed_at
            and visit.details.findings.pain == 2
            and photos.read_photo(clinic, NURSE, visit.photos[0].id, "original") == _photo(visit.id)
        }
        lost += len(set(visit_ids) - whole)
        duplicated += max(0, len(filed) - len(visit_ids) - unacknowledged_a_wound)
        duplicated += sum(len(one.photos) > 1 or len(one.photos[0].revisions) > 2 for one in filed)
    clinic.engine.dispose()
    return Tally(sum(map(len, saved.values())), lost, duplicated, damage)


@contextmanager
def _place(is_local: bool) -> Iterator[tuple[Path, Storage]]:
    storage = nullcontext(LOCAL) if is_local else services.hospital_storage()
    with TemporaryDirectory() as folder, storage as chosen:
        yield Path(folder), chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, size in {"--kills": 200, "--processes": 8, "--visits": 1000}.items():
        parser.add_argument(name, type=int, default=size)
    parser.add_argument("--only", choices=["SQLite", "PostgreSQL"], default="")
    sizes = parser.parse_args()
    trials = {
        f"{sizes.kills} kills": (kill_savers, sizes.kills),
        f"{sizes.processes} processes at once": (save_at_once, sizes.processes, sizes.visits),
    }
    print("| trial | storage | visits acknowledged | lost | duplicated | damage found |")
    print("|---|---|---|---|---|---|")
    is_clean = True
    storages = ["SQLite, folder", *["PostgreSQL, S3"] * services.ARE_RUNNING]
    for name in (one for one in storages if one.startswith(sizes.only)):
        for words, (trial, *size) in trials.items():
            with _place(name.startswith("SQLite")) as (folder, storage):
                tally = trial(folder, storage, *size)
            is_clean &= tally.is_clean
            figures = " | ".join(f"{figure:,}" for figure in vars(tally).values())
            print(f"| {words} | {name} | {figures} |", flush=True)
    sys.exit(0 if is_clean else 1)


if __name__ == "__main__":
    main()
