"""Time what a nurse waits for, and weigh the pages on a slow connection, in Chromium."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Browser, Page

from benchmarks.caseload import ACTOR, fill
from benchmarks.pages import FOLLOW_LINK, IS_DRAWN
from benchmarks.slow_link import MEGABITS, ROUND_TRIP_MS, slow_link
from tests.browser import chromium, mouse_stroke, new_page, serve, serve_command, sign_in
from woundtrack.dashboard import routes
from woundtrack.dashboard.signin.rules import SIGN_IN
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.inputs import new_id
from woundtrack.records.worklist import get_worklist
from woundtrack.synthetic import SceneSpec, render

TABLET = (820, 1180)
PHOTO_SIZES = {"1 MP": (1152, 864), "12 MP": (4000, 3000)}
PATIENTS = 20

# Checked at every frame, where a locator would look ever less often.
_HAS_OVERLAY = """() => {
  const image = document.querySelector('img[alt="The photo"]');
  return image?.complete && image.naturalWidth;
}"""
_HAS_EDITOR = """() => [...document.querySelectorAll(".stMain div")]
  .some((host) => host.shadowRoot?.querySelector("canvas[data-view]"))"""


def main(rounds: int = 3) -> None:
    # The server's own log would run into the tables.
    with redirect_stdout(StringIO()), TemporaryDirectory() as folder, ExitStack() as running:
        clinic = open_clinic(Path(folder, "data"))
        running.callback(clinic.engine.dispose)
        fill(clinic, PATIENTS)
        site = running.enter_context(serve(serve_command(clinic)))
        browser = running.enter_context(chromium())
        wound_id = get_worklist(clinic, ACTOR, search="B000002").items[0].wound.id
        with new_page(browser, *TABLET) as page:
            sign_in(page, site, clinic, ACTOR)
            page.goto(site)
            page.wait_for_selector(".wt-row")
            waits = list(_waits(page, wound_id, Path(folder, "photo.jpg"), rounds))
            visit = page.url.removeprefix(site)
            page.get_by_role("button", name="Correct outline").click()
            page.wait_for_function(_HAS_EDITOR)
            editor = page.url.removeprefix(site)
        views = {
            "Sign-in": (SIGN_IN, "() => document.querySelector('form')"),
            "Worklist": ("/", "() => document.querySelector('.wt-row')"),
            "Wound": (routes.WOUND.url(wound=wound_id), "() => document.querySelector('.point')"),
            "Visit, 12 MP": (visit, _HAS_OVERLAY),
            "Editor, 12 MP": (editor, _HAS_EDITOR),
        }
        loads = [(name, *_loads(browser, site, clinic, *view)) for name, view in views.items()]
    print(f"Milliseconds on loopback, the median of {rounds}.\n")
    _print_table(("photo", "upload to overlay", "open the editor", "save to overlay"), waits)
    print(f"Kilobytes received (and seconds) at {MEGABITS} Mbit/s and {ROUND_TRIP_MS} ms.\n")
    _print_table(("page", "with an empty cache", "opened again"), loads)


def _waits(page: Page, wound_id: str, file: Path, rounds: int) -> Iterator[Sequence[str]]:
    for name, size in PHOTO_SIZES.items():
        jpeg, taken = render(SceneSpec(size=size)).jpeg(), []
        for _ in range(1 + rounds):
            file.write_bytes(jpeg + new_id().encode())  # Or it would be known as filed already.
            taken.append(_one_visit(page, wound_id, file))
        # The first round loads each page's code.
        yield name, *(f"{1000 * median(step):,.0f}" for step in zip(*taken[1:], strict=True))


def _one_visit(page: Page, wound_id: str, file: Path) -> Sequence[float]:
    def button(name: str) -> Callable[[], None]:
        found = page.get_by_role("button", name=name).first
        found.click(trial=True)  # So that waiting for it to hold still is not timed.
        return lambda: found.click(force=True)

    page.evaluate(FOLLOW_LINK, routes.NEW_VISIT.url(wound=wound_id))
    picker = page.wait_for_selector("input[type=file]", state="attached")
    page.wait_for_function(IS_DRAWN)
    filed = _seconds(page, lambda: picker.set_input_files(file), _HAS_OVERLAY)
    opened = _seconds(page, button("Correct outline"), _HAS_EDITOR)
    button("Eschar")()
    box = page.locator("canvas[data-view]").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse_stroke(page, [(x - 30, y), (x, y), (x + 30, y)])
    page.get_by_text("Draft kept").wait_for()
    saved = _seconds(page, button("Save"), _HAS_OVERLAY)
    page.get_by_text("Revision shown").wait_for()
    return filed, opened, saved


def _loads(browser: Browser, site: str, clinic: Clinic, path: str, shown: str) -> Iterator[str]:
    with slow_link(site) as (slow_site, down), new_page(browser, *TABLET) as page:
        if path != SIGN_IN:
            sign_in(page, site, clinic, ACTOR)
        for _ in range(2):
            page.goto("about:blank")
            before = down.carried
            seconds = _seconds(
                page, lambda: page.goto(slow_site + path, wait_until="commit"), shown
            )
            page.wait_for_load_state("networkidle")
            yield f"{(down.carried - before) / 1000:,.0f} ({seconds:.1f})"


def _seconds(page: Page, act: Callable[[], object], shown: str) -> float:
    start = perf_counter()
    act()
    page.wait_for_function(shown)
    return perf_counter() - start


def _print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (headings, ("---", *["--:"] * len(headings[1:])), *rows):
        print(f"| {' | '.join(row)} |")
    print()


if __name__ == "__main__":
    main()
