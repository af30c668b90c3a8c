"""What a release stored opens whole in every later one.

`releases/0.1.tar.gz` is that release's backup of two fictional patients, with drawn photos. Never
remake it: when these tests fail, the change needs a migration.
"""

import tarfile
from datetime import timedelta
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from tests.records.builders import ADMINISTRATOR, NURSE, SCALE, Clock, ago, squares
from woundtrack.core.healing.findings import Pocket
from woundtrack.records import drafts, history, inbox, patients, photos, ratings, revisions, wounds
from woundtrack.records.account_sign_ins import sign_in
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.clinic import open_clinic
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.restore import restore
from woundtrack.records.storage import LOCAL
from woundtrack.records.verify import verify
from woundtrack.records.worklist import get_worklist

BACKUP = Path(__file__).parent / "releases/0.1.tar.gz"


@pytest.fixture(scope="module", params=["folder", "backup"])
def stored(request, open_empty_clinic, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with open_empty_clinic.new_storage() as storage:
        if request.param == "backup":
            restore(BACKUP, folder, ADMINISTRATOR, storage=storage)
        else:
            storage = LOCAL
            with tarfile.open(BACKUP) as tar:  # It is laid out like a data folder.
                tar.extractall(folder, filter="data")
        clinic = open_clinic(folder, Clock(Clock.now + timedelta(hours=1)), storage, create=False)
        yield clinic
        clinic.engine.dispose()


def test_it_verifies(stored):
    verdict = verify(stored)
    assert (verdict.damage, verdict.strays, verdict.file_count) == ((), (), 11)


def test_a_wound_has_its_figures_and_history(stored):
    heel = wounds.get_wound(stored, NURSE, "heel")
    person = heel.patient.details
    assert (person.name, person.record_number) == ("Zoë Example", "007")
    assert (heel.wound.details.name, heel.wound.stagings[0].stage) == ("Left heel", "stage_3")
    sizes = {point.day: point.area_cm2 for point in heel.progress.traced.points}
    assert sizes == pytest.approx({ago(28): 9, ago(0): 2.25})
    assert [score.total for score in heel.progress.push] == [11, 11]
    assert heel.visits[0].details.findings.tunnels == (Pocket(depth_cm=1.5, from_clock=3),)
    changes = history.list_changes(stored, NURSE, "visit", "mistake")
    assert (changes[-1].note, changes[-1].details.findings.pain) == ("Wrong patient", 9)
    (closure,) = wounds.get_wound(stored, NURSE, "shin").closures
    assert (closure.day, closure.reopened_on) == (ago(150), ago(2))
    (imported,) = wounds.get_wound(stored, NURSE, "a" * 32).progress.traced.points
    assert (imported.area_cm2, imported.tracing.shares.slough_pct) == (3.5, 40)


def test_a_photo_has_the_models_outline_and_the_persons(stored):
    model, person = (revisions.load_correction(stored, NURSE, "photo", n) for n in (0, None))
    assert (model.labels.to_array() == squares(40).to_array()).all()
    assert (person.labels.to_array() == squares(30).to_array()).all()
    assert (person.scale, person.head_degrees) == (SCALE, 90)
    said = wounds.get_wound(stored, NURSE, "heel").visits[0].main_photo.revisions[0].result
    assert (said.model_version, said.confidence.probability) == ("model-1", 0.9)
    assert Image.open(BytesIO(photos.read_photo(stored, NURSE, "photo"))).size == (160, 120)


def test_the_rest_of_the_clinic_is_there(stored):
    assert (stored.settings.time_zone, stored.settings.review_days) == ("Europe/Lisbon", 10)
    assert sign_in(stored, NURSE.name, "fictional patients only", "here", timedelta(minutes=1))
    assert len(patients.search_patients(stored, NURSE)) == 2
    first = get_worklist(stored, NURSE).items[0]
    assert first.concerns[0].reason == "Pain rose from 2 to 5 on 31 Mar 2026"
    assert first.reduction_pct == pytest.approx(75)
    outcomes = get_outcomes(stored, ADMINISTRATOR)
    assert outcomes.twelve_weeks["venous"]["healed"] == outcomes.corrections["model-1"].edited == 1
    assert drafts.load_draft(stored, NURSE, "form") == {"pain": 1}
    assert [photo.name for photo in inbox.list_waiting(stored, NURSE)] == ["waiting.jpg"]
    rated = ratings.own_ratings(stored, NURSE, "round").by_photo["square"].labels()
    assert (rated.to_array() == squares(25).to_array()).all()
    log = read_audit(stored, ADMINISTRATOR, AuditQuery(patient_id="patient"))
    assert (log.lines[-1].user, log.lines[-1].action) == (NURSE.name, "add patient")
