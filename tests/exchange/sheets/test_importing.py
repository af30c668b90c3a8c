from datetime import date

import pytest
from sqlmodel import Session, select
from typer.testing import CliRunner

from benchmarks import sheets as benchmark
from tests.exchange.outputs import redraw
from tests.exchange.sheets.files import as_csv, as_excel, bring, charts, faults, job, rows_of
from tests.records import builders as b
from tests.records.builders import NURSE
from woundtrack.cli.main import app
from woundtrack.core.errors import InputError
from woundtrack.exchange.sheets.photos import beside
from woundtrack.records import history, importing, visits
from woundtrack.records.errors import NotAllowedError
from woundtrack.records.inputs import WoundState
from woundtrack.records.settings import update_settings
from woundtrack.records.tables import AuditRow
from woundtrack.records.worklist import get_worklist

LATER = {"Visit date": "2026-02-05", "Length (cm)": "4"}
NO_RULER = {"Length (cm)": None, "Width (cm)": None}


def test_a_preview_adds_nothing_and_an_import_reaches_the_worklist_and_the_audit(clinic):
    pending = job(clinic, as_csv({}, LATER))
    assert pending.preview().new == {"patient": 1, "wound": 1, "visit": 2}
    assert not charts(clinic)
    pending.run()
    [item] = get_worklist(clinic, NURSE).items
    assert "grew 60%" in item.concerns[0].reason
    with Session(clinic.engine) as session:
        named = session.exec(select(AuditRow.patient_id).where(AuditRow.action == "import"))
        assert item.patient.id in named.all()
    assert [one.action for one in history.list_changes(clinic, NURSE, "wound", item.wound.id)] == [
        "import"
    ]


def test_a_nurse_may_not_import(clinic):
    with pytest.raises(NotAllowedError):
        job(clinic, as_csv(), actor=NURSE)


def test_every_error_is_listed_and_none_of_the_file_lands(clinic):
    rows = (
        {},
        {"Visit date": "2026-01-06", "Pain": "11", "Length (cm)": "-3", "Width (cm)": "wide"},
        {"Visit date": "2027-01-01"},
        LATER | {"Date of birth": "1950-03-02"},
        {"Record number": "2", "Family name": "Other", "Wound type": ""},
        {"Record number": ""},
        {"Visit date": "2026-01-07", "Granulation (%)": "0.7", "Slough (%)": "0.3"},
        {"Length (cm)": "3"},
        {"Visit date": "2026-01-08", "Length (cm)": "long"},
    )
    assert faults(clinic, as_csv(*rows)) == [
        (3, "Length (cm)"),
        (3, "Pain"),
        (3, "Width (cm)"),
        (4, "Visit date"),
        (5, "Date of birth"),
        (6, "Wound type"),
        (7, "Record number"),
        (8, "Granulation (%)"),
        (9, "Visit date"),
        (10, "Length (cm)"),
    ]
    assert not charts(clinic)


def test_a_failure_while_landing_leaves_nothing(clinic, monkeypatch):
    def full_disk(*_):
        raise OSError

    monkeypatch.setattr(importing, "file_photo", full_disk)
    with pytest.raises(OSError):  # noqa: PT011
        bring(clinic, as_csv({}, LATER | {"Photo": "a.jpg"}), photos={"a.jpg": b.jpeg()})
    assert not charts(clinic)


def test_repeating_adds_nothing_and_a_changed_value_is_only_reported(clinic):
    bring(clinic, as_csv({}, LATER))
    before = rows_of(clinic)
    respelt = {"Site": "HEEL", "Side": "L", "Family name": "EXAMPLE"}
    repeat = bring(clinic, as_excel(LATER | respelt, respelt))
    assert (repeat.new, repeat.notices) == ({}, [])
    changed = bring(
        clinic,
        as_csv(
            {"Length (cm)": "9", "Ward": "B", "Wound type": "arterial"}, LATER | {"Wound type": ""}
        ),
    )
    assert [one.column for one in changed.notices] == ["Length (cm)", "Ward", "Wound type"]
    assert rows_of(clinic) == before


