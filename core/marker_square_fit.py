"""Fit the square marker's edges in a close view."""

import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_fit import EdgeFit, Edges, fit_edges
from woundtrack.core.marker_plane import Estimate, View, quarter_turn
from woundtrack.core.marker_profiles import EdgeProfiles
from woundtrack.core.marker_square import (
    PATCH_MIDDLES,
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
EDGE_ERROR_PX = 0.03
WORST_RESIDUAL_CM = 0.025
WORST_SIZE_ERROR = 0.02


def fit_square(pixels: Pixels, view: View) -> tuple[Estimate, float] | None:
    """The fit and the width of a thin border. None unless the edges are those of four squares."""
    white = white_place(patch_colours(pixels, view))
    for _ in range(3):
        view = _align_roughly(pixels, view, white)
        if not looks_like_square(pixels, view, 0.25, 0.25):
            return None
    fit, border = _fit_closely(pixels, view, white)
    straying = np.quantile(np.abs(fit.residuals_cm), 0.7)
    size_error = np.sqrt(fit.estimate.covariance.diagonal()[[0, 3]].max())
    sound = straying < WORST_RESIDUAL_CM and size_error < WORST_SIZE_ERROR
    return (
        (fit.estimate, border) if sound and looks_like_square(pixels, fit.view, 0.3, 0.15) else None
    )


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


def _fit_closely(pixels: Pixels, view: View, white: int) -> tuple[EdgeFit, float]:
    edges, normals, outer = _stretches(DISTINCT), NORMALS[DISTINCT], OUTER[DISTINCT]
    # Blur is alike in pixels, not in centimetres, so every edge is crossed in equal steps of pixels.
    pixels_per_cm = view.pixels_across(MIDDLES[DISTINCT], normals)
    step_px = 2 * PROFILE_REACH_CM * pixels_per_cm.min() / (PROFILE_SAMPLES - 1)
    step_cm = _each_stretch(step_px / pixels_per_cm)
    across = step_cm[:, None] * (np.arange(PROFILE_SAMPLES) - PROFILE_SAMPLES // 2)
    along = STRETCH_CM * ((np.arange(12) + 0.5) / 12 - 0.5)
    profiles = edges.profiles(pixels, view, along, across)
    located = EdgeProfiles(
        profiles.reshape(len(normals), len(STRETCHES), PROFILE_SAMPLES, 3),
        outer=outer.astype(np.float64),
        upright=normals[:, 0] != 0,
        samples_per_cm=pixels_per_cm / step_px,
        samples_per_pixel=1 / step_px,
        white=patch_colours(pixels, view)[white],
    ).locate()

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
    offsets = located.offsets.ravel() * step_cm
    errors, biases = errors_px / pixels_per_cm, biases_px / pixels_per_cm[:, None]
    fit = fit_edges(view, edges, offsets, _each_stretch(errors), _each_stretch(biases))
    return fit, located.border_cm
