import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.conftest import REPOSITORY
from woundtrack.models.model_set import SHIPPED
from woundtrack.synthetic import SceneSpec, render

BARE_COMMAND = """
import socket, sys
sys.modules.update(dict.fromkeys(["torch", "lightning", "sklearn", "scipy", "onnx"]))
socket.socket.connect = socket.getaddrinfo = None
import woundtrack.cli.main, woundtrack.models
print(woundtrack.models.__file__)
woundtrack.cli.main.app()
"""


def test_requirements_name_exactly_what_pyproject_does():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    declared = set(project["dependencies"]).union(*project["optional-dependencies"].values())
    lines = (REPOSITORY / "requirements.txt").read_text().splitlines()
    assert {line for line in lines if line and not line.startswith("#")} == declared


def test_the_shipped_set_is_within_its_size():
    assert 10e6 < sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 60e6


@pytest.mark.skipif(not (REPOSITORY / ".git").exists(), reason="this is not a git checkout")
def test_a_wheel_from_the_git_url_is_whole_and_runs_offline_without_torch(tmp_path):
    pip = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, f"git+{REPOSITORY.as_uri()}"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = {name for name in wheel.namelist() if ".dist-info" not in name}
    folders = {name.split("/")[1] for name in shipped}
    listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", *folders]
    tracked = subprocess.check_output(listing, cwd=REPOSITORY, text=True).split()
    assert shipped == {f"woundtrack/{name}" for name in tracked}

    scene = render(SceneSpec(size=(800, 600)))
    scene.save(tmp_path / "heel.jpg")
    output = subprocess.check_output(
        [sys.executable, "-c", BARE_COMMAND, "analyze", "heel.jpg", "--out", "."],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
    )
    assert output.startswith(bytes(tmp_path / "site"))
    area = json.loads((tmp_path / "heel.json").read_text())["area_cm2"]
    assert area == pytest.approx(scene.area_cm2, rel=0.1)