def test_a_voided_or_moved_visit_does_not_come_back_but_a_corrected_row_does(clinic):
    bring(clinic, as_csv({}, LATER))
    first, second = charts(clinic)[0].wounds[0].visits
    history.void(clinic, NURSE, "visit", first.id, "Mistyped")
    visits.move_visit(clinic, NURSE, second.id, b.add_wound(clinic).id, "Another patient's")
    repeat = bring(clinic, as_csv({}, LATER))
    assert (repeat.new, len(repeat.notices)) == ({}, 2)
    assert bring(clinic, as_csv({"Length (cm)": "2.6"})).new == {"visit": 1}


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        ({"Family name": "Other"}, "Family name"),
        ({"Date of birth": "1950-03-02"}, "Date of birth"),
        ({"Record number": "123"}, "Record number"),
        ({"Site": "heel"}, "Wound ID"),
        ({"Wound ID": "B"}, "Wound ID"),
        ({"Wound ID": "A", "Site": "Sacrum"}, "Site"),
    ],
)
def test_a_row_is_never_filed_under_a_record_that_may_be_another(clinic, cells, column):
    bring(clinic, as_csv({"Wound ID": "A"}))
    assert faults(clinic, as_csv(LATER | cells)) == [(2, column)]


def test_visits_join_a_wound_that_was_entered_here(clinic):
    patient = b.add_patient(clinic, record_number="00123")
    wound = b.add_wound(clinic, patient, site="heel", side="left")
    b.add_visit(clinic, wound, date(2026, 1, 5), length_cm=2.5, width_cm=2)
    bare = {"Family name": None, "Date of birth": None, "Wound type": None}
    assert bring(clinic, as_csv(bare, LATER | bare)).new == {"visit": 1}
    assert "grew 60%" in get_worklist(clinic, NURSE).items[0].concerns[0].reason


def test_patients_come_first_and_their_visits_later(clinic):
    ended = {"Wound ID": "1", "Outcome": "healed", "Wound ended on": "2026-01-20"}
    died = {"Wound ID": "2", "Care status": "died", "Care ended on": "2026-03-01"}
    content = as_csv(ended, LATER | died)
    assert bring(clinic, content, with_visits=False).new == {"patient": 1, "wound": 2}
    assert bring(clinic, content).new == {"visit": 2}
    assert [one.wound.state for one in charts(clinic)[0].wounds] == ["healed", WoundState.DIED]
    assert faults(clinic, as_csv(LATER | ended)) == [(2, "Visit date")]


def test_an_outcome_needs_its_date_and_a_missing_column_is_said_to_be(clinic):
    [error] = job(clinic, as_csv({"Outcome": "Amputation"})).preview().errors
    assert error.column == "Wound ended on"
    assert "no column with this heading" in error.words
    bring(clinic, as_csv({"Outcome": "Amputation", "Outcome date": "2026-01-20"}))
    assert charts(clinic)[0].wounds[0].wound.ending == "Amputated on 20 Jan 2026"


def test_a_stage_is_dated_by_its_row_and_never_lowered(clinic):
    def staged(*stages):
        days = ({"Visit date": f"2026-01-0{n + 1}", "Stage": s} for n, s in enumerate(stages))
        return as_csv(*(day | {"Wound type": "pressure ulcer"} for day in days))

    assert faults(clinic, staged("3", "2")) == [(3, "Stage")]
    bring(clinic, staged("II", "2", "Stage 3"))
    assert rows_of(clinic)[0]["Stage"] == "Stage 2 on 2026-01-01; Stage 3 on 2026-01-03"


def test_shares_of_the_whole_bed_become_shares_of_the_rest(clinic):
    bring(clinic, as_csv({"Granulation (%)": "30", "Slough (%)": "10", "Other wound bed %": "60"}))
    [row] = rows_of(clinic)
    assert [row[f"{name} (%)"] for name in ("Granulation", "Other wound bed")] == ["75", "60"]


def test_work_done_during_an_import_is_neither_doubled_nor_lost(clinic):
    bring(clinic, as_csv())
    content = as_csv({}, LATER, {"Record number": "9", "Family name": "Other"})
    wound = charts(clinic)[0].wounds[0].wound

    def meanwhile(photos):
        b.add_visit(clinic, wound, b.TODAY, exposed_bone=True)
        b.add_patient(clinic, record_number="9", family_name="Other")
        return photos

    assert job(clinic, content).run(meanwhile).new == {"wound": 1, "visit": 2}
    assert get_worklist(clinic, NURSE).items[0].concerns[0].kind == "exposed_bone"

    def takes_the_number(photos):
        b.add_patient(clinic, record_number="10")
        return photos

    with pytest.raises(InputError, match="nothing was imported"):
        job(clinic, as_csv({"Record number": "10", "Family name": "Third"})).run(takes_the_number)


