"""The demo's raters, who are no people: each is the drawn truth, bent at random."""

from functools import partial

import cv2
import numpy as np

from woundtrack.core.labels import LabelMap
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import Clinic
from woundtrack.records.folder import DEMO_NOTICE
from woundtrack.records.ratings import list_rounds, open_round, save_rating, set_round_open
from woundtrack.research.agreement.rounds import checksums_of
from woundtrack.research.datasets import read_cases
from woundtrack.research.demo import DATASET, demo_dataset
from woundtrack.research.evaluation import Progress
from woundtrack.research.jobs import list_jobs, start_job
from woundtrack.research.masks import Mask
from woundtrack.research.workspace import Workspace
from woundtrack.synthetic.demo import INVENTED

# No account's name has brackets.
RESEARCHER = Actor(f"Researcher{INVENTED}", Role.RESEARCHER)
SLIPS = {f"Rater A{INVENTED}": 0.02, f"Rater B{INVENTED}": 0.035, f"Rater C{INVENTED}": 0.05}
"""How far each one's lines stray, as a share of the wound's width."""

# A visitor who rates in the open round is blind there, so the closed one keeps the page full.
_OPEN, _CLOSED = "demo-open", "demo-closed"
_JOB = "synthetic-raters"
_BENDS = 14


def start_demo_raters(clinic: Clinic) -> bool:
    """In the background, if this is the demo's folder. True until they are done."""
    if not (clinic.data_dir / DEMO_NOTICE).exists():
        return False
    if any(job.name == _JOB for job in list_jobs()):
        return True
    for one in list_rounds(clinic, RESEARCHER):
        if one.id == _CLOSED and all(one.rated.get(name) == len(one.checksums) for name in SLIPS):
            return False
    start_job(_JOB, partial(_rate, clinic))
    return True


def bent(truth: Mask, slip: float, rng: np.random.Generator) -> LabelMap:
    height, width = truth.shape
    reach = slip * max(LabelMap.from_array(truth).box.size)
    knots = rng.normal(0, reach, (_BENDS, _BENDS, 2)).astype(np.float32)
    shifts = cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    y, x = np.indices(truth.shape, np.float32)
    moved = cv2.remap(truth, x + shifts[..., 0], y + shifts[..., 1], cv2.INTER_NEAREST)
    return LabelMap.from_array(np.asarray(moved, np.uint8))


def _rate(clinic: Clinic, progress: Progress) -> None:
    folder, rng = demo_dataset(Workspace(clinic.data_dir)), np.random.default_rng(0)
    checksums = checksums_of(folder)
    for round_id in (_OPEN, _CLOSED):
        open_round(clinic, RESEARCHER, round_id, DATASET, checksums, None)
    for case in progress(read_cases(folder), "Rating"):
        truth = case.truth()
        for round_id in (_OPEN, _CLOSED):
            for name, slip in SLIPS.items():
                labels = bent(truth, slip, rng)
                save_rating(clinic, Actor(name, Role.NURSE), round_id, case.id, labels)
    set_round_open(clinic, RESEARCHER, _CLOSED, False)
