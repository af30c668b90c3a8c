from datetime import timedelta

from typer.testing import CliRunner

from woundtrack.cli.main import app
from woundtrack.records.account_sign_ins import sign_in
from woundtrack.records.clinic import open_clinic


def test_an_operator_manages_accounts(tmp_path):
    def user(*words, typed=None):
        result = CliRunner().invoke(app, ["user", *words, "--data", str(tmp_path)], input=typed)
        return result.exit_code, result.output

    assert "no clinic" in user("list")[1]
    assert "no clinic" in user("add", "Ana", "--role", "nurse", typed="three odd words\n")[1]
    assert not any(tmp_path.iterdir())
    assert user("add", "Ana", "--role", "administrator", typed="") == (
        1,
        f"Made a new clinic in {tmp_path}.\nerror: A password has 12 to 200 characters.\n",
    )
    for name in ("Ana", "Bo"):
        assert user("add", name, "--role", "administrator", typed="three odd words\n")[0] == 0
    user("role", "Bo", "researcher")
    user("disable", "Bo")
    assert "last administrator" in user("disable", "Ana")[1]
    assert "no such account" in user("enable", "Cy")[1]
    assert user("list")[1].split() == [
        "Ana",
        "administrator",
        "enabled",
        "Bo",
        "researcher",
        "disabled",
    ]
    user("password", "ana", typed="four odder words\r\n")
    assert sign_in(open_clinic(tmp_path), "Ana", "four odder words", "ward", timedelta(1))
