import shutil
from dataclasses import replace

import pytest

from tests.records.builders import ADMINISTRATOR, NURSE, TODAY, add_visit, chart
from woundtrack.core.errors import InputError
from woundtrack.models.manifest import Manifest
from woundtrack.models.model_set import SHIPPED, load_models
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.errors import NotAllowedError
from woundtrack.records.inputs import ClinicSettings
from woundtrack.records.model_sets import (
    active_models,
    active_name,
    list_model_sets,
    model_sets_dir,
    switch_model_set,
)
from woundtrack.records.settings import update_settings


def add_model_set(clinic, folder_name, **changes):
    """The shipped networks under another name, looking at few pixels so as to be quick."""
    folder = model_sets_dir(clinic) / folder_name
    shutil.copytree(SHIPPED, folder, dirs_exist_ok=True)
    manifest = Manifest.read(SHIPPED)
    side = 4 * manifest.geometry.multiple
    small = replace(manifest.geometry, locate_side=side, second_look_side=side, crop_side=side)
    replace(manifest, **{"name": "tuned", "geometry": small} | changes).write(folder)
    return folder


def test_a_switch_is_audited_keeps_past_numbers_and_can_be_undone(clinic, wound):
    add_visit(clinic, wound, TODAY, 20)
    before, shipped = chart(clinic, wound).visits, active_models(clinic).version
    add_model_set(clinic, "ours")
    assert list(list_model_sets(clinic)) == ["shipped", "ours"]
    switch_model_set(clinic, ADMINISTRATOR, "ours")
    update_settings(clinic, ADMINISTRATOR, ClinicSettings(time_zone="UTC"))
    version = active_models(clinic).version
    assert (active_name(clinic), version[:6]) == ("ours", "tuned-")
    assert chart(clinic, wound).visits == before
    lines = read_audit(clinic, ADMINISTRATOR, AuditQuery(user=ADMINISTRATOR.name)).lines
    assert f"switch model set to ours ({version})" in [line.action for line in lines]
    switch_model_set(clinic, ADMINISTRATOR, "shipped")
    assert active_models(clinic).version == shipped


def test_a_set_that_is_missing_or_altered_never_becomes_another(clinic):
    folder = add_model_set(clinic, "ours")
    switch_model_set(clinic, ADMINISTRATOR, "ours")
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="“ours” is not on this server"):
        active_models(clinic)
    add_model_set(clinic, "ours", name="retuned")
    load_models.cache_clear()  # As on another server.
    with pytest.raises(InputError, match="not the one that was chosen"):
        active_models(clinic)
    add_model_set(clinic, "ours")
    assert active_models(clinic).version.startswith("tuned-")


def test_only_a_listed_set_that_works_is_taken(clinic):
    (add_model_set(clinic, "cut") / "head.onnx").write_bytes(b"half")
    add_model_set(clinic, "headless", tissue=("backbone.onnx",))
    causes = {"cut": "not a usable model set", "headless": "failed on a trial photo"}
    causes |= dict.fromkeys([str(SHIPPED), "../models/cut", "", "*"], "not on this server")
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            switch_model_set(clinic, ADMINISTRATOR, name)
    with pytest.raises(NotAllowedError):
        switch_model_set(clinic, NURSE, "cut")
    assert active_name(clinic) == "shipped"
