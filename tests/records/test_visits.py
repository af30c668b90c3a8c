from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    OTHER_NURSE,
    TODAY,
    add_visit,
    add_wound,
    ago,
    areas,
    chart,
    confirm,
    upload,
)
from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.records import history, visits
from woundtrack.records.errors import ConflictError, InvalidError
from woundtrack.records.inputs import ClinicSettings, VisitDetails, new_id, validated
from woundtrack.records.settings import update_settings
from woundtrack.records.worklist import get_worklist


def with_pain(pain):
    return VisitDetails(day=TODAY, findings=Findings(pain=pain))


def test_a_draft_counts_only_once_confirmed(clinic, wound):
    visit = upload(clinic, wound, 20)
    assert visit.awaiting_confirmation
    assert areas(clinic, wound) == []
    visit = confirm(clinic, visit)
    assert (visit.confirmed_by, visit.awaiting_confirmation) == (NURSE.name, False)
    assert areas(clinic, wound) == [4]
    assert [revision.confirmed for revision in visit.main_photo.revisions] == [False, True]


def test_confirming_twice_changes_nothing(clinic, wound):
    draft = upload(clinic, wound, 20)
    assert confirm(clinic, draft, pain=2) == confirm(clinic, draft, pain=2)


def test_the_same_visit_begun_from_many_threads_is_one_visit(clinic, wound):
    visit_id = new_id()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: visits.begin_visit(clinic, NURSE, visit_id, wound.id), range(8)))
    assert len(chart(clinic, wound).all_visits) == 1


def test_a_visit_id_cannot_land_on_another_wound(clinic, wound):
    visit = upload(clinic, wound, 20)
    with pytest.raises(InputError, match="filed elsewhere"):
        upload(clinic, add_wound(clinic), 20, visit_id=visit.id)


@pytest.mark.parametrize(
    ("day", "words"),
    [(None, "Give the date"), (ago(-1), "future"), (date(1949, 1, 1), "birth"), (ago(31), "onset")],
)
def test_impossible_days_are_refused_by_field(clinic, day, words):
    visit = upload(clinic, add_wound(clinic, onset=ago(30)), 20)
    with pytest.raises(InvalidError) as refusal:
        confirm(clinic, visit, day)
    assert words in refusal.value.fields["day"]
    assert visits.get_visit(clinic, NURSE, visit.id).visit == visit


def test_today_follows_the_clinics_time_zone(clinic, wound):
    clinic.clock.now = datetime(2026, 3, 31, 20, tzinfo=UTC)
    update_settings(clinic, ADMINISTRATOR, ClinicSettings(time_zone="Pacific/Auckland"))
    assert add_visit(clinic, wound, date(2026, 4, 1), pain=1).details.day == clinic.today()


def test_an_empty_visit_cannot_be_confirmed(clinic, wound):
    with pytest.raises(InputError, match="before confirming"):
        add_visit(clinic, wound, TODAY)


def test_errors_name_their_fields():
    findings = {"depth_cm": -1, "pain": 11, "length_cm": 2}
    with pytest.raises(InvalidError) as refusal:
        validated(VisitDetails, findings=findings)
    assert refusal.value.fields == {
        "width_cm": "Give both length and width, or neither.",
        "depth_cm": "This cannot be less than 0.",
        "pain": "This cannot be more than 10.",
    }


def test_the_second_editor_is_told_and_overwrites_nothing(clinic, wound):
    visit = add_visit(clinic, wound, TODAY, pain=1)
    visits.save_visit(clinic, NURSE, visit.id, with_pain(2), visit.version)
    with pytest.raises(ConflictError, match="Nurse A") as conflict:
        visits.save_visit(clinic, OTHER_NURSE, visit.id, with_pain(3), visit.version)
    assert chart(clinic, wound).visits[0].details == with_pain(2)

    visits.save_visit(clinic, OTHER_NURSE, visit.id, with_pain(3), conflict.value.version)
    changes = history.list_changes(clinic, NURSE, "visit", visit.id)
    assert [(c.saved_by[-1], c.details.findings.pain) for c in changes] == [
        ("A", None),
        ("A", 1),
        ("A", 2),
        ("B", 3),
    ]


def test_moving_a_visit_changes_both_patients(clinic, wound):
    other = add_wound(clinic)
    add_visit(clinic, wound, ago(7), 20)
    stray = add_visit(clinic, wound, TODAY, 40)
    assert get_worklist(clinic, NURSE).worrying == 1
    visits.move_visit(clinic, NURSE, stray.id, other.id, "Wrong patient")
    assert (areas(clinic, wound), areas(clinic, other)) == ([4], [16])
    worklist = get_worklist(clinic, NURSE)
    assert worklist.worrying == 0
    assert [item.wound.id for item in worklist.items if item.seen_today] == [other.id]


def test_a_voided_visit_leaves_the_trend_until_restored(clinic, wound):
    visit = add_visit(clinic, wound, TODAY, 20)
    with pytest.raises(InvalidError):
        history.void(clinic, NURSE, "visit", visit.id, " ")
    history.void(clinic, NURSE, "visit", visit.id, "Test entry")
    assert areas(clinic, wound) == []
    with pytest.raises(InputError, match="voided"):
        visits.save_visit(clinic, NURSE, visit.id, with_pain(2), visit.version)
    history.restore(clinic, NURSE, "visit", visit.id)
    assert areas(clinic, wound) == [4]


def test_a_new_baseline_keeps_the_first(clinic, wound):
    add_visit(clinic, wound, ago(14), 20)
    debrided = add_visit(clinic, wound, ago(7), 40, debrided=True)
    add_visit(clinic, wound, TODAY, 20)
    visits.set_baseline(clinic, NURSE, debrided.id)
    baselines = chart(clinic, wound).progress.traced.baselines
    assert [baseline.reduction_pct for baseline in baselines] == [0, 75]
