"""Worked examples. Today is 31 March 2026, and a square of side 10 pixels is 1 cm²."""

import sqlite3
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from sqlalchemy import event

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    SCALE,
    add_patient,
    add_visit,
    add_wound,
    ago,
    confirm,
    squares,
    upload,
)
from woundtrack.core.errors import InputError
from woundtrack.core.healing.course import Rules
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.outcome_words import corrections_table, twelve_weeks_table
from woundtrack.core.healing.outcomes import Fate, Month, Period, Verdict
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.records.access import Actor, Role
from woundtrack.records.errors import NotAllowedError
from woundtrack.records.history import restore, void
from woundtrack.records.inputs import Correction, PatientState, WoundState, new_id
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.patients import end_care
from woundtrack.records.regions import choose_regions
from woundtrack.records.revisions import save_revision
from woundtrack.records.settings import update_settings
from woundtrack.records.visits import set_baseline
from woundtrack.records.wound_states import end_wound, merge_wounds, reopen_wound, split_wound

RESEARCHER = Actor("Researcher A", Role.RESEARCHER)


def seen(clinic, days_ago, patient=None, **details):
    """A wound that is entered today, with a first visit of 10 cm² in the past."""
    wound = add_wound(clinic, patient, **details)
    measure(clinic, wound, days_ago, 10)
    return wound


def measure(clinic, wound, days_ago, cm2):
    return add_visit(clinic, wound, ago(days_ago), length_cm=cm2, width_cm=1)


def end(clinic, wound, days_ago, state=WoundState.HEALED):
    end_wound(clinic, NURSE, wound.id, state, ago(days_ago))


def split(clinic, wound, days_ago):
    parts = {new_id(): wound.details, new_id(): wound.details}
    return split_wound(clinic, NURSE, wound.id, parts, ago(days_ago))


def totals(clinic, *filters):
    return get_outcomes(clinic, RESEARCHER, *filters)


def fates(clinic):
    return sum(totals(clinic).twelve_weeks.values(), Counter())


def verdicts(clinic):
    return sum(totals(clinic).four_weeks.values(), Counter())


def test_every_ending_stays_in_the_count_and_an_early_healer_waits_for_its_cohort(clinic):
    end(clinic, seen(clinic, 100), 16)  # on day 84
    end(clinic, seen(clinic, 100), 15)
    end(clinic, seen(clinic, 84), 50, WoundState.AMPUTATED)
    end(clinic, seen(clinic, 100), 50, WoundState.TRANSFERRED)
    end_care(clinic, NURSE, seen(clinic, 100).patient_id, PatientState.DIED, ago(60))
    end(clinic, seen(clinic, 83), 70)
    end(clinic, seen(clinic, 100, palliative=True), 70)
    others = Fate.STILL_OPEN, Fate.AMPUTATED, Fate.TRANSFERRED, Fate.DIED, Fate.TOO_RECENT
    assert fates(clinic) == Counter([Fate.HEALED, *others])
    shares = [row[:2] for row in twelve_weeks_table(totals(clinic)).rows]
    assert shares == [["Venous", "20% (1 of 5)"], ["Palliative", "100% (1 of 1)"]]


def test_every_state_that_ends_a_wound_has_a_fate():
    going_on = {WoundState.OPEN, WoundState.MERGED, WoundState.SPLIT}
    assert {state.value for state in set(WoundState) - going_on} <= {fate.value for fate in Fate}


def test_months_go_by_the_first_visit_and_filters_apply(clinic):
    end(clinic, seen(clinic, 100), 10)
    end(clinic, seen(clinic, 100, wound_type=WoundType.PRESSURE), 80, WoundState.TRANSFERRED)
    december, january, february, march = date(2025, 12, 1), *(date(2026, m, 1) for m in (1, 2, 3))
    assert totals(clinic).months == (
        Month(december, 2, 0, 0),
        Month(january, 0, 0, 1),
        Month(february, 0, 0, 0),
        Month(march, 0, 1, 0),
    )
    spring = totals(clinic, Period(march, march))
    assert (spring.months, spring.twelve_weeks) == ((Month(march, 0, 1, 0),), {})
    assert list(totals(clinic, None, WoundType.PRESSURE).twelve_weeks) == [WoundType.PRESSURE]
    with pytest.raises(InputError, match="ends before"):
        totals(clinic, Period(march, january))


