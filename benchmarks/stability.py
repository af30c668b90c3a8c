"""How much a real wound's figures change when only the camera or the light does."""

import argparse
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from woundtrack.core import analyze
from woundtrack.core.card import draw_card
from woundtrack.core.geometry import Pixels
from woundtrack.core.photo import Photo, open_photo
from woundtrack.research.datasets import read_cases

Change = Callable[[Pixels], Pixels]

GAMMA = 2.2
# Between tungsten and daylight after a phone's own white balance, and about a stop.
WARM, COOL = (1.25, 1, 0.75), (0.8, 1, 1.3)
DARK, BRIGHT = (0.55,) * 3, (1.5,) * 3
# An office printer's greys are off by a few percent.
PRINTER_TINT = 0.03


def lit(gain: tuple[float, ...]) -> Change:
    return lambda pixels: (pixels * np.power(gain, 1 / GAMMA)).round().clip(0, 255).astype(np.uint8)


def resized(factor: float, interpolation: int) -> Change:
    return lambda pixels: cv2.resize(
        pixels, None, fx=factor, fy=factor, interpolation=interpolation
    )


CHANGES = {
    "turned 90°": lambda pixels: np.ascontiguousarray(np.rot90(pixels)),
    "halved": resized(0.5, cv2.INTER_AREA),
    "doubled": resized(2, cv2.INTER_CUBIC),
    "warmer": lit(WARM),
    "cooler": lit(COOL),
    "darker": lit(DARK),
    "brighter": lit(BRIGHT),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--split", default="val")
    parser.add_argument("--most", type=int, default=20, help="photos from each set")
    parser.add_argument("--models", type=Path)
    options = parser.parse_args()
    photos = [
        open_photo(case.image).overview(1024)
        for folder in options.datasets
        for case in read_cases(folder, options.split)[: options.most]
    ]
    print(
        f"| change, {len(photos)} photos | median area | median worst share | mean worst share "
        "| wounds gained or lost |"
    )
    print("|---|---|---|---|---|")
    _compare(photos, CHANGES, options.models)

    carded = [_with_card(pixels, seed) for seed, pixels in enumerate(photos)]
    casts = {"warmer": CHANGES["warmer"], "cooler": CHANGES["cooler"]}
    _compare(carded, {f"{name}, with card": cast for name, cast in casts.items()}, options.models)
    with mock.patch("woundtrack.core.marker.measure_gain", return_value=None):
        uncorrected = {f"{name}, with card but no correction": cast for name, cast in casts.items()}
        _compare(carded, uncorrected, options.models)


def _with_card(pixels: Pixels, seed: int) -> Pixels:
    """On a grey strip below the photo."""
    pixels = resized(1000 / max(pixels.shape), cv2.INTER_CUBIC)(pixels)
    tint = np.random.default_rng(seed).normal(0.7, 0.7 * PRINTER_TINT, 3)
    card = lit(tuple(tint))(draw_card(40))
    strip = np.full((len(card) + 40, pixels.shape[1], 3), 120, np.uint8)
    strip[20:-20, 20 : 20 + card.shape[1]] = card
    return np.vstack([pixels, strip])


def _figures(pixels: Pixels, models: Path | None) -> np.ndarray:
    """The wound's share of the photo, then the three tissues' shares."""
    assessment = analyze(Photo.from_pixels(pixels), models=models)
    total, shares = assessment.measurement.total, assessment.shares
    three = shares.granulation_pct, shares.slough_pct, shares.eschar_pct
    area = total.pixels.total / pixels[..., 0].size if total else 0
    return np.array([area, *(share or 0 for share in three)])


def _compare(photos: list[Pixels], changes: dict[str, Change], models: Path | None) -> None:
    before = np.array([_figures(pixels, models) for pixels in photos])
    found = before[:, 0] > 0
    for name, change in changes.items():
        after = np.array([_figures(change(pixels), models) for pixels in photos])
        difference = np.abs(after - before)[found]
        area, share = difference[:, 0] / before[found, 0], difference[:, 1:].max(axis=1)
        cells = f"{np.median(area):.1%}", f"{np.median(share):.1f}", f"{share.mean():.1f}"
        flipped = (found != (after[:, 0] > 0)).sum()
        print(f"| {name} | {' | '.join(cells)} | {flipped} |", flush=True)


if __name__ == "__main__":
    main()
