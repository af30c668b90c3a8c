import pickle
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import browser
from tests.browser import pen_stroke, touch_stroke
from tests.dashboard.editor_driver import EditorDriver
from woundtrack.core import wording
from woundtrack.core.geometry import Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.manual_scale import scale_from_ruler
from woundtrack.core.measurement import measure
from woundtrack.dashboard.editor import Tracing

SIZE = Size(4032, 3024)
LEFT_HALF, RIGHT_HALF = np.s_[1201:1801, 1601:2001], np.s_[1201:1801, 2001:2401]
PALE_PATCH = np.s_[1300:1400, 1700:1900]
ACROSS = (1700, 1600), (1800, 1600), (1900, 1600)


def model_labels():
    labels = np.zeros(SIZE[::-1], np.uint8)
    labels[LEFT_HALF], labels[RIGHT_HALF] = Tissue.GRANULATION, Tissue.SLOUGH
    labels[1210, 2301:2400:2] = Tissue.OTHER  # finer than any screen shows
    return labels


MODEL = Tracing(LabelMap.from_array(model_labels()), scale_from_ruler((0, 0), (200, 0), 1))


class Case(EditorDriver):
    def __init__(self, page, url, folder, model):
        super().__init__(page)
        self.url, self.folder = url, folder
        self.store(model)

    def open(self):
        self.page.goto(f"{self.url}/?case={self.folder.name}")
        expect(self.canvas).to_be_visible()
        browser.settle(self.page)
        return self

    def revisions(self):
        return [pickle.loads(path.read_bytes()) for path in sorted(self.folder.glob("*.revision"))]

    def store(self, tracing):
        partial = self.folder / "partial"
        partial.write_bytes(pickle.dumps(tracing))
        partial.rename(self.folder / f"{len(self.revisions())}.revision")

    def save(self):
        """The stored result, once it is seen to agree with the figures on the page."""
        self.press("Save")
        self.wait_for_status("Saved")
        saved = self.revisions()[-1]
        figures = measure(saved.labels, saved.scale).total
        assert self.shares() == [wording.percent(share) for share in astuple(figures.shares)]
        area = wording.amount(figures.area_cm2, "cm²") if saved.scale else "No scale"
        expect(self.editor.locator(".area")).to_have_text(area)
        return saved


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    cases = tmp_path_factory.mktemp("editor")
    photo = Image.new("RGB", SIZE, (205, 160, 130))
    photo.paste((170, 40, 40), tuple(MODEL.labels.box))
    photo.paste((220, 200, 110), (1700, 1300, 1900, 1400))
    photo.save(cases / "photo.jpg")
    command = browser.streamlit_command(Path(__file__).with_name("editor_app.py"))
    with browser.serve(command, {"EDITOR_CASES": str(cases)}) as url, browser.chromium() as chrome:
        yield cases, url, chrome


@pytest.fixture
def new_case(site, request):
    cases, url, chrome = site
    folder = cases / request.node.name
    folder.mkdir()
    (folder / "photo").symlink_to(cases / "photo.jpg")
    with browser.new_page(chrome, 1100, 800) as page:
        yield lambda model=MODEL: Case(page, url, folder, model)


def square(left, top, side):
    return (left, top), (left + side, top), (left + side, top + side), (left, top + side)


def test_mouse_tools_change_what_they_cover_and_nothing_else(new_case):
    case = new_case().open()
    case.press("Eschar", "Lasso")
    case.draw(*square(2200, 1600, 400))
    case.press("Slough", "Patch")
    case.draw((1800, 1350))
    case.page.keyboard.press("e")
    case.draw((1500, 1750), (1800, 1750))
    case.draw((1500, 1700), (1800, 1700))
    case.page.keyboard.press("Control+z")
    case.press("Outline")
    case.draw((1601, 1500), (1560, 1500), (1501, 1500))
    case.draw((2000, 1201), (2000, 1261))
    case.press("Undo", "Redo")

    saved = case.save()
    labels, before = saved.labels.to_array(), model_labels()
    assert (labels == Tissue.ESCHAR).sum() == pytest.approx(201 * 201, rel=0.02)
    assert (labels[PALE_PATCH] == Tissue.SLOUGH).mean() > 0.93
    assert labels[1500, [1495, 1507]].tolist() == [0, Tissue.GRANULATION]
    assert labels[[1255, 1267], 1999].tolist() == [0, Tissue.GRANULATION]
    assert labels[[1700, 1750], 1700].tolist() == [Tissue.GRANULATION, 0]
    painted = np.s_[1595:1801, 2195:2401], np.s_[1290:1410, 1690:1910], np.s_[1715:1785, :1835]
    for part in (*painted, np.s_[1340:1660, 1495:1601], np.s_[1201:1265, 1800:2200]):
        labels[part] = before[part]
    assert np.array_equal(labels, before)
    assert (saved.scale, saved.head_degrees) == (MODEL.scale, None)

    case.press("Reset to model")
    assert case.save().fingerprint == MODEL.fingerprint


def test_fingers_and_pen_on_a_phone(new_case):
    case = new_case()
    case.page.set_viewport_size({"width": 390, "height": 844})
    case.open().press("Eschar")
    for button in case.editor.get_by_role("button").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= 390

    zoom = case.view()[2]
    first, second = (
        case.on_screen(*ACROSS, ACROSS[-1], (1850, 1600)),
        case.on_screen((2100, 1600), (2150, 1600)),
    )
    touch_stroke(case.page, first, second)
    assert case.view()[2] == pytest.approx(1.5 * zoom, rel=0.02)
    case.wait_for_status("No changes")

    case.press("Fit the wound")
    case.draw(*ACROSS, stroke=touch_stroke)
    case.draw((2200, 1400), (2300, 1400), stroke=pen_stroke)
    case.draw((2200, 1700), (2300, 1700), stroke=touch_stroke)  # the hand that holds the pen
    eschar = case.save().labels.to_array() == Tissue.ESCHAR
    radius = 14 / zoom
    assert eschar.sum() == pytest.approx(2 * radius * 300 + 2 * np.pi * radius**2, rel=0.03)
    assert eschar[[1600, 1400, 1700], [1800, 2250, 2250]].tolist() == [True, True, False]


