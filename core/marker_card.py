"""Find our card in an overview, and fit its edges in a close view."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import cv2
import numpy as np

from woundtrack.core import card
from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_blobs import quadrilaterals
from woundtrack.core.marker_fit import EdgeFit, Edges, fit_edges
from woundtrack.core.marker_plane import UNIT_SQUARE, Estimate, View, grid, quarter_turn

CENTRE = np.array(card.CARD_SIZE_CM) / 2
OUTLINE = card.PAPER.corners - CENTRE

# Correlations with the printed pattern. A lone code has no partner to bear it out.
CODE_MATCH, LONE_CODE_MATCH, CARD_MATCH = 0.65, 0.93, 0.75
SMALLEST_CODE_PX = 80
DARKER_THAN_SURROUNDINGS = 0.8

LEAST_EDGE_SHARE = 0.8
WORST_RESIDUAL_CM = 0.02
FARTHEST_REFINEMENT_CM = 1.0
EDGE_ERROR_PX = 0.025
# A card is taken as bent when allowing for it shrinks the residuals to this share.
BENT_BELOW = 0.75


@dataclass(frozen=True, eq=False)
class _Code:
    number: int
    mirrored: bool
    cm: Floats
    pixels: Floats
    match: float


def find_cards(overview: Pixels) -> tuple[list[View], list[View]]:
    """Rough views of whole cards, and of cards of which only one code shows."""
    grey = _grey(overview)
    window = max(grey.shape) // 32 * 2 + 3
    threshold = cv2.convertScaleAbs(
        cv2.blur(grey, (window, window)), alpha=DARKER_THAN_SURROUNDINGS
    )
    blobs = quadrilaterals(cv2.compare(grey, threshold, cv2.CMP_LT), SMALLEST_CODE_PX)
    codes = [code for corners in blobs if (code := _read_code(grey, corners))]
    whole, paired = [], set()
    for one, other in combinations(codes, 2):
        if one.number != other.number and one.mirrored == other.mirrored:
            view = View.through(np.r_[one.cm, other.cm], np.r_[one.pixels, other.pixels])
            if _card_match(grey, view) > CARD_MATCH:
                whole.append(view)
                paired |= {one, other}
    lone = [code for code in codes if code not in paired and code.match > LONE_CODE_MATCH]
    return whole, [View.without_perspective(code.cm, code.pixels) for code in lone]


def fit_card(pixels: Pixels, view: View) -> Estimate | None:
    """None when too little of the card shows, or it is too creased to trust."""
    grey = _grey(pixels)
    for _ in range(4):
        fit = _fit_once(grey, view)
        if fit is None:
            return None
        view = fit.view
    assert fit is not None
    straying = np.quantile(np.abs(fit.residuals_cm), LEAST_EDGE_SHARE)
    return fit.estimate if straying < WORST_RESIDUAL_CM else None


def fit_lone_code(pixels: Pixels, view: View) -> View:
    """Good enough to say where a half-hidden card lies, but not to measure with."""
    grey = _grey(pixels)
    refined = view
    for _ in range(3):
        fit = _fit_once(grey, refined, least_share=0.3)
        refined = fit.view if fit else refined
    # Its footprint is cut out of the wound, so a fit that ran away must not be kept.
    moved_px = np.abs(refined.to_pixels(OUTLINE) - view.to_pixels(OUTLINE)).max()
    return refined if moved_px < FARTHEST_REFINEMENT_CM * view.pixels_per_cm else view


def _grey(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), dtype=np.uint8)


def _read_code(grey: Pixels, corners: Floats) -> _Code | None:
    """Matching two known codes outlasts more blur than reading bit by bit would."""
    middles = (np.arange(card.CODE_CELLS) + 0.5) * 2 / card.CODE_CELLS - 1
    cells = View.through(UNIT_SQUARE, corners).sample(grey, grid(middles, middles))
    readings, patterns = _code_patterns()
    matches = patterns @ _standardised(cells)
    if matches.max() < CODE_MATCH:
        return None
    number, mirrored, turns = readings[matches.argmax()]
    cm = (card.CODES[number].corners - CENTRE)[[1, 0, 3, 2] if mirrored else [0, 1, 2, 3]]
    return _Code(number, mirrored, np.roll(cm, -turns, axis=0), corners, float(matches.max()))


@cache
def _code_patterns() -> tuple[list[tuple[int, bool, int]], Floats]:
    """Each code in each turn, and mirrored too, as a phone's front camera may save it."""
    readings, patterns = [], []
    for number in card.CODES:
        code = card.DICTIONARY.generateImageMarker(number, card.CODE_CELLS).astype(np.float64)
        for mirrored in (False, True):
            for turns in range(4):
                readings.append((number, mirrored, turns))
                patterns.append(
                    _standardised(np.rot90(np.fliplr(code) if mirrored else code, turns))
                )
    return readings, np.array(patterns)


