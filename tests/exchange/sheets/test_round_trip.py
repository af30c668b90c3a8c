from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exchange.sheets.files import as_csv, bring, charts, exported, rows_of
from tests.records import builders as b
from tests.records.builders import NURSE, TODAY, ago
from woundtrack.core.healing.findings import Findings, Pocket, WoundType
from woundtrack.exchange.confirmed import confirmers
from woundtrack.exchange.sheets.export import write_csv, write_excel
from woundtrack.exchange.sheets.writing import guarded, unguarded
from woundtrack.records import history, patients, photos, visits, wound_states, wounds
from woundtrack.records.inputs import (
    BodyPosition,
    PatientState,
    PhotoRole,
    Stage,
    VisitDetails,
    WoundState,
    new_id,
)
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.worklist import get_worklist

AWKWARD = ["=1+1", "+44 20", "-2 cm", "@ward", "'=quoted", "<r>&</r>", 'a;b,"c"\nΩ я', "#N/A"]


@pytest.fixture(scope="module")
def full(open_empty_clinic):
    clinic = open_empty_clinic()
    patient = b.add_patient(
        clinic, record_number="007", given_name="Zoë", sex="female", phototype=3
    )
    position = BodyPosition(view="front", x=0.25, y=0.9)
    one = b.add_wound(clinic, patient, wound_type=WoundType.PRESSURE, position=position)
    twin = b.add_wound(clinic, patient, wound_type=WoundType.PRESSURE)
    wounds.record_stage(clinic, NURSE, one.id, Stage.STAGE_2, ago(40))
    wounds.record_stage(clinic, NURSE, one.id, Stage.STAGE_3, ago(20))
    pockets = (Pocket(depth_cm=1.234, from_clock=2, to_clock=5), Pocket(depth_cm=2, from_clock=9))
    b.add_visit(clinic, one, ago(40), 30, undermining=pockets, tunnels=(), edge=("rolled",))
    b.add_visit(clinic, one, ago(30), 110, infection_signs=("pus", "fever"), pain=0)
    before = b.upload(clinic, one, 33, role=PhotoRole.BEFORE_DEBRIDEMENT)
    after = b.upload(clinic, one, 47, visit_id=before.id, role=PhotoRole.AFTER_DEBRIDEMENT)
    visits.set_baseline(clinic, NURSE, b.confirm(clinic, after, ago(20)).id)
    for day, found in ((12, b.assessment(20, scale=None)), (11, b.assessment())):
        ids = (new_id(), new_id(), one.id)
        b.confirm(clinic, photos.add_photo(clinic, NURSE, *ids, b.jpeg(), found), ago(day))
    b.add_visit(clinic, one, ago(10), 60, length_cm=1.234, width_cm=2, exudate="light")
    b.add_visit(clinic, one, ago(10), pain=3)
    for index, text in enumerate(AWKWARD):
        b.add_visit(clinic, twin, ago(40 - index), notes=text)
    wound_states.merge_wounds(clinic, NURSE, [twin.id], one.id, ago(25))
    b.upload(clinic, one, 50)
    history.void(clinic, NURSE, "visit", b.add_visit(clinic, one, ago(3), pain=9).id, "Mistake")

    healed, split = b.add_wound(clinic), b.add_wound(clinic)
    b.add_visit(clinic, healed, ago(9), length_cm=0, width_cm=0)
    wound_states.end_wound(clinic, NURSE, healed.id, WoundState.HEALED, ago(9))
    again = b.add_wound(clinic, patient, site="elbow")
    for state, day in ((WoundState.SURGICALLY_CLOSED, 45), (WoundState.HEALED, 25)):
        b.add_visit(clinic, again, ago(day + 5), length_cm=2, width_cm=1)
        wound_states.end_wound(clinic, NURSE, again.id, state, ago(day))
        wound_states.reopen_wound(clinic, NURSE, again.id, ago(day - 10))
    wound_states.end_wound(clinic, NURSE, again.id, WoundState.AMPUTATED, ago(2))
    parts = {new_id(): split.details, new_id(): split.details}
    wound_states.split_wound(clinic, NURSE, split.id, parts, ago(5))
    patients.end_care(clinic, NURSE, split.patient_id, PatientState.DIED, TODAY)
    b.add_patient(clinic, family_name="=cmd()", record_number="-1")
    history.void(clinic, NURSE, "wound", b.add_wound(clinic, patient, site="void").id, "Mistake")
    return clinic


