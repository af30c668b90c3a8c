import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import wait_until
from tests.research.sets import make_set
from woundtrack.records.access import Role
from woundtrack.research import demo
from woundtrack.research.photo_scores import WOUND_DICE
from woundtrack.research.runs import read_run
from woundtrack.research.workspace import Workspace

MARKUP = "<img src=x onerror=alert(1)> **dark**"


@pytest.fixture
def workspace(clinic):
    workspace = Workspace(clinic.data_dir)
    yield workspace
    shutil.rmtree(workspace.runs_dir, ignore_errors=True)
    for name in ("drawn", "torn"):
        shutil.rmtree(workspace.datasets_dir / name, ignore_errors=True)


def start(researcher, **choices):
    researcher.press("Start a run")
    for label, option in choices.items():
        researcher.select(label.replace("_", " "), option)
    researcher.click(researcher.page.get_by_role("button", name="Start", exact=True))


def test_a_researcher_starts_runs_and_finds_the_worst_photo(signed_in, workspace):
    researcher = signed_in(Role.RESEARCHER)
    page = researcher.page
    researcher.open("/predictions", "Predictions")
    researcher.sees("woundtrack workspace add")

    demo.draw_dataset(workspace.datasets_dir / "drawn", 4, (320, 240))
    index = workspace.datasets_dir / "drawn/index.csv"
    index.write_text(index.read_text("utf-8").replace("dark", MARKUP), "utf-8")
    start(researcher, Data_set="drawn")
    page.wait_for_url(re.compile("run=drawn-test-shipped"))
    page.reload()
    cards = page.locator(".wt-gallery b")
    expect(cards).to_have_count(4)
    run = read_run(workspace.runs["drawn-test-shipped"])
    order = [run.photos[at].id for at in np.argsort(run.scores[WOUND_DICE], kind="stable")]
    expect(cards).to_have_text(order)

    researcher.select("Subgroups by", re.compile("^photo$"))
    researcher.select(re.compile(r"\bSubgroup$"), "onerror")
    expect(cards).to_have_text(["scene-02"])
    page.reload()
    researcher.click(cards)
    researcher.sees(f"photo: {MARKUP}")
    expect(page.locator(".wt-case img")).to_have_count(4)
    page.go_back()
    expect(cards).to_have_text(["scene-02"])

    start(researcher, Data_set="drawn", Pipeline="True boxes")
    expect(cards).to_have_count(4)
    researcher.select("Second run", "drawn-test-shipped")
    worst = cards.first.inner_text()
    researcher.click(page.get_by_role("link", name="Scores"))
    researcher.sees("Photos in both runs")
    researcher.click(page.get_by_role("link", name="Plots"))
    researcher.sees("Bland-Altman")
    point = page.locator(".stPlotlyChart .scatterlayer .point").first

    def is_under_the_pointer():
        """The plots move until all are drawn. Plotly takes the pointer on a layer above them."""
        page.mouse.move(0, 0)
        point.hover(force=True)
        return page.locator(".hovertext", has_text=worst).count()

    wait_until(is_under_the_pointer)
    point.click(force=True)
    expect(page.get_by_role("heading", name=worst)).to_be_visible()
    expect(page.locator(".wt-case img")).to_have_count(6)
    researcher.click(page.get_by_role("link", name="Better"))
    researcher.sees("2 of 4")
    researcher.click(page.get_by_role("link", name="Plots"))
    researcher.sees("Bland-Altman")
    assert "case" not in page.url


def test_a_run_that_fails_says_why_after_a_refresh(signed_in, workspace):
    torn = make_set(workspace.datasets_dir / "torn", [("a", "val", "", [1])])
    (torn / "images/a.jpg").write_text("?")
    researcher = signed_in(Role.RESEARCHER)
    researcher.open("/predictions", "Predictions")
    start(researcher, Data_set="torn")
    researcher.sees("not a JPEG")
    researcher.page.reload()
    researcher.sees("not a JPEG")
    researcher.press("Dismiss")
    researcher.sees("No run yet")
