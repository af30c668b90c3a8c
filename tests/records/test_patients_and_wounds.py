from datetime import date

import pytest

from tests.records.builders import (
    NURSE,
    OTHER_NURSE,
    TODAY,
    add_patient,
    add_visit,
    add_wound,
    ago,
    areas,
    chart,
    person,
)
from woundtrack.core.errors import InputError
from woundtrack.records import history, patients, wounds
from woundtrack.records.errors import ConflictError, DuplicateRecordError, InvalidError
from woundtrack.records.inputs import (
    PatientDetails,
    PatientState,
    Stage,
    WoundState,
    new_id,
    validated,
)
from woundtrack.records.worklist import get_worklist
from woundtrack.records.wound_states import end_wound, merge_wounds, reopen_wound, split_wound


def test_record_numbers_ignore_case_and_spacing_but_not_zeros(clinic):
    first = add_patient(clinic, record_number="ab 007")
    add_patient(clinic, record_number="AB7")
    with pytest.raises(DuplicateRecordError) as refusal:
        add_patient(clinic, record_number=" AB007")
    assert (refusal.value.patient_id, list(refusal.value.fields)) == (first.id, ["record_number"])
    history.void(clinic, NURSE, "patient", first.id, "Entered twice")
    add_patient(clinic, record_number="AB007")
    with pytest.raises(DuplicateRecordError):
        history.restore(clinic, NURSE, "patient", first.id)


def test_adding_again_with_the_same_id_adds_nothing(clinic, wound):
    patient = chart(clinic, wound).patient
    assert patients.add_patient(clinic, NURSE, patient.id, patient.details) == patient
    assert wounds.add_wound(clinic, NURSE, wound.id, patient.id, wound.details) == wound
    with pytest.raises(InputError, match="another patient"):
        patients.add_patient(clinic, NURSE, patient.id, person())
    other = wound.details.model_copy(update={"site": "heel"})
    with pytest.raises(InputError, match="another wound"):
        wounds.add_wound(clinic, NURSE, wound.id, patient.id, other)


@pytest.mark.parametrize(
    ("details", "likely"),
    [
        ({"given_name": "example", "family_name": "TESTE", "born_on": date(1961, 1, 1)}, True),
        ({"given_name": "Test", "family_name": "Exampel"}, True),
        ({"given_name": "Teste", "family_name": "Sample", "born_on": date(1950, 3, 2)}, True),
        ({"given_name": "Dummy", "family_name": "Placeholder"}, False),
        ({"given_name": "Dummy", "born_on": date(1961, 1, 1)}, False),
    ],
)
def test_likely_duplicates(clinic, details, likely):
    known = add_patient(clinic, given_name="Testé")
    assert patients.likely_duplicates(clinic, NURSE, person(**details)) == (known,) * likely


def test_blank_fields_are_named():
    with pytest.raises(InvalidError) as refusal:
        validated(PatientDetails, family_name=" ", born_on=None)
    assert refusal.value.fields == dict.fromkeys(
        ("family_name", "born_on", "record_number"), "This is required."
    )


def test_edits_are_checked_and_versioned(clinic, wound):
    add_visit(clinic, wound, ago(9), pain=1)
    with pytest.raises(InvalidError, match="first record"):
        patients.update_patient(clinic, NURSE, wound.patient_id, person(born_on=ago(8)), 1)
    with pytest.raises(InvalidError, match="first visit"):
        wounds.update_wound(
            clinic, NURSE, wound.id, wound.details.model_copy(update={"onset": ago(8)}), 1
        )
    patients.update_patient(clinic, NURSE, wound.patient_id, person(ward="East"), 1)
    with pytest.raises(ConflictError):
        patients.update_patient(clinic, OTHER_NURSE, wound.patient_id, person(ward="West"), 1)
    assert patients.list_wards(clinic, NURSE) == ("East",)
    assert get_worklist(clinic, NURSE, ward="East").total == 1


def test_discharge_ends_every_open_wound_and_can_be_undone(clinic):
    patient = add_patient(clinic)
    healed, *_ = (add_wound(clinic, patient) for _ in range(3))
    end_wound(clinic, NURSE, healed.id, WoundState.HEALED, ago(3))

    def states():
        return [one.wound.state for one in patients.get_patient(clinic, NURSE, patient.id).wounds]

    patients.end_care(clinic, NURSE, patient.id, PatientState.DISCHARGED, ago(1))
    assert states() == ["healed", "discharged", "discharged"]
    assert get_worklist(clinic, NURSE).total == 0
    assert patients.search_patients(clinic, NURSE, "exam")[0].state == "discharged"
    with pytest.raises(InputError, match="care has ended"):
        add_wound(clinic, patient)
    patients.resume_care(clinic, NURSE, patient.id)
    assert states() == ["open", "open", "healed"]


