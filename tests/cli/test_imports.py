from typer.testing import CliRunner

from woundtrack.cli.main import app


def test_a_dry_run_makes_no_clinic(tmp_path):
    sheet = tmp_path / "patients.csv"
    sheet.write_text(
        "Record number,Family name,Given name,Date of birth\n7,Example,Al,1950-02-03\n"
    )
    words = ["import", "patients", str(sheet), "--dry-run", "--data", str(tmp_path / "ward")]
    output = CliRunner().invoke(app, words).output
    assert "Would add 1 patient" in output
    assert f"no clinic in {tmp_path / 'ward'}" in output
    assert list(tmp_path.iterdir()) == [sheet]
