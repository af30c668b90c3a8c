from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    SCALE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    chart,
    confirm,
    squares,
    upload,
)
from woundtrack.core.errors import InputError
from woundtrack.core.healing.course import Rules
from woundtrack.records import (
    history,
    patients,
    revisions,
    settings,
    visits,
    worklist,
    wound_states,
)
from woundtrack.records.inputs import Correction, PatientState, WoundState
from woundtrack.records.settings import update_settings
from woundtrack.records.worklist import get_worklist


def order(clinic, **options):
    return [item.wound.details.site for item in get_worklist(clinic, NURSE, **options).items]


def test_order_pages_and_the_passing_of_days(clinic):
    add_visit(clinic, add_wound(clinic, site="calm"), ago(7), pain=1)
    upload(clinic, add_wound(clinic, site="draft"), 20)
    add_visit(clinic, add_wound(clinic, site="overdue"), ago(8), pain=1)
    growing = add_wound(clinic, site="growing")
    add_visit(clinic, growing, ago(7), 20)
    add_visit(clinic, growing, TODAY, 30)
    add_visit(clinic, add_wound(clinic, site="infected"), ago(1), infection_signs=["pus"])

    assert order(clinic) == ["infected", "growing", "overdue", "draft", "calm"]
    assert order(clinic, page=2, page_size=2) == ["overdue", "draft"]
    assert order(clinic, page=9, page_size=2) == ["calm"]
    assert order(clinic, seen_today=True) == ["growing"]
    assert len(order(clinic, seen_today=False)) == 4
    found = get_worklist(clinic, NURSE)
    assert (found.worrying, found.overdue, found.awaiting, found.seen_today) == (2, 1, 1, 1)
    assert [point.area_cm2 for point in found.items[1].sparkline] == pytest.approx([4, 9])
    assert found.items[1].reduction_pct == -125
    assert get_worklist(clinic, NURSE, search="example") == found

    clinic.clock.now += timedelta(1)
    assert order(clinic) == ["infected", "growing", "overdue", "calm", "draft"]
    found = get_worklist(clinic, NURSE)
    assert (found.items[2].concerns[0].reason, found.seen_today) == ("Review overdue by 2 days", 0)


def test_search_and_filters(clinic):
    patient = add_patient(clinic, given_name="Tëst Østre", record_number="AB-0042", ward="East")
    add_wound(clinic, patient, site="one", wound_type="pressure")
    add_wound(clinic, site="two")
    for search in ("TEST", "example tést", "ostre", "ab 0042", "ab0042", "0042"):
        assert order(clinic, search=search) == ["one"]
    assert order(clinic, search="t_s%x") == order(clinic, ward="East", wound_type="venous") == []
    assert order(clinic, ward="East") == order(clinic, wound_type="pressure") == ["one"]


def test_new_settings_judge_every_wound_again(clinic, wound):
    add_visit(clinic, wound, ago(12), 20)
    add_visit(clinic, wound, ago(5), 30)
    changes = {"rules": Rules(growth_pct=100, growth_cm2=6), "review_days": 3}
    update_settings(clinic, ADMINISTRATOR, clinic.settings.model_copy(update=changes))
    assert [c.kind for c in get_worklist(clinic, NURSE).items[0].concerns] == ["overdue"]


def test_a_broad_search_lists_its_most_worrying_matches(clinic, monkeypatch):
    monkeypatch.setattr(worklist, "MOST_MATCHES", 2)
    add_wound(clinic, site="calm", wound_type="pressure")
    add_visit(clinic, add_wound(clinic, site="overdue"), ago(8), pain=1)
    add_visit(clinic, add_wound(clinic, site="infected"), ago(1), infection_signs=["pus"])
    other = add_wound(clinic, add_patient(clinic, family_name="Other"), site="unmatched")
    add_visit(clinic, other, ago(2), infection_signs=["pus"])

    assert order(clinic, search="example") == ["infected", "overdue"]
    assert get_worklist(clinic, NURSE, search="example").is_capped
    assert order(clinic, search="example", wound_type="pressure") == ["calm"]
    assert not get_worklist(clinic, NURSE, search="example", wound_type="venous").is_capped
    assert len(order(clinic)) == 4