def test_an_end_and_its_visits_keep_their_order(clinic, wound):
    add_visit(clinic, wound, ago(5), pain=1)
    with pytest.raises(InvalidError, match="last visit"):
        end_wound(clinic, NURSE, wound.id, WoundState.HEALED, ago(6))
    end_wound(clinic, NURSE, wound.id, WoundState.HEALED, ago(5))
    with pytest.raises(InvalidError, match="last record"):
        patients.end_care(clinic, NURSE, wound.patient_id, PatientState.DIED, ago(6))
    with pytest.raises(InvalidError, match="wound ended"):
        add_visit(clinic, wound, ago(4), pain=1)


@pytest.mark.parametrize(("day", "concerns"), [(ago(1), []), (ago(20), ["growth"])])
def test_reopening_starts_afresh_unless_it_undoes_the_end(clinic, wound, day, concerns):
    add_visit(clinic, wound, ago(20), 10)
    end_wound(clinic, NURSE, wound.id, WoundState.HEALED, ago(20))
    reopen_wound(clinic, NURSE, wound.id, day)
    add_visit(clinic, wound, TODAY, 30)
    assert [concern.kind for concern in chart(clinic, wound).concerns] == concerns


def test_each_reopening_has_a_baseline_of_its_own(clinic, wound):
    for day, side in ((90, 40), (60, 20)):
        add_visit(clinic, wound, ago(day), side)
        add_visit(clinic, wound, ago(day - 7), side // 2)
        end_wound(clinic, NURSE, wound.id, WoundState.HEALED, ago(day - 14))
        reopen_wound(clinic, NURSE, wound.id, ago(day - 30))
    points = chart(clinic, wound).progress.traced.points
    assert [point.reduction_pct for point in points] == [None, 75, None, 75]


def test_a_merge_is_not_growth_and_can_be_undone(clinic):
    patient = add_patient(clinic)
    large, small = add_wound(clinic, patient), add_wound(clinic, patient)
    add_visit(clinic, large, ago(7), 20)
    with pytest.raises(InputError, match="same patient"):
        merge_wounds(clinic, NURSE, [add_wound(clinic).id], large.id, TODAY)
    for _ in range(2):
        merge_wounds(clinic, NURSE, [small.id], large.id, TODAY)
    add_visit(clinic, large, TODAY, 30)
    assert (chart(clinic, small).wound.state, chart(clinic, large).concerns) == ("merged", ())
    reopen_wound(clinic, NURSE, small.id, TODAY)
    assert get_worklist(clinic, NURSE).worrying == 1


def test_a_split_is_not_healing(clinic, wound):
    add_visit(clinic, wound, ago(7), 30)
    details = {new_id(): wound.details, new_id(): wound.details}
    parts = split_wound(clinic, NURSE, wound.id, details, TODAY)
    assert split_wound(clinic, NURSE, wound.id, details, TODAY) == parts
    assert [areas(clinic, one) for one in (wound, *parts)] == [[9], [], []]
    assert {item.wound.id for item in get_worklist(clinic, NURSE).items} == set(details)


def test_a_stage_is_lowered_only_as_a_correction(clinic, wound):
    with pytest.raises(InvalidError, match="pressure"):
        wounds.record_stage(clinic, NURSE, wound.id, Stage.STAGE_2, TODAY)
    injury = add_wound(clinic, wound_type="pressure")
    wounds.record_stage(clinic, NURSE, injury.id, Stage.UNSTAGEABLE, ago(9))
    wounds.record_stage(clinic, NURSE, injury.id, Stage.STAGE_4, ago(2))
    with pytest.raises(InvalidError, match="not lowered"):
        wounds.record_stage(clinic, NURSE, injury.id, Stage.STAGE_3, TODAY)
    wounds.record_stage(clinic, NURSE, injury.id, Stage.STAGE_3, ago(2), mistake="No bone seen")
    assert [s.stage for s in chart(clinic, injury).wound.stagings] == ["unstageable", "stage_3"]
    assert history.list_changes(clinic, NURSE, "wound", injury.id)[-2].note == "Stage 4."