def test_a_drag_along_the_ruler_sets_both_points(new_case):
    case = new_case(Tracing(LabelMap.empty(SIZE))).open()
    case.draw(*square(1600, 1200, 800))
    case.press("Scale")
    case.draw((500, 500), (900, 500), (1500, 500), stroke=touch_stroke)
    case.page.get_by_label("Length, cm").fill("5")
    expect(case.editor).to_contain_text("Scale from a ruler")
    assert np.allclose(case.save().scale.points, [(500, 500), (1500, 500)], atol=10)


def test_a_wound_scale_and_head_from_nothing(new_case):
    case = new_case(Tracing(LabelMap.empty(SIZE))).open()
    case.draw(*square(1600, 1200, 800))
    case.press("Head", "Right", "Scale")
    case.draw((500, 500))
    case.draw((1300, 500))
    case.page.get_by_label("Length, cm").fill("900")
    case.press("Save")
    expect(case.editor).to_contain_text("A length must be from 0.1 to 200 cm")
    expect(case.editor).to_contain_text("Not saved yet")
    case.page.get_by_label("Length, cm").fill("5,0")
    case.draw((1300, 500), (1500, 500))
    expect(case.editor).to_contain_text("Scale from a ruler")
    case.wait_for_status("Draft kept")

    saved = case.save()
    figures = measure(saved.labels, saved.scale).total
    assert (figures.shares.slough_pct, figures.shares.other_pct, saved.head_degrees) == (100, 0, 90)
    assert figures.area_cm2 == pytest.approx(16, rel=0.03)

    case.press("Four corners")
    for corner in square(500, 500, 800):
        case.draw(corner)
    case.page.get_by_label("Width, cm").fill("2")
    case.page.get_by_label("Height, cm").fill("2")
    case.wait_for_status("Draft kept")
    saved = case.save()
    assert measure(saved.labels, saved.scale).total.area_cm2 == pytest.approx(4, rel=0.05)


def test_work_outlasts_a_refresh_a_refusal_and_a_newer_revision(new_case):
    case = new_case().open()
    case.press("Eschar")
    case.draw(*ACROSS)
    shares = case.shares()
    assert case.open().shares() == shares  # before the draft has left
    case.wait_for_status("Draft kept")
    assert case.open().shares() == shares

    case.page.mouse.move(*case.on_screen((2000, 1500))[0])
    opening_view = case.view()
    case.page.mouse.wheel(0, -100)
    browser.wait_until(lambda: case.view() != opening_view)
    view = case.view()
    case.page.get_by_text("Refuse saves").click()
    expect(case.page.get_by_text("moves the editor down")).to_be_visible()
    case.wait_for_status("Draft kept")
    case.store(replace(MODEL, labels=LabelMap.empty(SIZE)))
    case.press("Save")
    case.wait_for_status("Draft kept")
    assert (case.shares(), case.view(), len(case.revisions())) == (shares, view, 2)
    case.press("Undo")
    assert case.shares() != shares
    case.press("Redo")

    case.page.get_by_text("Refuse saves").click()
    expect(case.page.get_by_text("moves the editor down")).to_be_hidden()
    case.save()
    assert case.shares() == shares


def test_work_drawn_offline_is_sent_on_return_and_saved_once(new_case):
    case, sockets, is_down = new_case(), [], False

    def connect(socket):
        sockets.append(socket)
        return socket.close() if is_down else socket.connect_to_server()

    case.page.route_web_socket("**/_stcore/stream", connect)
    case.open().press("Eschar")
    is_down = True
    sockets[-1].close()
    case.draw(*ACROSS)
    assert case.shares()[2] != "0%"
    case.wait_for_status("Waiting for the server")
    is_down = False
    case.wait_for_status("Draft kept")

    case.editor.get_by_role("button", name="Save").dblclick()
    case.wait_for_status("Saved")
    _, saved = case.revisions()
    assert saved.labels.to_array()[1600, 1800] == Tissue.ESCHAR
    assert not (case.folder / "draft").exists()


def test_saving_without_a_stroke_changes_no_number(new_case):
    case = new_case().open()
    assert case.view()[2] > 0.4  # zoomed to the wound
    case.page.keyboard.down("p")
    bare = pytest.approx([170, 40, 40, 255], abs=3)
    browser.wait_until(lambda: case.colour_at((2200, 1500)) == bare)
    case.page.keyboard.up("p")
    assert case.colour_at((2200, 1500)) != bare
    case.draw((1500, 1300), (1500, 1700))
    expect(case.editor).to_contain_text("To make the wound larger")
    case.press("Save")
    browser.wait_until(lambda: len(list(case.folder.glob("*.revision"))) == 2)
    case.wait_for_status("No changes")
    assert case.revisions()[-1].fingerprint == MODEL.fingerprint
    assert case.shares() == ["50%", "50%", "0%", "<1%"]


def test_only_doubtful_pixels_are_striped(new_case):
    case = new_case().open()

    def shades(y):
        return len({tuple(case.colour_at((x, y))) for x in range(1780, 1810, 3)})

    browser.wait_until(lambda: shades(1750) == 1)
    assert shades(1600) > 1
    case.editor.get_by_label("Stripes").uncheck()
    assert shades(1600) == 1