def test_drafts_and_voided_records_do_not_count(clinic):
    upload(clinic, add_wound(clinic), 20)
    void(clinic, NURSE, "wound", seen(clinic, 100).id, "Twice")
    wound = add_wound(clinic)
    void(clinic, NURSE, "visit", add_visit(clinic, wound, ago(100), 20).id, "Wrong wound")
    measure(clinic, wound, 10, 5)
    gone = seen(clinic, 100).patient_id
    void(clinic, NURSE, "patient", gone, "Twice")
    assert fates(clinic) == {Fate.TOO_RECENT: 1}
    assert (totals(clinic).unseen, totals(clinic).corrections) == (1, {})
    restore(clinic, NURSE, "patient", gone)
    assert fates(clinic)[Fate.STILL_OPEN] == 1


@pytest.mark.parametrize(
    ("reopened", "expected"),
    [
        (100, [Fate.HEALED, Fate.STILL_OPEN]),
        (140, [Fate.HEALED_BUT_REOPENED, Fate.STILL_OPEN]),
        (150, [Fate.STILL_OPEN]),  # The day it ended, which undoes the end.
    ],
)
def test_a_reopened_wound_keeps_its_first_episode(clinic, reopened, expected):
    wound = seen(clinic, 200)
    end(clinic, wound, 150)
    reopen_wound(clinic, NURSE, wound.id, ago(reopened))
    measure(clinic, wound, reopened, 3)
    assert fates(clinic) == Counter(expected)
    assert totals(clinic).recurrences == len(expected) - 1


def test_a_return_from_elsewhere_goes_on_with_the_same_episode(clinic):
    wound = seen(clinic, 100)
    end(clinic, wound, 90, WoundState.TRANSFERRED)
    reopen_wound(clinic, NURSE, wound.id, ago(60))
    end(clinic, wound, 30)
    assert fates(clinic) == {Fate.HEALED: 1}


def test_merged_wounds_heal_together_each_from_its_own_start(clinic):
    patient = add_patient(clinic)
    old, new = seen(clinic, 200, patient), seen(clinic, 100, patient)
    merge_wounds(clinic, NURSE, [new.id], old.id, ago(90))
    assert fates(clinic) == {Fate.STILL_OPEN: 2}
    end(clinic, old, 40)
    assert fates(clinic) == {Fate.STILL_OPEN: 1, Fate.HEALED: 1}


@pytest.mark.parametrize("state", [WoundState.HEALED, WoundState.AMPUTATED])
def test_a_split_wound_stays_one_and_heals_with_its_last_part(clinic, state):
    one, other = split(clinic, seen(clinic, 100), 80)
    measure(clinic, one, 80, 2)
    end(clinic, one, 60)
    assert fates(clinic) == {Fate.STILL_OPEN: 1}
    end(clinic, other, 30, state)
    assert fates(clinic) == {Fate(state.value): 1}
    assert sum(month.opened for month in totals(clinic).months) == 1


def test_parts_that_merge_again_heal_with_the_one_that_goes_on(clinic):
    whole = seen(clinic, 100)
    one, other = split(clinic, whole, 90)
    reopen_wound(clinic, NURSE, whole.id, ago(90))
    merge_wounds(clinic, NURSE, [one.id, other.id], whole.id, ago(85))
    one, other = split(clinic, whole, 80)
    merge_wounds(clinic, NURSE, [one.id], other.id, ago(70))
    end(clinic, other, 60)
    assert fates(clinic) == {Fate.HEALED: 1}


def test_the_four_week_target_follows_the_clinics_rules_even_for_ended_wounds(clinic):
    met, missed, unmeasured, recent = (seen(clinic, days) for days in (60, 60, 60, 34))
    measure(clinic, met, 32, 6)
    end(clinic, met, 5)
    set_baseline(clinic, NURSE, measure(clinic, missed, 32, 6.1).id)
    measure(clinic, missed, 4, 1)  # A new baseline does not wipe out the miss.
    measure(clinic, unmeasured, 24, 1)  # on day 36
    measure(clinic, recent, 6, 1)
    seen(clinic, 60, palliative=True)
    seen(clinic, 60, wound_type=WoundType.SURGICAL)
    assert verdicts(clinic) == Counter(Verdict)
    stricter = clinic.settings.model_copy(update={"rules": Rules(venous_target_pct=41)})
    update_settings(clinic, ADMINISTRATOR, stricter)
    assert verdicts(clinic)[Verdict.NOT_MET] == 2


