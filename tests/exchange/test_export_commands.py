import stat
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from benchmarks import reports
from tests.exchange.outputs import of_type, pages_of, resources_of
from tests.records import builders as make
from woundtrack.cli.main import app
from woundtrack.exchange.fhir import bundle


@pytest.fixture
def export(clinic, tmp_path, monkeypatch):
    """Of two patients, of whom "007" has two ankle wounds and a heel wound."""
    monkeypatch.chdir(tmp_path)
    patient = make.add_patient(clinic, record_number="007")
    for pain, site in enumerate(("Ankle", "Heel", "Ankle")):
        make.add_visit(clinic, make.add_wound(clinic, patient, site=site), make.TODAY, pain=pain)
    make.add_patient(clinic, record_number="../x\n")

    def run(*arguments):
        return CliRunner().invoke(app, ["export", *arguments, "--data", str(clinic.data_dir)])

    return run


def test_only_out_covers_the_clinic_in_private_files(export, tmp_path):
    for kind, out in [("csv", "a/v.csv"), ("csv", "v.XLSX"), ("fhir", "b"), ("pdf", "all.pdf")]:
        assert export(kind, "--out", out).exit_code == 0
    assert export("pdf", "--out", "each", "--paper", "letter").exit_code == 0
    assert export("note", "--out", "each").exit_code == 0

    assert "../x" in (tmp_path / "a/v.csv").read_text("utf-8")
    assert "xl/workbook.xml" in ZipFile("v.XLSX").namelist()
    assert len(of_type(resources_of((tmp_path / "b").read_bytes()), "Patient")) == 2
    assert "Record 007" in pages_of((tmp_path / "all.pdf").read_bytes())[-1]
    names = sorted(path.name[:-13] + path.suffix for path in (tmp_path / "each").iterdir())
    assert names == ["wounds-007.pdf", "wounds-007.txt", "wounds-x.pdf"]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*")} == {0}


@pytest.mark.parametrize(("wound", "pain"), [("heel", 1), ("3", 2)])
def test_a_wound_is_chosen_by_name_or_number(export, tmp_path, wound, pain):
    assert export("note", "--out", "n.txt", "--patient", "007", "--wound", wound).exit_code == 0
    lines = (tmp_path / "n.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if line.startswith("Pain")] == [f"Pain, 0 to 10: {pain}"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("pdf --out r --patient 7", "No patient has the record number 7"),
        ("pdf --out r --patient 007 --wound ankle", "Give one's number: 1. Ankle; 2. Heel"),
        ("note --out n.txt --day 2001-01-01", "no confirmed visit"),
        ("fhir --out r.pdf", "End it in .json"),
        ("csv --out {data}/records.sqlite", "the clinic's own records"),
    ],
)
def test_a_slip_is_named_and_writes_nothing(export, clinic, tmp_path, arguments, cause):
    result = export(*arguments.format(data=clinic.data_dir).split())
    assert result.exit_code == 1
    assert cause in result.output
    assert not list(tmp_path.iterdir())


def test_a_mistyped_data_folder_is_not_created(tmp_path):
    arguments = ["--out", str(tmp_path / "v.csv"), "--data", str(tmp_path / "clinik")]
    result = CliRunner().invoke(app, ["export", "csv", *arguments])
    assert result.exit_code == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("out", ["old.json", "."])
def test_a_failure_halfway_leaves_things_as_they_were(export, tmp_path, monkeypatch, out):
    def fail(_):
        raise OSError("the disk is gone")

    (tmp_path / "old.json").write_text("old")
    monkeypatch.setattr(bundle, "condition", fail)
    assert export("fhir", "--out", out).exit_code == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_benchmark_measures_each_export(monkeypatch):
    monkeypatch.setattr(reports, "apart", lambda job: (job(), 1))  # Starting one is most of it.
    rows = [row.split(" | ") for row in reports.table([100])][2:]
    assert [row[0] for row in rows] == [f"| {name}" for name in reports.EXPORTS]
    assert all(float(cell.split()[0]) > 0 for row in rows for cell in row[3:])