@pytest.mark.parametrize("work", ["outline", "move", "settings"])
def test_the_worklist_keeps_what_was_done_during_an_import(clinic, work):
    bring(clinic, as_csv())
    wound = charts(clinic)[0].wounds[0].wound
    visit, elsewhere = b.add_visit(clinic, wound, b.TODAY, 30), b.add_wound(clinic)
    b.add_visit(clinic, wound, b.ago(1), 30)

    def meanwhile(photos):
        if work == "outline":
            redraw(clinic, visit, 60, confirm=True)
        elif work == "move":
            visits.move_visit(clinic, NURSE, visit.id, elsewhere.id, "Another patient's")
        else:
            slower = clinic.settings.model_copy(update={"review_days": 30})
            update_settings(clinic, b.ADMINISTRATOR, slower)
        return photos

    job(clinic, as_csv(LATER)).run(meanwhile)
    chart = b.chart(clinic, wound)
    [item] = (one for one in get_worklist(clinic, NURSE).items if one.wound.id == wound.id)
    assert (item.due_on, item.concerns) == (chart.due_on, chart.concerns)


def test_a_namesake_that_the_preview_shows_is_in_the_audit(clinic):
    twin = b.add_patient(clinic, family_name="Example", born_on="1950-02-03", record_number="8")
    b.add_patient(clinic, family_name="Example", born_on="1951-02-03")
    assert "“8” has the same name" in job(clinic, as_csv()).preview().notices[0].words
    with Session(clinic.engine) as session:
        previews = select(AuditRow.patient_id).where(AuditRow.action == importing.PREVIEW)
        assert set(session.exec(previews)) == {None, twin.id}


@pytest.mark.parametrize(
    "closures",
    [
        "Healed on 2026-01-10",
        "Died on 2026-01-10, reopened on 2026-01-20",
        "Healed on 2026-01-10, reopened on 2026-01-10",
        "Healed on 2026-01-10, reopened on 2026-01-20; Healed on 2026-01-15 reopened on 2026-02-01",
    ],
)
def test_closures_and_reopenings_take_turns(clinic, closures):
    assert faults(clinic, as_csv({"Closed and reopened": closures})) == [(2, "Closed and reopened")]


def test_a_photo_awaits_confirmation_while_its_rows_ruler_counts(clinic, tmp_path):
    (tmp_path / "Scans").mkdir()
    for name in ("a.jpg", "B.JPG"):
        (tmp_path / "Scans" / name).write_bytes(b.jpeg())
    content = as_csv({"Photo": "scans\\a.jpg"}, LATER | NO_RULER | {"Photo": "Scans/b.jpg"})
    assert bring(clinic, content, photos=beside(tmp_path / "v.csv")).new["photo"] == 2
    [chart] = charts(clinic)[0].wounds
    assert (len(chart.visits), len(chart.awaiting), chart.progress.traced.points) == (1, 2, ())
    assert chart.awaiting[1].main_photo.latest.result.model_version
    repeat = bring(clinic, content, photos=beside(tmp_path / "v.csv"))
    assert (repeat.new, repeat.notices) == ({}, [])


def test_a_photo_must_be_one_and_lie_in_the_sheets_folder(clinic, tmp_path):
    folder, outside = tmp_path / "sheet", tmp_path / "outside.jpg"
    folder.mkdir()
    outside.write_bytes(b.jpeg())
    (folder / "link.jpg").symlink_to(outside)
    (folder / "text.jpg").write_text("words")
    for name in ("../outside.jpg", str(outside), "link.jpg", "text.jpg", "none.jpg"):
        content = as_csv(NO_RULER | {"Photo": name})
        assert faults(clinic, content, photos=beside(folder / "v.csv")) == [(2, "Photo")]


def test_the_commands_go_from_a_template_to_an_import(clinic, tmp_path):
    def run(*words):
        return CliRunner().invoke(app, ["import", *map(str, words)])

    file, data = tmp_path / "visits.csv", ("--data", clinic.data_dir)
    assert run("template", "visits", "--out", file).exit_code == 0
    with file.open("a") as text:
        text.write("007,Example,1950-02-03,,heel,left,venous,03/02/2026,,2,1\n")
    assert run("template", "visits", "--out", file).exit_code == 1
    asked = run("visits", file, *data)
    assert (asked.exit_code, "--dates day-first for 3 Feb 2026" in asked.output) == (1, True)
    assert (
        "new visit: Left heel, 3 Feb"
        in run("visits", file, *data, "--dates=day-first", "--dry-run").output
    )
    assert not charts(clinic)
    assert "Added 1 patient, 1 wound." in run("patients", file, *data).output
    assert "Added 1 visit." in run("visits", file, *data, "--dates=day-first").output


def test_the_benchmark_runs(capsys):
    benchmark.main(sizes=(20,), formats=("CSV",))
    assert "| import, CSV | 20 |" in capsys.readouterr().out