@pytest.mark.parametrize(
    ("day", "verdict"), [(10, Verdict.MET), (35, Verdict.MET), (36, Verdict.NOT_JUDGED)]
)
def test_healing_in_time_meets_the_target(clinic, day, verdict):
    end(clinic, seen(clinic, 60), 60 - day)
    assert verdicts(clinic) == {verdict: 1}


def test_the_target_mixes_no_methods_and_looks_past_no_merge(clinic):
    patient = add_patient(clinic)
    ruled, merged = seen(clinic, 100), seen(clinic, 100, patient)
    add_visit(clinic, ruled, ago(72), 20)
    add_visit(clinic, ruled, ago(44), 5)
    merge_wounds(clinic, NURSE, [add_wound(clinic, patient).id], merged.id, ago(80))
    measure(clinic, merged, 72, 30)
    assert verdicts(clinic) == {Verdict.NOT_JUDGED: 2}


def corrected(clinic, wound, labels, scale=SCALE):
    visit = upload(clinic, wound, 20)
    save_revision(clinic, NURSE, visit.photos[0].id, Correction(labels, scale), 0)
    return confirm(clinic, visit)


def test_corrections_compare_the_confirmed_outline_with_the_models(clinic, wound):
    half_slough = squares(20).to_array()
    half_slough[10:20][half_slough[10:20] > 0] = Tissue.SLOUGH
    untouched = add_visit(clinic, wound, ago(1), 20)
    save_revision(clinic, NURSE, untouched.photos[0].id, Correction(squares(90), SCALE), 1)
    corrected(clinic, wound, squares(20), scale=None)
    corrected(clinic, wound, squares(40))  # 400 to 1,600 pixels is 75% of the larger.
    corrected(clinic, wound, LabelMap.from_array(half_slough))
    corrected(clinic, wound, squares())
    points = ["25.0 points (n = 2)", "25.0 points (n = 2)", "0.0 points (n = 2)"]
    row = ["model-1", "60% (3 of 5)", "58.3% (n = 3)", "1", "1", *points]
    assert corrections_table(totals(clinic)).rows == [row]
    assert not totals(clinic, Period(last=date(2026, 2, 1))).corrections
    assert not totals(clinic, None, WoundType.PRESSURE).corrections


def test_sharing_regions_among_wounds_is_no_correction_but_dropping_one_is(clinic):
    patient = add_patient(clinic)
    one, other = add_wound(clinic, patient), add_wound(clinic, patient)
    shared = upload(clinic, one, 30, 10).photos[0]
    home, copy = choose_regions(clinic, NURSE, shared.id, {0}, 0, {1: other.id})
    confirm(clinic, home)
    assert not totals(clinic).corrections
    confirm(clinic, copy)
    edits = totals(clinic).corrections["model-1"]
    assert (edits.photos, edits.edited) == (1, 0)
    confirm(
        clinic, *choose_regions(clinic, NURSE, upload(clinic, one, 30, 10).photos[0].id, {0}, 0)
    )
    assert totals(clinic).corrections["model-1"] == replace(
        edits, photos=2, edited=1, area_pct=10, tissue_compared=1
    )


def test_totals_need_their_right_name_nobody_and_are_read_without_the_write_lock(clinic):
    wound = seen(clinic, 100, add_patient(clinic, family_name="Quill"))
    with pytest.raises(NotAllowedError):
        get_outcomes(clinic, NURSE)
    if clinic.engine.name != "sqlite":
        pytest.skip("the rest takes SQLite's lock")
    other, reads = sqlite3.connect(clinic.data_dir / "records.sqlite", timeout=0), []

    @event.listens_for(clinic.engine, "after_cursor_execute")
    def write_meanwhile(connection, cursor, statement, *_):
        if "FROM outcome" in statement or "FROM correction" in statement:
            other.execute("BEGIN IMMEDIATE")
            other.rollback()
            reads.append(statement)

    shown = repr(totals(clinic))
    assert len(reads) == 2
    assert not any(word in shown for word in ("Quill", wound.id, wound.patient_id))
    last = other.execute("SELECT actor, action, patient_id FROM audit ORDER BY id DESC").fetchone()
    other.close()
    assert last == (RESEARCHER.name, "view outcomes", None)
