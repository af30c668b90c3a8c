"""Works the editor in a browser as a person would, in the photo's own coordinates."""

import json

from playwright.sync_api import Page, expect

from tests.browser import Position, mouse_stroke, settle


class EditorDriver:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.editor = page.get_by_role("group", name="Wound editor")
        self.canvas = self.editor.locator("canvas[data-view]")

    def press(self, *names: str) -> None:
        settle(self.page)
        for name in names:
            self.editor.get_by_role("button", name=name).first.click()

    def view(self) -> list[float]:
        """Where the photo's top left corner lies on the canvas, and the zoom."""
        self._next_frame()
        return json.loads(self.canvas.get_attribute("data-view"))

    def on_screen(self, *points: Position) -> list[Position]:
        self.canvas.scroll_into_view_if_needed()
        (left, top, zoom), box = self.view(), self.canvas.bounding_box()
        return [(box["x"] + left + x * zoom, box["y"] + top + y * zoom) for x, y in points]

    def draw(self, *points: Position, stroke=mouse_stroke) -> None:
        stroke(self.page, self.on_screen(*points))

    def colour_at(self, point: Position) -> list[int]:
        left, top, zoom = self.view()
        read = "(canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data]"
        return self.canvas.evaluate(read, [left + point[0] * zoom, top + point[1] * zoom])

    def shares(self) -> list[str]:
        self._next_frame()
        return self.editor.locator("[data-share]").all_text_contents()

    def wait_for_status(self, text: str) -> None:
        self._next_frame()
        expect(self.editor.get_by_role("status")).to_contain_text(text)

    def _next_frame(self) -> None:
        self.canvas.evaluate("() => new Promise(requestAnimationFrame)")
