"""Fit the square marker's edges in a close view."""

import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_fit import EdgeFit, Edges, fit_edges
from woundtrack.core.marker_plane import Estimate, View, quarter_turn
from woundtrack.core.marker_profiles import EdgeProfiles, Located
from woundtrack.core.marker_square import (
    PATCH_MIDDLES,
    border_cm,
    looks_like_square,
    patch_colours,
    white_place,
)

# All four sides of every patch, facing out of it.
PATCH = np.repeat(np.arange(4), 4)
NORMALS = np.tile([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)], (4, 1))
MIDDLES = PATCH_MIDDLES[PATCH] + NORMALS / 2
OUTER = (MIDDLES * NORMALS).sum(axis=1) > 0.5
# An inner edge is the side of two patches.
DISTINCT = OUTER | (NORMALS.sum(axis=1) > 0)

STRETCHES = np.array([-0.24, 0, 0.24])
"""Where each side is measured, clear of its blurred corners."""
STRETCH_CM = 0.24
PROFILE_REACH_CM, PROFILE_SAMPLES = 0.36, 37
THICK_BORDER_PX = 10
EDGE_ERROR_PX = 0.03
WORST_RESIDUAL_CM = 0.025
WORST_SIZE_ERROR = 0.02


def fit_square(pixels: Pixels, view: View) -> tuple[Estimate, float] | None:
    """The fit and the width of its border. None unless the edges are those of four squares."""
    white = white_place(patch_colours(pixels, view))
    for _ in range(3):
        view = _align_roughly(pixels, view, white)
        if not looks_like_square(pixels, view, 0.25, 0.25):
            return None
    reach_px, maybe_border = _profile_reach(view, border_cm(pixels, view))
    step_px = reach_px / (PROFILE_SAMPLES // 2)
    white_colour = patch_colours(pixels, view)[white]

    def look(view: View, earlier: Located | None) -> tuple[EdgeFit, Located]:
        located = _profiles(pixels, view, step_px, white_colour).locate(earlier, maybe_border)
        return _fit_located(view, located, step_px, white), located

    # The model takes the edges to be nearly in place already, so a second look is the truer.
    fit, located = look(view, None)
    fit, located = look(fit.view, located)
    straying = np.quantile(np.abs(fit.residuals_cm), 0.7)
    size_error = np.sqrt(fit.estimate.covariance.diagonal()[[0, 3]].max())
    if straying > WORST_RESIDUAL_CM or size_error > WORST_SIZE_ERROR:
        return None
    if not looks_like_square(pixels, fit.view, 0.3, 0.15):
        return None
    return fit.estimate, border_cm(pixels, fit.view) or located.border_cm


def _profile_reach(view: View, border: float) -> tuple[float, bool]:
    """In pixels, and whether it may cross a border. It must not end on a border's far edge."""
    most, fewest = view.stretches
    if border > 0.15 and border * fewest > THICK_BORDER_PX:
        return min(0.6 * border, PROFILE_REACH_CM) * fewest, False
    return min(max(PROFILE_REACH_CM * fewest, (border + 0.2) * most), 0.7 * fewest), True


def _stretches(sides: np.ndarray) -> Edges:
    along = STRETCHES[:, None] * quarter_turn(NORMALS[sides])[:, None]
    middles = (MIDDLES[sides, None] + along).reshape(-1, 2)
    return Edges(middles, _each_stretch(NORMALS[sides]))


def _each_stretch(values: np.ndarray) -> Floats:
    return np.repeat(values, len(STRETCHES), axis=0).astype(np.float64)


def _align_roughly(pixels: Pixels, view: View, white: int) -> View:
    """Go out from each patch until its colour ends, which is before any border does."""
    sides = ~(OUTER & (white == PATCH))
    edges = _stretches(sides)
    across = np.linspace(-0.4, 0.4, 41)
    profiles = edges.profiles(pixels, view, np.linspace(-0.08, 0.08, 4), across)
    colours = patch_colours(pixels, view)
    change = np.linalg.norm(profiles - _each_stretch(colours[PATCH[sides]])[:, None], axis=2)
    enough = np.minimum(change.max(axis=1) / 2, 0.25 * colours[white].max())
    offsets = across[(change >= enough[:, None]).argmax(axis=1)] - 0.01
    clear = (enough > 0.05 * colours[white].max()) & (offsets > across[0])
    errors = np.where(clear, 0.01, 1.0)
    return fit_edges(view, edges, offsets, errors, np.full((len(offsets), 1), 0.05)).view


def _profiles(pixels: Pixels, view: View, step_px: float, white: Floats) -> EdgeProfiles:
    """Blur is alike in pixels, not in centimetres, so each edge is crossed in equal pixel steps."""
    samples_per_cm = view.pixels_across(MIDDLES[DISTINCT], NORMALS[DISTINCT]) / step_px
    steps = np.arange(PROFILE_SAMPLES) - PROFILE_SAMPLES // 2
    across = steps / _each_stretch(samples_per_cm)[:, None]
    along = STRETCH_CM * ((np.arange(12) + 0.5) / 12 - 0.5)
    profiles = _stretches(DISTINCT).profiles(pixels, view, along, across)
    return EdgeProfiles(
        profiles.reshape(-1, len(STRETCHES), PROFILE_SAMPLES, 3),
        outer=OUTER[DISTINCT].astype(np.float64),
        upright=NORMALS[DISTINCT, 0] != 0,
        samples_per_cm=samples_per_cm,
        samples_per_pixel=1 / step_px,
        white=white,
    )


def _fit_located(view: View, located: Located, step_px: float, white: int) -> EdgeFit:
    normals, outer = NORMALS[DISTINCT], OUTER[DISTINCT]
    pixels_per_cm = view.pixels_across(MIDDLES[DISTINCT], normals)
    # +1 where a side faces out of a patch, and -1 where it faces into it.
    leaves = np.abs(MIDDLES[DISTINCT, None] - PATCH_MIDDLES).max(axis=2) < 0.6
    growth = leaves * np.sign(((MIDDLES[DISTINCT, None] - PATCH_MIDDLES) * normals[:, None]).sum(2))
    white_rim = outer * growth[:, white]
    biases_px = np.c_[
        located.biases * step_px,
        # A white border too thin to see still widens the white patch.
        0.5 * white_rim,
        # Inks spread into the paper, and so does overexposed paper into them.
        0.08 * growth,
        np.diag(np.hypot(EDGE_ERROR_PX, 0.4 * located.errors * step_px)),
    ]
    errors_px = np.hypot(EDGE_ERROR_PX, located.errors * step_px)
    offsets = (located.offsets * step_px / pixels_per_cm[:, None]).ravel()
    errors, biases = errors_px / pixels_per_cm, biases_px / pixels_per_cm[:, None]
    edges = _stretches(DISTINCT)
    return fit_edges(view, edges, offsets, _each_stretch(errors), _each_stretch(biases))
