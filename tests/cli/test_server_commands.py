import socket
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from woundtrack.cli.main import app
from woundtrack.dashboard import server
from woundtrack.dashboard.signin.door import Door
from woundtrack.dashboard.site import Site
from woundtrack.records import clinic
from woundtrack.records.folder import DEMO_NOTICE
from woundtrack.synthetic import demo


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Nothing listens, and the user's own data folder is out of reach."""
    hosts = []
    monkeypatch.setattr(server, "run_server", lambda door: hosts.append(door.site.host))
    monkeypatch.setattr("woundtrack.records.folder.default_data_dir", lambda: tmp_path / "clinic")
    return hosts


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "clinic.example", ""])
def test_plain_http_is_served_only_on_loopback(started, tmp_path, host):
    result = CliRunner().invoke(app, ["serve", "--host", host])
    assert (result.exit_code, started, list(tmp_path.iterdir())) == (1, [], [])
    assert "--certificate" in result.output
    assert "--proxy" in result.output


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--proxy 10.0.0.2", "--url"),
        ("--proxy 0.0.0.0/0 --url https://wounds.example", "proxy's own"),
        ("--proxy * --url https://wounds.example", "proxy's own"),
        ("--proxy 10.0.0.2 --url http://wounds.example", "https://NAME"),
        ("--proxy 10.0.0.2 --url https://wounds.example/ward", "no path"),
        ("--proxy 10.0.0.2 --url https://wounds.example:port", "https://NAME"),
        ("--url https://wounds.example", "--certificate"),
        ("--key key.pem", "together"),
        ("--certificate none.pem --key none.pem", "cannot use"),
        (f"--certificate {__file__} --key {__file__}", "PEM"),
    ],
)
def test_half_a_tls_set_up_is_refused(started, options, words):
    result = CliRunner().invoke(app, ["serve", *options.split()])
    assert (result.exit_code, started) == (1, [])
    assert words in result.output


def test_the_demo_opens_only_its_own_unguarded_folder(monkeypatch, tmp_path):
    doors, folder = [], ["--data", str(tmp_path)]
    monkeypatch.setattr(server, "run_server", doors.append)
    monkeypatch.setattr(demo, "prepare_demo", lambda path: (path / DEMO_NOTICE).touch())
    monkeypatch.setenv("WOUNDTRACK_DATABASE_URL", "the real records, which it must not even parse")
    assert CliRunner().invoke(app, ["demo", *folder]).exit_code == 0
    CliRunner().invoke(app, ["serve", *folder, "--idle-minutes", "2"])
    assert [(door.is_demo, door.idle.seconds) for door in doors] == [(True, 900), (False, 120)]
    add = ["user", "add", "Ana", "--role", "nurse", *folder]
    CliRunner().invoke(app, add, input="three odd words\n")
    assert "accounts of its own" in CliRunner().invoke(app, ["demo", *folder]).output
    assert len(doors) == 2


def test_the_demo_keeps_out_of_real_records(started, tmp_path):
    CliRunner().invoke(app, ["serve", "--data", str(tmp_path / "ward")])
    for folder in ("clinic", "ward"):
        result = CliRunner().invoke(app, ["demo", "--data", str(tmp_path / folder)])
        assert (result.exit_code, started) == (1, ["127.0.0.1"])
        assert "records" in result.output


def test_a_busy_port_is_refused_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = str(other.getsockname()[1])
        result = CliRunner().invoke(app, ["serve", "--data", str(tmp_path), "--port", port])
    assert result.exit_code == 1
    assert (
        result.output == f"error: Port {port} is in use. Stop the other server, or pass --port.\n"
    )


def test_the_welcome_names_the_data_folder(tmp_path, capsys):
    server._welcome(Door(clinic.open_clinic(tmp_path), Site("127.0.0.1", 8501), timedelta(1)))
    assert f"data folder is {tmp_path}\n" in capsys.readouterr().out
