"""Fit the square marker's edges in a close view."""

import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_fit import EdgeFit, Edges, fit_edges
from woundtrack.core.marker_plane import Estimate, View, quarter_turn
from woundtrack.core.marker_profiles import EdgeProfiles, Located
from woundtrack.core.marker_square import (
    OUTLINE,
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
THIN_BORDER_CM, THICK_BORDER_PX = 0.15, 9
EDGE_ERROR_PX = 0.03
MOST_LOOKS, SETTLED_CM = 4, 0.015
WORST_RESIDUAL_CM = 0.025
WORST_SIZE_ERROR = 0.015
WELL_MODELLED_PX, ILL_MODELLED_PX, ILL_MODELLED_CM = 0.1, 0.3, 0.007


def fit_square(pixels: Pixels, view: View) -> tuple[Estimate, float] | None:
    """The fit and the width of its border. None unless the edges are those of four squares."""
    white = white_place(patch_colours(pixels, view))
    for _ in range(3):
        view = _align_roughly(pixels, view, white)
        if not looks_like_square(pixels, view, 0.25, 0.1):
            return None
    fits = []
    for reach_px in _profile_reaches(view, border_cm(pixels, view)):
        step_px = reach_px / (PROFILE_SAMPLES // 2)
        if found := _fit_closely(pixels, view, step_px, white):
            error_px = float(np.median(found[1].errors)) * step_px
            fits.append((error_px, found))
            if error_px < WELL_MODELLED_PX:
                break
    if not fits:
        return None
    error_px, (fit, located) = min(fits, key=lambda one: one[0])
    if error_px > max(ILL_MODELLED_PX, ILL_MODELLED_CM * view.pixels_per_cm):
        return None
    return fit.estimate, border_cm(pixels, fit.view) or located.border_cm


def _fit_closely(
    pixels: Pixels, view: View, step_px: float, white: int
) -> tuple[EdgeFit, Located] | None:
    """The model takes the edges to be nearly in place already, so look until they stay put."""
    white_colour = patch_colours(pixels, view)[white]
    located = None
    for look in range(MOST_LOOKS):
        located = _profiles(pixels, view, step_px, white_colour).locate(located)
        fit = _fit_located(view, located, step_px, white)
        moved_px = np.abs(fit.view.to_pixels(OUTLINE) - view.to_pixels(OUTLINE)).max()
        view = fit.view
        if look and moved_px < SETTLED_CM * view.pixels_per_cm:
            return (fit, located) if _is_sound(pixels, fit, white) else None
    return None


def _is_sound(pixels: Pixels, fit: EdgeFit, white: int) -> bool:
    size_error = np.sqrt(fit.estimate.covariance.diagonal()[[0, 3]].max())
    clear_of_blur_cm = np.clip(0.5 - 5 / fit.view.stretches[1], 0.2, 0.33)
    return bool(
        np.quantile(np.abs(fit.residuals_cm), 0.8) < WORST_RESIDUAL_CM
        and size_error < WORST_SIZE_ERROR
        and _has_four_sides(pixels, fit.view, white)
        and looks_like_square(pixels, fit.view, clear_of_blur_cm, 0.07)
    )


def _has_four_sides(pixels: Pixels, view: View, white: int) -> bool:
    """Whether on each side some ink reaches right up to the fitted edge, and ends there."""
    sides = OUTER & (white != PATCH)
    across = np.array([-0.15, 0.0, 0.05, 0.15])
    seen = _stretches(sides).profiles(pixels, view, np.linspace(-0.08, 0.08, 4), across)
    inks = _each_stretch(patch_colours(pixels, view)[PATCH[sides]])
    change = np.linalg.norm(seen - inks[:, None], axis=2)
    ends = (change[:, 0] < 0.5 * change[:, 1:].max(axis=1)).reshape(-1, len(STRETCHES))
    return len(np.unique(NORMALS[sides][ends.sum(axis=1) >= 2], axis=0)) == 4


def _profile_reaches(view: View, border: float) -> list[float]:
    """In pixels, best first. A profile must stop short of a border's far edge, or well past it."""
    most, fewest = view.stretches.tolist()
    short = min(0.7 * border, PROFILE_REACH_CM) * fewest
    long = min(max(PROFILE_REACH_CM * fewest, (border + 0.2) * most), 0.7 * fewest)
    if border < THIN_BORDER_CM:
        return [long]
    return [short, long] if border * fewest > THICK_BORDER_PX else [long, short]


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
        normals=NORMALS[DISTINCT],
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