def test_the_clinic_works_while_settings_are_applied_and_a_cut_off_run_is_finished(
    clinic, monkeypatch
):
    for _ in range(settings.WOUNDS_AT_A_TIME + 1):
        add_visit(clinic, add_wound(clinic), ago(5), pain=1)

    def read_and_stop(seconds):
        assert get_worklist(clinic, NURSE).overdue == settings.WOUNDS_AT_A_TIME
        raise SystemExit

    monkeypatch.setattr(settings, "sleep", read_and_stop)
    with pytest.raises(SystemExit):
        update_settings(
            clinic, ADMINISTRATOR, clinic.settings.model_copy(update={"review_days": 3})
        )
    settings.rebuild_stale_summaries(clinic, ADMINISTRATOR)
    assert get_worklist(clinic, NURSE).overdue == settings.WOUNDS_AT_A_TIME + 1


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_leave_the_worklist_true_and_lose_nothing(clinic, seed):
    random = Random(seed)
    people = [add_patient(clinic) for _ in range(2)]
    wounds = [add_wound(clinic, patient) for patient in people * 2]
    filed = [add_visit(clinic, wound, ago(30), 20) for wound in wounds]
    revisions_seen = set()

    def change_something():
        wound, other = random.sample(wounds, 2)
        visit = visits.get_visit(clinic, NURSE, random.choice(filed).id).visit
        photo, day, side = visit.main_photo, ago(random.randrange(30)), random.randrange(5, 60)
        target = random.choice([("visit", visit.id), ("wound", wound.id)])
        outline = Correction(squares(side), SCALE)
        patient_id, call = wound.patient_id, (clinic, NURSE)
        changes = [
            lambda: filed.append(upload(clinic, wound, side)),
            lambda: confirm(clinic, visit, day, pain=side % 10),
            lambda: confirm(clinic, filed[-1], day, debrided=side % 3 == 0),
            lambda: revisions.save_revision(
                *call, photo.id, outline, photo.latest.number, side > 30
            ),
            lambda: visits.move_visit(*call, visit.id, wound.id, "Misfiled"),
            lambda: visits.set_baseline(*call, visit.id),
            lambda: history.void(*call, *target, "Mistake"),
            lambda: history.restore(*call, *target),
            lambda: wound_states.end_wound(*call, wound.id, WoundState.HEALED, day),
            lambda: wound_states.reopen_wound(*call, wound.id, day),
            lambda: wound_states.merge_wounds(*call, [wound.id], other.id, day),
            lambda: patients.end_care(*call, patient_id, PatientState.DISCHARGED, day),
            lambda: patients.resume_care(*call, patient_id),
        ]
        random.choices(changes, [5, 4, 5, 3, 2, 1, 1, 2, 1, 2, 1, 1, 3])[0]()

    for _ in range(30):
        with suppress(InputError):
            change_something()
        clinic.clock.now += timedelta(hours=8)
        charts = [chart(clinic, wound) for wound in wounds]
        items = get_worklist(clinic, NURSE).items
        assert {item.wound.id: (item.concerns, item.due_on) for item in items} == {
            one.wound.id: (one.concerns, one.due_on) for one in charts if one.due_on
        }
        ranks = [item.concerns[0].kind.rank if item.concerns else 99 for item in items]
        assert ranks == sorted(ranks)
        stored = [visit for one in charts for visit in one.all_visits]
        assert sorted(visit.id for visit in stored) == sorted(visit.id for visit in filed)
        revisions_now = {revision for visit in stored for revision in visit.main_photo.revisions}
        assert revisions_seen <= revisions_now
        revisions_seen = revisions_now
