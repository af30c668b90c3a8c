"""Works the pages as a person would, by what they show.

Each action starts and ends on a settled page. After one of Playwright's own, call `waits`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from playwright.sync_api import Locator, Page, expect

from tests.browser import settle, wait_until
from woundtrack.records.access import system_actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.drafts import load_draft


class Nurse:
    def __init__(self, page: Page, site: str, clinic: Clinic) -> None:
        self.page, self._site, self._clinic = page, site, clinic

    def open(self, path: str, heading: str) -> None:
        self.page.goto(self._site + path)
        self.arrives_at(heading)

    def arrives_at(self, heading: str) -> None:
        self.waits()
        expect(self.page.get_by_role("heading", name=heading, level=1)).to_be_visible()
        self.waits()

    def waits(self) -> None:
        settle(self.page)

    @contextmanager
    def _acting(self) -> Iterator[None]:
        self.waits()
        yield
        self.waits()

    def sees(self, words: str | re.Pattern[str]) -> None:
        pattern = re.escape(words) if isinstance(words, str) else words
        if not any(re.search(pattern, toast) for toast in settle(self.page)):
            expect(self.page.get_by_text(words).first).to_be_visible()
            self.waits()

    def click(self, target: Locator) -> None:
        with self._acting():
            target.click()

    def button(self, name: str) -> Locator:
        return self.page.locator(".stMain").get_by_role("button", name=name).first

    def press(self, name: str) -> None:
        self.click(self.button(name))

    def from_menu(self, menu: str, item: str) -> None:
        self.click(self.page.locator(".stMenuButton").get_by_role("button", name=menu))
        self.click(self.page.get_by_role("menuitem", name=item))

    def field(self, label: str) -> Locator:
        """The first, since an input that is replaced lingers until the run ends."""
        inputs = self.page.locator("input, textarea")
        return self.page.get_by_label(label, exact=True).and_(inputs).first

    def fill(self, entries: dict[str, str]) -> None:
        with self._acting():
            for label, words in entries.items():
                self.field(label).fill(words)
                self.field(label).blur()

    def fill_day(self, day: date) -> None:
        """In the page's first date field."""
        self.waits()
        self.page.get_by_placeholder("YYYY-MM-DD").first.fill(f"{day:%Y%m%d}")
        self.page.get_by_role("heading", level=1).click()
        self.sees(f"{day:%A} {day.day} {day:%b %Y}")

    def choice(self, label: str, name: str) -> Locator:
        return self.page.get_by_label(label, exact=True).locator(f'button:has(:text-is("{name}"))')

    def choose(self, label: str, name: str) -> None:
        self.click(self.choice(label, name).first)

    def select(self, label: str, option: str) -> None:
        """A list closes when the page scrolls, so it may need opening again."""
        box = self.page.get_by_role("combobox", name=label)

        def is_listed():
            box.press("ArrowDown")
            return self.page.get_by_role("option", name=option).count()

        with self._acting():
            box.scroll_into_view_if_needed()
            wait_until(is_listed)
            self.page.get_by_role("option", name=option).click()

    def tap_body(self, view: str, x: float, y: float) -> None:
        figure = self.page.locator(f'[data-view="{view}"]')
        with self._acting():
            box = figure.bounding_box()
            figure.tap(position={"x": x * box["width"], "y": y * box["height"]})

    def upload(self, content: bytes) -> None:
        file = {"name": "IMG_0001.jpg", "mimeType": "application/octet-stream", "buffer": content}
        with self._acting():
            self.page.locator("input[type=file]").set_input_files(file)

    def has_draft(self, key: str, *names: str) -> None:
        def changes():
            return (load_draft(self._clinic, system_actor(), key) or {}).get("changes", {})

        wait_until(lambda: changes().keys() >= set(names))