def _card_match(grey: Pixels, view: View) -> float:
    cells = _cell_middles()
    clear = _clear_of_panel(cells)
    printed = 1.0 - card.black_cells()[clear]
    return float(_standardised(view.sample(grey, cells)[clear]) @ _standardised(printed))


def _standardised(values: Floats) -> Floats:
    centred = values.ravel() - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-9))


def _cell_middles() -> Floats:
    rows, columns = card.black_cells().shape
    return np.asarray((grid(np.arange(columns), np.arange(rows)) + 0.5) * card.CELL_CM - CENTRE)


def _clear_of_panel(cm: Floats) -> np.ndarray:
    x = cm[..., 0] + CENTRE[0] - card.CENTRE_PANEL.left
    return np.asarray((x < 0) | (x > card.CENTRE_PANEL.width))


@cache
def _card_edges() -> tuple[Edges, Floats]:
    """Every side of a black cell that faces a white one, and what lies near each.

    Blur lets an edge be pushed by the next edge behind or ahead, by a corner, or by the card's rim.
    """
    black = np.pad(card.black_cells().astype(int), 2, constant_values=-1)
    cell_middles = _cell_middles()
    middles, normals, neighbours = [], [], []
    for row, column in np.argwhere(card.black_cells() & _clear_of_panel(cell_middles)):
        for normal in np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]):
            side = quarter_turn(normal)
            steps = [normal, -normal, 2 * normal, side, -side, normal + side, normal - side]
            x, y = (np.array(steps) + np.array([column, row]) + 2).T
            facing, behind, ahead, *around = black[y, x]
            if facing == 0:
                middles.append(cell_middles[row, column] + normal * card.CELL_CM / 2)
                normals.append(normal)
                neighbours.append((behind == 0, ahead == 1, ahead == -1, (sum(around) - 2) / 2))
    edges = Edges(np.array(middles), np.array(normals, dtype=np.float64))
    return edges, np.array(neighbours, dtype=np.float64)


def _fit_once(grey: Pixels, view: View, least_share: float = LEAST_EDGE_SHARE) -> EdgeFit | None:
    edges, neighbours = _card_edges()
    along = np.linspace(-0.3, 0.3, 8) * card.CELL_CM
    across = np.linspace(-0.65, 0.65, 27) * card.CELL_CM
    rises = np.diff(edges.profiles(grey, view, along, across), axis=1)
    contrast = rises.clip(0).sum(axis=1)
    seen = (contrast > 0.4 * np.quantile(contrast, 0.8)) & (rises.sum(axis=1) > contrast / 2)
    if seen.mean() < least_share:
        return None
    edges, neighbours, rises = (
        Edges(edges.middles[seen], edges.normals[seen]),
        neighbours[seen],
        rises[seen],
    )
    # The centre of the rise, without the noise and the sharpening halos on either side of it.
    rises = (rises - 0.15 * rises.max(axis=1, keepdims=True)).clip(0)
    offsets = rises @ (across[1:] + across[:-1]) / 2 / rises.sum(axis=1)

    pixel = 1 / view.pixels_across(edges.middles, edges.normals)
    # Ink, blur and exposure fatten or thin all black alike, though not equally in both directions.
    spread = np.abs(edges.normals) * 0.05
    biases = np.hstack([spread, 0.2 * pixel[:, None] * neighbours])
    flat = fit_edges(view, edges, offsets, EDGE_ERROR_PX * pixel, biases)
    bent = fit_edges(
        view, edges, offsets, EDGE_ERROR_PX * pixel, np.hstack([biases, _bends(edges)])
    )
    return bent if max(bent.misfit, 1) < BENT_BELOW * flat.misfit else flat


def _bends(edges: Edges) -> Floats:
    """How a curl moves the edges, so that the fit gives the plane touching the card's middle."""
    x, y = edges.middles.T[..., None]
    outward = edges.normals * edges.middles
    return np.hstack(
        [0.02 * x**2 * edges.normals, 0.02 * y**2 * edges.normals, 0.002 * x**2 * outward]
    )
