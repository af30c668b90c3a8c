"""Time every page in Chromium, through the real server, in a small clinic and in a large one."""

from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Page, WebSocket
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.caseload import ACTOR, VISITS_EACH, add_original, fill
from tests.browser import (
    PATIENCE_SECONDS,
    chromium,
    new_page,
    serve,
    serve_command,
    settle,
    sign_in,
)
from woundtrack.core.healing.findings import WoundType
from woundtrack.dashboard import routes
from woundtrack.records.clinic import open_clinic
from woundtrack.records.views import WoundChart
from woundtrack.records.worklist import get_worklist
from woundtrack.records.wounds import get_wound

LONG_HISTORY_VISITS = 100

FOLLOW_LINK = """url => {
  history.pushState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
IS_DRAWN = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-testid*=Skeleton], .stPlotlyChart:not(:has(.main-svg))')"""
_FAILURES = '.stAlert:has-text("Something went wrong"), .stAlert:has-text("This cannot be shown")'


class Timing(NamedTuple):
    answered_ms: float
    """Until the whole page has reached the browser."""
    drawn_ms: float
    """Until the browser shows it, charts included."""


class Tab:
    """An open dashboard, which moves between pages as a click on a link does."""

    def __init__(self, page: Page, site: str) -> None:
        self._page, self._shown = page, ""
        with page.expect_websocket() as opened:
            page.goto(site + routes.ANALYSE.url())
        self._socket: WebSocket = opened.value
        settle(page)

    def time(self, url: str) -> Timing:
        """`url` is of another page than the last one timed."""
        ends = partial(self._ends_a_run, self._shown)
        with self._socket.expect_event("framereceived", ends, timeout=PATIENCE_SECONDS * 1000):
            start = perf_counter()
            self._page.evaluate(FOLLOW_LINK, url)
        answered = perf_counter()
        self._page.wait_for_function(IS_DRAWN)
        drawn = perf_counter()
        settle(self._page)
        # A page that fails is quick.
        failure = self._page.locator(_FAILURES)
        assert not failure.count(), f"{url} did not open"
        return Timing(1000 * (answered - start), 1000 * (drawn - start))

    def _ends_a_run(self, page_left: str, frame: bytes) -> bool:
        """A late run of the page that was left does not count."""
        message = ForwardMsg.FromString(frame)
        if message.HasField("navigation"):
            self._shown = message.navigation.page_script_hash
        return (
            self._shown != page_left
            and message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        )


def page_urls(chart: WoundChart) -> dict[str, str]:
    """One for each route, by its title."""
    wound, visit = {"wound": chart.wound.id}, chart.visits[-1]
    assert visit.main_photo
    ids = {
        routes.PATIENT: {"patient": chart.patient.id},
        routes.WOUND: wound,
        routes.COMPARE: wound,
        routes.NEW_VISIT: wound,
        routes.VISIT: {"visit": visit.id},
        routes.CORRECT: {"visit": visit.id, "photo": visit.main_photo.id},
    }
    return {route.title: route.url(**ids.get(route, {})) for route in routes.ALL}


def main(patient_counts: Sequence[int] = (50, 5000), rounds: int = 7) -> None:
    # The servers' own logs would run into the table.
    with redirect_stdout(StringIO()):
        timings = _measure(patient_counts, rounds)
    sizes = [f"{count:,} patients, {count * VISITS_EACH:,} visits" for count in patient_counts]
    print(f"Milliseconds until answered (and until drawn), the median of {rounds}.\n")
    print(f"| page | {' | '.join(sizes)} | ratio |")
    print(f"|---|{'--:|' * (len(sizes) + 1)}")
    for name, row in timings.items():
        cells = " | ".join(f"{one.answered_ms:.0f} ({one.drawn_ms:.0f})" for one in row)
        answered, drawn = (large / small for small, large in zip(row[0], row[-1], strict=True))
        print(f"| {name} | {cells} | {answered:.2f} ({drawn:.2f}) |")


def _measure(patient_counts: Sequence[int], rounds: int) -> dict[str, list[Timing]]:
    with TemporaryDirectory() as root, ExitStack() as running:
        folders = [Path(root, str(index)) for index in range(len(patient_counts))]
        urls = list(map(_fill, folders, patient_counts))
        browser, tabs = running.enter_context(chromium()), []
        for folder in folders:
            clinic, page = open_clinic(folder), running.enter_context(new_page(browser))
            running.callback(clinic.engine.dispose)
            site = running.enter_context(serve(serve_command(clinic)))
            sign_in(page, site, clinic, ACTOR)
            tabs.append(Tab(page, site))
        taken: dict[str, list[list[Timing]]] = {name: [] for name in urls[0]}
        for _ in range(1 + rounds):
            for name, turns in taken.items():
                # In turns, so that other load on the machine falls on both alike.
                turns.append([tab.time(own[name]) for tab, own in zip(tabs, urls, strict=True)])
    # The first round loads each page's code.
    return {name: list(map(_typical, *turns[1:])) for name, turns in taken.items()}


def _fill(folder: Path, patient_count: int) -> dict[str, str]:
    clinic = open_clinic(folder)
    fill(clinic, patient_count)
    first = get_worklist(clinic, ACTOR, search="B000002").items[0]
    urls = page_urls(get_wound(clinic, ACTOR, first.wound.id))
    long_id = add_original(clinic, patient_count, WoundType.VENOUS, -1, 0, LONG_HISTORY_VISITS)
    clinic.engine.dispose()
    return urls | {f"Wound with {LONG_HISTORY_VISITS} visits": routes.WOUND.url(wound=long_id)}


def _typical(*timings: Timing) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))


if __name__ == "__main__":
    main()
