"""The colours that stand for tissues in overlays and charts."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `--help` lists the palettes, and should not wait for OpenCV
    from woundtrack.core.labels import Tissue


class Palette(StrEnum):
    CLINICAL = "clinical"
    """Red, yellow and dark blue. They differ in lightness too, so they survive colour blindness."""
    STUDY = "study"
    """The study's red, green and blue."""

    def rgb(self, tissue: "Tissue") -> tuple[int, int, int]:
        return _COLOURS[self][tissue - 1]

    def hex(self, tissue: "Tissue") -> str:
        return "#" + bytes(self.rgb(tissue)).hex()


_COLOURS = {
    Palette.CLINICAL: ((232, 52, 52), (255, 214, 0), (16, 32, 128), (176, 236, 255)),
    Palette.STUDY: ((255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)),
}
