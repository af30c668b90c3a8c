"""Every public call in `records` refuses a researcher, or is shown here to name no patient.

A call that is handed a `Transaction` is a step of another, which `audited` has already let in.
"""

import inspect
import pkgutil
from collections.abc import Iterator
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    add_patient,
    add_wound,
    confirm,
    jpeg,
    upload,
)
from tests.records.test_erasure import NAME, NUMBER, everything
from woundtrack import records
from woundtrack.core.geometry import Size
from woundtrack.core.labels import LabelMap
from woundtrack.records.access import Actor, Role
from woundtrack.records.accounts import add_account
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.drafts import save_draft
from woundtrack.records.errors import NotAllowedError
from woundtrack.records.inputs import WoundState
from woundtrack.records.patients import get_patient
from woundtrack.records.ratings import open_round
from woundtrack.records.verify import Verdict

FORMER_NURSE = Actor(NURSE.name, Role.RESEARCHER)
PASSWORD = "lilac tractor humming"

OPEN_TO_RESEARCHERS = {
    "account_sign_ins.change_password",
    "audit.note_refusal",
    "drafts.discard_draft",
    "drafts.load_draft",
    "drafts.save_draft",
    "outcomes.get_outcomes",
    "ratings.list_ratings",
    "ratings.list_rounds",
    "ratings.note_seen",
    "ratings.open_round",
    "ratings.own_ratings",
    "ratings.save_consensus",
    "ratings.save_rating",
    "ratings.set_round_open",
}
# These take no actor, and read no table of patients.
BEFORE_SIGN_IN = {
    "account_setup.add_first_administrator",
    "account_setup.check_open_to_visitors",
    "account_setup.check_setup_token",
    "account_setup.enter_demo",
    "account_setup.lacks_administrator",
    "account_sign_ins.find_sign_in",
    "account_sign_ins.keep_signed_in",
    "account_sign_ins.sign_in",
    "account_sign_ins.sign_out",
    "account_throttle.count_attempt",
}
ABOUT_THE_SERVER = {
    "model_sets.active_models",
    "model_sets.active_name",
    "model_sets.list_model_sets",
    "model_sets.model_sets_dir",
    "model_sets.open_model_set",
    "verify.verify",
}


def public_calls():
    for found in pkgutil.iter_modules(records.__path__):
        module = import_module(f"{records.__name__}.{found.name}")
        for name, call in inspect.getmembers(module, inspect.isfunction):
            takes = inspect.signature(call).parameters.keys()
            is_own = call.__module__ == module.__name__ and not name.startswith("_")
            if is_own and takes & {"clinic", "actor"}:
                yield f"{found.name}.{name}", call


CALLS = dict(public_calls())
WITH_ACTOR = {
    name
    for name, call in CALLS.items()
    if inspect.signature(call).parameters.keys() & {"actor", "outset"}
}


@pytest.fixture
def given(clinic, tmp_path):
    """What a parameter of each name is given. Any other gets None, or its default."""
    patient = add_patient(clinic, family_name=NAME, record_number=NUMBER, ward=NAME, notes=NAME)
    wound, original = add_wound(clinic, patient, site=NAME), jpeg()
    visit = confirm(clinic, upload(clinic, wound, 20, content=original), notes=NAME)
    save_draft(clinic, NURSE, "new-patient", {"family_name": NAME})
    open_round(clinic, ADMINISTRATOR, "round", "set", {"a": "", "b": ""}, None)
    return vars(
        SimpleNamespace(
            clinic=clinic, data_dir=clinic.data_dir, path=tmp_path / "backup",
            patient_id=patient.id, wound_id=wound.id, visit_id=visit.id,
            photo_id=visit.main_photo.id, photo_ids=[visit.main_photo.id], photos=visit.photos,
            photo=original, kind="patient", record_id=patient.id, reason="A reason",
            details=patient.details, chart=get_patient(clinic, NURSE, patient.id),
            state=WoundState.HEALED, key="new-patient", action="export", query=AuditQuery(),
            name="Nurse C", password=PASSWORD, old=PASSWORD, new=PASSWORD[::-1],
            address="127.0.0.1", idle=timedelta(minutes=5), verdict=Verdict((), 0, 0, ()),
            keys=[patient.details.record_number.lower()], name_keys=[NAME.lower()], planned={},
            parts=[wound.details] * 2, round_id="round", checksums={"a": ""}, photo_name="a",
            photo_names=["b"], labels=LabelMap.empty(Size(4, 3)), is_open=True,
            people=[patient.details], title="Export",
        )
    )  # fmt: skip


def attempt(name, actor, given):
    takes = inspect.signature(CALLS[name]).parameters.values()
    given = given | {"actor": actor, "outset": SimpleNamespace(actor=actor)}
    arguments = {one.name: given.get(one.name) for one in takes if one.default is one.empty}
    result = CALLS[name](**arguments)
    if hasattr(result, "__enter__"):
        result.__enter__()
    return list(result) if isinstance(result, Iterator) else result


def test_every_call_without_an_actor_has_a_rule():
    assert CALLS.keys() - WITH_ACTOR == BEFORE_SIGN_IN | ABOUT_THE_SERVER


def test_every_other_call_refuses_a_researcher_and_changes_nothing(clinic, given):
    before, unrefused = everything(clinic), {}
    for name in sorted(WITH_ACTOR - OPEN_TO_RESEARCHERS):
        try:
            unrefused[name] = attempt(name, FORMER_NURSE, given)
        except NotAllowedError:
            pass
        except Exception as error:  # Give it, above, an argument that it reads before it refuses.
            unrefused[name] = error
    assert not unrefused, str(unrefused)
    assert everything(clinic) == before


def test_what_a_researcher_may_call_names_no_patient(clinic, given):
    add_account(clinic, ADMINISTRATOR, FORMER_NURSE.name, Role.RESEARCHER, PASSWORD)
    identity = NAME, NUMBER, given["patient_id"]
    assert all(one in repr(attempt("patients.get_patient", NURSE, given)) for one in identity)
    for name in sorted(OPEN_TO_RESEARCHERS):
        answer = repr(attempt(name, FORMER_NURSE, given))
        assert not [one for one in identity if one in answer], name
    assert attempt("drafts.load_draft", NURSE, given) == {"family_name": NAME}


@pytest.mark.parametrize("name", ["patients.search_patients", "patients.likely_duplicates"])
def test_a_search_names_those_it_finds_in_the_audit(clinic, given, name):
    assert NAME in repr(attempt(name, Actor("Searcher", Role.NURSE), given))
    assert read_audit(clinic, ADMINISTRATOR, AuditQuery(given["patient_id"], "Searcher")).lines
