from datetime import timedelta

from typer.testing import CliRunner

from benchmarks import outcomes as benchmark
from tests.exchange.sheets.files import as_csv
from tests.records.builders import NURSE, add_visit, add_wound, jpeg
from woundtrack.cli.main import app
from woundtrack.records.clinic import open_clinic
from woundtrack.records.inbox import list_waiting


def run(*arguments):
    return CliRunner().invoke(app, [str(one) for one in arguments])


def test_the_inbox_takes_folders_names_a_bad_file_and_adds_nothing_twice(tmp_path):
    photos, data = tmp_path / "photos", tmp_path / "data"
    for phone in ("a", "b"):
        (photos / phone).mkdir(parents=True)
        (photos / phone / "IMG_0001.jpg").write_bytes(jpeg())
    (photos / "a" / "broken.jpg").write_bytes(b"no picture")
    open_clinic(data)
    first = run("inbox", photos, "--data", data)
    assert first.exit_code == 1
    assert "broken.jpg: not a JPEG" in first.stderr
    assert "Added 2. Waiting in the inbox: 2, 2 with no date." in first.stdout
    again = run("inbox", photos / "b", "--data", data)
    assert again.exit_code == 0
    assert "IMG_0001.jpg: already in the inbox\nAdded 0." in again.stdout
    assert len(list_waiting(open_clinic(data), NURSE)) == 2


def test_outcomes_are_printed_with_their_counts_and_filters(tmp_path):
    clinic = open_clinic(tmp_path)
    add_visit(clinic, add_wound(clinic), clinic.today() - timedelta(100), 20)
    printed = run("outcomes", "--data", tmp_path).stdout
    assert "Healed by 12 weeks: 0% (0 of 1)" in printed
    assert "model-1" in printed
    for filters in (("--type", "pressure"), ("--to", "2020-01")):
        assert "Wounds opened: 0." in run("outcomes", "--data", tmp_path, *filters).stdout
    refused = run("outcomes", "--data", tmp_path, "--type", "leg")
    assert (refused.exit_code, "diabetic_foot" in refused.stderr) == (1, True)
    spelt = run("outcomes", "--data", tmp_path, "--type", "Diabetic foot")
    assert "Wounds opened: 0." in spelt.stdout
    assert "Wounds opened: 1." in run("outcomes", "--data", tmp_path, "--type", "Venous").stdout
    swapped = run("outcomes", "--data", tmp_path, "--from", "2026-06", "--to", "2026-01")
    assert (swapped.exit_code, swapped.stdout) == (1, "")
    assert "--from 2026-06 is after --to 2026-01" in swapped.stderr


def test_a_mistyped_data_folder_takes_no_photos_and_gives_no_totals(tmp_path):
    (photo := tmp_path / "a.jpg").write_bytes(jpeg())
    for command in (("inbox", photo), ("outcomes",)):
        refused = run(*command, "--data", tmp_path / "typo")
        assert (refused.exit_code, "There is no clinic in" in refused.stderr) == (1, True)
    assert not (tmp_path / "typo").exists()


def test_an_import_says_which_clinic_it_went_to(tmp_path):
    (sheet := tmp_path / "visits.csv").write_bytes(as_csv())
    done = run("import", "visits", sheet, "--data", tmp_path / "new")
    assert f"The clinic is in {tmp_path / 'new'}." in done.stdout


def test_the_benchmark_runs_at_a_tiny_size(capsys):
    benchmark.main(visit_counts=(100,), photo_counts=(1,), photo_size=(640, 480))
    assert capsys.readouterr().out.count("\n| ") == 3
