import pytest
from typer.testing import CliRunner

from woundtrack.cli.main import app
from woundtrack.dashboard import server
from woundtrack.records import clinic


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Nothing listens, and the user's own data folder is out of reach."""
    hosts = []
    monkeypatch.setattr(server, "run_server", lambda _, host, port: hosts.append(host))
    monkeypatch.setattr(clinic, "default_data_dir", lambda: tmp_path / "clinic")
    return hosts


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "clinic.example", ""])
def test_only_loopback_is_served(started, tmp_path, host):
    result = CliRunner().invoke(app, ["serve", "--host", host])
    assert (result.exit_code, started, list(tmp_path.iterdir())) == (1, [], [])
    assert "no sign-in" in result.output


def test_the_demo_keeps_out_of_real_records(started, tmp_path):
    CliRunner().invoke(app, ["serve", "--data", str(tmp_path / "ward")])
    for folder in ("clinic", "ward"):
        result = CliRunner().invoke(app, ["demo", "--data", str(tmp_path / folder)])
        assert (result.exit_code, started) == (1, ["127.0.0.1"])
        assert "records" in result.output
