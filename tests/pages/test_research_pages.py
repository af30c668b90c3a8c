"""From labelling, through agreement, to a model's run on the raters' consensus."""

import json
import re
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.dashboard.editor_driver import EditorDriver
from tests.pages.test_predictions_page import start
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.pipeline import analyze
from woundtrack.records.access import Actor, Role, system_actor
from woundtrack.records.ratings import list_ratings, list_rounds, save_rating
from woundtrack.research import demo
from woundtrack.research.datasets import read_cases
from woundtrack.research.workspace import Workspace

RATER, OTHER = Actor("Rater A", Role.NURSE), Actor("Rater <b>B</b> (test)", Role.NURSE)


@pytest.fixture
def workspace(clinic):
    workspace = Workspace(clinic.data_dir)
    demo.draw_dataset(workspace.datasets_dir / "rated", 2, (320, 240))
    yield workspace
    for folder in (workspace.runs_dir, *workspace.datasets_dir.glob("rated*")):
        shutil.rmtree(folder, ignore_errors=True)


def open_round(researcher, clinic, start):
    researcher.open("/labelling", "Labelling")
    researcher.press("Open a round")
    researcher.select("Data set", "rated")
    dialog = researcher.page.get_by_role("dialog")
    researcher.click(dialog.get_by_text(start, exact=True))
    researcher.click(dialog.get_by_role("button", name="Open the round"))
    researcher.sees(f"rated, {start.lower()}")
    return list_rounds(clinic, system_actor())[0].id


def loop(left, top, right, bottom):
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


def test_the_three_research_pages(signed_in, clinic, workspace):
    researcher, rater = signed_in(Role.RESEARCHER), signed_in(RATER.role, RATER.name)
    round_id = open_round(researcher, clinic, "From blank")

    rater.open("/labelling", "Labelling")
    rater.press("Start rating")
    rater.arrives_at("Photo 1 of 2")
    editor = EditorDriver(rater.page)
    assert editor.shares() == ["–"] * 4
    for name in ("Scale", "Head", "Fill in tissue", "Reset to model"):
        expect(editor.editor.get_by_role("button", name=name)).to_have_count(0)
    editor.press("Save")
    rater.sees("Nothing is drawn")
    editor.draw(*loop(100, 80, 200, 160))
    editor.press("Lasso", "Slough")
    editor.draw(*loop(60, 60, 150, 180))
    editor.wait_for_status("Draft kept")
    rater.page.reload()
    assert editor.shares() == ["0%", "100%", "0%", "50%"]
    editor.press("Save")
    rater.arrives_at("Photo 2 of 2")
    assert editor.shares() == ["–"] * 4
    rater.press("No wound here")
    rater.sees("You have rated 2 of 2")

    theirs = np.zeros((240, 320), np.uint8)
    theirs[80:160, 100:150] = Tissue.SLOUGH
    save_rating(clinic, OTHER, round_id, "scene-01", LabelMap.from_array(theirs))
    page = researcher.page
    researcher.press("Agreement")
    researcher.sees("1 of 2 photos are compared")
    researcher.sees(f"{RATER.name} and {OTHER.name}")
    with page.expect_download() as download:
        researcher.press(re.compile("Figures$"))
    figures = json.loads(download.value.path().read_text())
    assert figures["wound"]["pairwise_iou"] == pytest.approx(0.5, abs=0.02)

    researcher.click(page.get_by_role("link", name="scene-01"))
    researcher.sees("Consensus, by majority")
    researcher.press("Refine the consensus")
    editor = EditorDriver(page)
    editor.press("Lasso", "Eschar")
    editor.draw(*loop(95, 75, 155, 165))
    editor.press("Save")
    researcher.sees("Consensus, refined")
    researcher.click(page.get_by_role("link", name="All photos"))
    researcher.sees("refined on 1 ")
    with page.expect_download() as download:
        researcher.press("maps and masks")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "maps/scene-01.png" in archive.namelist()
        slough = json.loads(archive.read("agreement.json"))["slough"]
    assert slough["consensus_iou"] == {RATER.name: 0, OTHER.name: 0}
    researcher.press("Make a data set")
    researcher.sees("rated-consensus")
    (case,) = read_cases(workspace.datasets["rated-consensus"], "test")
    assert np.mean(case.truth()[theirs > 0] == Tissue.ESCHAR) > 0.95
    researcher.open(f"/labelling?round={round_id}&photo=1", "Photo 1 of 2")
    researcher.sees("no longer rate")

    researcher.open("/predictions", "Predictions")
    start(researcher, Data_set="rated-consensus")
    expect(page.locator(".wt-gallery b")).to_have_text(["scene-01"])


def test_a_round_from_the_model_starts_on_its_labels(signed_in, clinic, workspace):
    researcher = signed_in(Role.RESEARCHER, "Rating researcher", width=390)
    round_id = open_round(researcher, clinic, "From the model")
    researcher.press("Start rating")
    researcher.arrives_at("Photo 1 of 2")
    editor = EditorDriver(researcher.page)
    expect(editor.editor.get_by_role("button", name="Reset to model")).to_be_visible()
    editor.press("Save")
    researcher.arrives_at("Photo 2 of 2")
    saved = list_ratings(clinic, system_actor(), round_id).by_rater["Rating researcher"]["scene-01"]
    proposed = analyze(workspace.datasets["rated"] / "images/scene-01.jpg").labels
    assert np.array_equal(saved.labels().to_array(), proposed.to_array())

    save_rating(clinic, OTHER, round_id, "scene-02", proposed)
    researcher.open(f"/agreement?round={round_id}&photo=2", "Agreement")
    researcher.sees("hidden until you have rated them")
