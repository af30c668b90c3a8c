from importlib.metadata import version

from typer.testing import CliRunner

from woundtrack.cli.main import app


def test_version_needs_no_command():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"woundtrack {version('woundtrack')}\n")


def test_a_missing_file_is_named_without_an_error_number(tmp_path):
    sheet = tmp_path / "visits.xlsx"
    result = CliRunner().invoke(app, ["import", "visits", str(sheet), "--data", str(tmp_path)])
    assert (result.exit_code, result.output) == (1, f"error: {sheet}: No such file or directory\n")