def _seen(clinic):
    return {
        chart.wound.id: (
            chart.patient.details,
            chart.wound.details,
            chart.wound.state,
            chart.closures,
            [one.reason for one in chart.concerns if "confirmation" not in one.reason],
            [(p.day, p.phase, p.at_least, p.is_baseline) for p in chart.progress.traced.points],
            [round(p.area_cm2 or -1, 5) for p in chart.progress.traced.points],
            [(one.day, one.findings) for one in chart.course.observations],
        )
        for patient in charts(clinic)
        for chart in patient.wounds
        if not chart.wound.void_reason
    }


@pytest.mark.parametrize("write", [write_csv, write_excel])
def test_an_export_imports_into_an_empty_clinic_unchanged(full, clinic, write):
    content = exported(full, write)
    report = bring(clinic, content)
    assert report.new == {"patient": 4, "wound": 7, "visit": 10 + len(AWKWARD)}
    assert exported(clinic) == exported(full)
    assert _seen(clinic) == _seen(full)
    ours, theirs = (get_outcomes(one, b.ADMINISTRATOR) for one in (full, clinic))
    assert (theirs.recurrences, theirs.months) == (1, ours.months)
    assert len(get_worklist(clinic, NURSE).items) == 1
    for again in (clinic, full):
        repeat = bring(again, content)
        assert not repeat.new
        assert repeat.present == report.new
        assert {one.row for one in repeat.notices} == {1}


def test_drafts_and_voided_records_stay_and_a_partial_size_is_no_plain_number(full):
    rows = rows_of(full)
    assert not any(row["Pain"] == "9" or row["Site"] == "void" for row in rows)
    assert [row["Traced area (cm²)"] for row in rows[1:8]] == ["9", "", "22.09", "", "", "36", ""]
    assert rows[2]["Traced area at least (cm²)"] == "121"
    assert rows[2]["Traced length (cm)"].startswith("at least ")
    assert rows[3]["Traced area before debridement (cm²)"] == "10.89"


def test_text_is_never_a_formula(full):
    cells = (cell for row in rows_of(full) for name, cell in row.items() if "(%)" not in name)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    sheet = openpyxl.load_workbook(BytesIO(exported(full, write_excel))).active
    texts = {cell.value for row in sheet.rows for cell in row if cell.data_type == "s"}
    assert texts >= {*AWKWARD, "007", "=cmd()"}


@given(st.text("'=+-@ a1\t"))
def test_the_guard_against_formulas_comes_off_exactly(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).lstrip().startswith(tuple("=+-@"))


def test_imported_figures_outlast_an_edit_and_yield_to_a_confirmed_photo(clinic):
    bring(clinic, as_csv({"Traced area (cm²)": "3.5", "Granulation (%)": "70", "Slough %": "30"}))
    [chart] = charts(clinic)[0].wounds
    [visit], wound = chart.visits, chart.wound
    assert chart.progress.ruler.latest.area_cm2 == 5
    assert chart.progress.tissue[0].cm2.amounts == pytest.approx((2.45, 1.05, 0, 0))
    edited = VisitDetails(day=visit.details.day, findings=Findings(pain=2))
    visits.save_visit(clinic, NURSE, visit.id, edited, visit.version)
    visit = b.upload(clinic, wound, 20, visit_id=visit.id)
    assert b.areas(clinic, wound) == [3.5]
    b.confirm(clinic, visit, visit.details.day)
    assert b.areas(clinic, wound) == [4]


def test_whoever_imports_a_visit_is_not_said_to_have_confirmed_it(clinic):
    bring(clinic, as_csv({"Nurse": "Zoë"}, {"Visit date": "2026-01-06"}))
    by = f"(imported by {b.ADMINISTRATOR.name})"
    named = [confirmers(visit) for visit in charts(clinic)[0].wounds[0].visits]
    assert named == [[f"Zoë {by}"], [f"someone not named {by}"]]
    assert [row["Confirmed by"] for row in rows_of(clinic)] == ["Zoë", ""]


def test_a_change_from_imported_to_measured_here_is_marked(clinic):
    bring(clinic, as_csv({"Traced area (cm²)": "3.5"}))
    wound = charts(clinic)[0].wounds[0].wound
    b.add_visit(clinic, wound, TODAY, 20)
    assert b.chart(clinic, wound).progress.traced.latest.changes == ("measuring system changed",)
