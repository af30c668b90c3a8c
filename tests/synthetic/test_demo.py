import os
from datetime import timedelta

import pytest

from tests.records.builders import ADMINISTRATOR, NURSE, add_patient
from woundtrack.core.errors import InputError
from woundtrack.core.healing.outcome_words import outcome_headlines
from woundtrack.dashboard.body_map.sites import site_at
from woundtrack.records.clinic import open_clinic
from woundtrack.records.drafts import save_draft
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.patients import get_patient, search_patients
from woundtrack.records.settings import update_settings
from woundtrack.synthetic import demo
from woundtrack.synthetic.demo import prepare_demo

WITHOUT_PHOTOS = [story for story in demo.STORIES if not story.visits[0].looks]


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    prepare_demo(folder)
    return open_clinic(folder)


def wounds(clinic, number):
    return get_patient(clinic, NURSE, f"demo-{number}").wounds


def test_a_dozen_fictional_patients_of_every_phototype(clinic):
    people = [patient.details for patient in search_patients(clinic, NURSE)]
    assert len(people) == 12
    assert all(person.record_number.startswith("DEMO-") for person in people)
    assert {person.phototype for person in people} == {1, 2, 3, 4, 5, 6}


def test_each_story_raises_the_concerns_that_it_should(clinic):
    raised = {
        number: kinds
        for number in range(1, 13)
        if (kinds := [c.kind for chart in wounds(clinic, number) for c in chart.concerns])
    }
    assert raised == {
        2: ["behind_target"],
        3: ["growth", "tissue"],
        4: ["infection", "pain", "exudate", "tissue"],
        9: ["awaiting_confirmation"],
        10: ["overdue"],
    }


def test_healing_is_dated_up_to_today_and_keeps_the_models_result(clinic):
    [chart] = wounds(clinic, 1)
    assert chart.progress.traced.baseline.four_weeks.met
    assert clinic.today() - chart.visits[-1].details.day <= timedelta(1)
    for visit in chart.visits:
        assert visit.details.day == visit.main_photo.taken_on
        assert visit.main_photo.revisions[0].result.model_version


def test_a_debridement_a_missing_marker_a_ruler_and_two_wounds_in_one_photo(clinic):
    [debrided], [unmarked], [ruled], on_one_foot = (wounds(clinic, n) for n in (5, 6, 7, 8))
    assert len(debrided.visits[1].measured_photos) == 2
    assert all(score.total for score in debrided.progress.push)
    assert [p.area_cm2 is None for p in unmarked.progress.traced.points].count(True) == 1
    assert len(unmarked.progress.tissue) == len(unmarked.visits)
    assert ruled.progress.ruler.points
    assert not ruled.last_photo
    larger, smaller = (chart.progress.traced.latest.area_cm2 for chart in on_one_foot)
    assert larger > 2 * smaller


def test_earlier_wounds_give_the_outcomes_something_to_count(clinic):
    assert outcome_headlines(get_outcomes(clinic, ADMINISTRATOR))[1].value == "50% (4 of 8)"


def test_each_wound_is_pinned_where_its_name_says():
    for wound in (wound for story in demo.STORIES for wound in story.wounds):
        assert site_at(wound.position) == (wound.site, wound.side)


def test_an_interrupted_start_leaves_no_demo_and_a_finished_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "STORIES", [*WITHOUT_PHOTOS, None])
    with pytest.raises(AttributeError):
        prepare_demo(tmp_path)
    assert not list(tmp_path.iterdir())

    (tmp_path / ".unfinished-demo-of-a-killed-start").mkdir()
    monkeypatch.setattr(demo, "STORIES", WITHOUT_PHOTOS)
    prepare_demo(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        demo.DEMO_NOTICE,
        "files",
        "records.sqlite",
    }
    add_patient(open_clinic(tmp_path))
    prepare_demo(tmp_path)
    assert len(search_patients(open_clinic(tmp_path), NURSE)) == 2


@pytest.mark.parametrize(
    ("use", "kept"),
    [
        (lambda clinic: search_patients(clinic, NURSE), False),
        (add_patient, True),
        (lambda clinic: save_draft(clinic, NURSE, "form", {"pain": 1}), True),
        (
            lambda clinic: update_settings(clinic, ADMINISTRATOR, ClinicSettings(review_days=3)),
            True,
        ),
    ],
)
def test_an_old_demo_is_made_again_unless_it_holds_someones_work(tmp_path, monkeypatch, use, kept):
    monkeypatch.setattr(demo, "STORIES", WITHOUT_PHOTOS)
    prepare_demo(tmp_path)
    old = open_clinic(tmp_path)
    use(old)
    visits, file = wounds(old, 1)[0].visits, old.files.put(b"a photo")
    old.engine.dispose()
    os.utime(tmp_path / demo.DEMO_NOTICE, (1e9, 1e9))

    prepare_demo(tmp_path)
    assert (wounds(open_clinic(tmp_path), 1)[0].visits == visits) == kept
    assert any(tmp_path.rglob(file)) == kept


def test_a_folder_of_real_records_is_refused_untouched(tmp_path):
    add_patient(open_clinic(tmp_path))
    before = (tmp_path / "records.sqlite").read_bytes()
    with pytest.raises(InputError, match="holds a clinic's records"):
        prepare_demo(tmp_path)
    assert (tmp_path / "records.sqlite").read_bytes() == before
    assert not (tmp_path / demo.DEMO_NOTICE).exists()
