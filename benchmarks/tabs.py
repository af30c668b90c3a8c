"""Keep signed-in tabs busy on one server, some filing 12-megapixel photos, and watch its memory."""

import argparse
import asyncio
import random
import re
import subprocess
from collections import defaultdict
from contextlib import redirect_stdout
from io import StringIO
from itertools import count
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.caseload import ACTOR, fill
from benchmarks.pages import FOLLOW_LINK, IS_DRAWN, page_urls
from tests import browser as rig
from woundtrack.dashboard import routes
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import Clinic, open_clinic
from woundtrack.records.worklist import get_worklist
from woundtrack.records.wounds import get_wound
from woundtrack.synthetic import SceneSpec, render

PHOTO_SIZE = (4000, 3000)
ONE_UPLOADER_IN = 5
PAUSE_SECONDS = (4, 12)
MOST_GROWTH = 1.15
"""Of the median memory, from the middle third of the run to the last."""
WARM_SECONDS = 120
"""A shorter run is mostly the server warming up, so its memory is not judged."""

# What shows that each page, and not the one before it, is on the screen.
_ROUND = {
    routes.WORKLIST: ".wt-row",
    routes.PATIENT: 'h1:has-text("Wounds")',
    routes.WOUND: ".wt-visits",
    routes.VISIT: 'h1:has-text("Visit of")',
    routes.COMPARE: ".wt-changes",
}
_FAILURES = '[data-testid="stAlertContentError"], :text("This cannot be shown")'
_PHOTO = "File a photo"
# All that a healthy server prints.
_WELCOME = re.compile(r"woundtrack is at |Its data folder |Create the first admin|http\S+\?token=")


class Ward:
    def __init__(self, clinic: Clinic, server: rig.Server, seconds: float, pace: float) -> None:
        self.clinic, self.server, self.seconds, self.pace = clinic, server, seconds, pace
        self.wound_ids = [item.wound.id for item in get_worklist(clinic, ACTOR).items]
        self.photo, self.serial = render(SceneSpec(size=PHOTO_SIZE)).jpeg(), count()
        self.taken: dict[str, list[float]] = defaultdict(list)
        self.megabytes: list[float] = []
        self.errors: list[str] = []

    async def run(self, tabs: int) -> None:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(**rig.launch_options())
            pages = [await self._open(browser, number) for number in range(tabs)]
            end = monotonic() + self.seconds
            await asyncio.gather(
                self._weigh(end), *(self._work(page, n, end) for n, page in enumerate(pages))
            )
            await browser.close()

    async def _open(self, browser: Browser, number: int) -> Page:
        url, page = self.server.url, await browser.new_page()
        name, token = rig.sign_in_cookie(url, self.clinic, Actor(f"Tab {number}", Role.NURSE))
        await page.context.add_cookies([{"name": name, "value": token, "url": url}])
        page.set_default_timeout(2000 * rig.PATIENCE_SECONDS)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("response", lambda one: one.status >= 500 and self.errors.append(one.url))
        page.on(
            "websocket",
            lambda socket: socket.on("socketerror", lambda error: self.errors.append(error)),
        )
        await page.goto(url + routes.ANALYSE.url())
        await page.wait_for_selector(".stMain h1")
        return page

    async def _work(self, page: Page, number: int, end: float) -> None:
        wound_id, chance = self.wound_ids[number % len(self.wound_ids)], random.Random(number)
        urls, stops = page_urls(get_wound(self.clinic, ACTOR, wound_id)), list(_ROUND.items())
        for step in count():
            await asyncio.sleep(self.pace * chance.uniform(*PAUSE_SECONDS))
            await page.keyboard.press("Shift")  # Someone is there.
            if number % ONE_UPLOADER_IN == 0 and step % 3 == 0:
                await self._file_photo(page, urls[routes.NEW_VISIT.title])
            route, sign = stops[(number + step) % len(stops)]
            start = monotonic()
            await page.evaluate(FOLLOW_LINK, urls[route.title])
            await self._arrive(page, sign, route.title, start)
            if monotonic() > end:
                return

    async def _file_photo(self, page: Page, url: str) -> None:
        await page.evaluate(FOLLOW_LINK, url)
        await page.wait_for_selector('h1:has-text("New visit:")')
        await page.wait_for_function(IS_DRAWN)
        # The same bytes again would only reopen the first draft.
        content, start = self.photo + str(next(self.serial)).encode(), monotonic()
        file = {"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": content}
        await page.locator("input[type=file]").set_input_files(file)
        await self._arrive(page, 'button:has-text("Confirm visit")', _PHOTO, start)

    async def _arrive(self, page: Page, sign: str, action: str, start: float) -> None:
        await page.wait_for_selector(f"{sign}, {_FAILURES}")
        await page.wait_for_function(IS_DRAWN)
        self.taken[action].append(monotonic() - start)
        self.errors += await page.locator(_FAILURES).all_inner_texts()

    async def _weigh(self, end: float) -> None:
        while monotonic() < end or len(self.megabytes) < 3:
            kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.server.pid)])
            self.megabytes.append(int(kilobytes) / 1024)
            await asyncio.sleep(min(1, self.seconds))


def main(tabs: int = 20, seconds: float = 300, pace: float = 1) -> None:
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        clinic = open_clinic(folder)
        fill(clinic, tabs)
        with rig.running(rig.serve_command(clinic)) as server:
            ward = Ward(clinic, server, seconds, pace)
            asyncio.run(ward.run(tabs))
            lines = server.log.read_text().splitlines()
            ward.errors += [line for line in lines if not _WELCOME.match(line)]
        charts = [get_wound(clinic, ACTOR, wound_id) for wound_id in ward.wound_ids]
        clinic.engine.dispose()
    filed = sum(len(visit.photos) for chart in charts for visit in chart.awaiting)
    size, peak = len(ward.megabytes) // 3, max(ward.megabytes)
    thirds = [median(ward.megabytes[size * n : size * (n + 1)]) for n in range(3)]
    print("| until drawn | times | median, s | slowest, s |\n|---|--:|--:|--:|")
    for action, taken in sorted(ward.taken.items()):
        print(f"| {action} | {len(taken)} | {median(taken):.1f} | {max(taken):.1f} |")
    print(
        f"\n{tabs} tabs for {seconds:g} s: {len(ward.errors)} errors, and {filed} of "
        f"{len(ward.taken[_PHOTO])} photos filed. The server's median memory in each third was "
        f"{', '.join(f'{one:.0f}' for one in thirds)} MB. Its peak was {peak:.0f} MB."
    )
    assert not ward.errors, ward.errors
    assert filed == len(ward.taken[_PHOTO]), "a photo was lost or filed twice"
    assert seconds < WARM_SECONDS or thirds[2] <= MOST_GROWTH * thirds[1], "memory is growing"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tabs", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pace", type=float, default=1, help="multiplies each pause")
    main(**vars(parser.parse_args()))
