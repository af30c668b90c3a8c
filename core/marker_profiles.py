"""Locate the square marker's edges by modelling how a camera blurs them.

The steepest point of an edge is not where the edge is. A lens blurs in linear light, which moves it
towards the darker colour, by a different amount for each pair of colours. A thin border merges with
it. So each edge is compared with a model that has both, and sharpening and coarse JPEG colour too.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from woundtrack.core.geometry import Floats

TO_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
# JPEG keeps colour far more coarsely than brightness.
CHANNEL_WEIGHTS = np.array([1.0, 0.5, 0.5])
PLATEAU_SAMPLES = 4
STEPS = 6
MISSED_AS_SHIFT = 0.5
# A border is believed when it leaves no more than this share of the squared error.
BORDER_BELOW = 0.85


class Shared(IntEnum):
    """What all edges have in common. Lengths are in samples, but for the border's."""

    LOG_BLUR_X = 0
    LOG_BLUR_Y = 1
    GAMMA = 2
    LOG_CHROMA_BLUR = 3
    SHARPENING = 4
    LOG_SHARPENING_RADIUS = 5
    BORDER_CM = 6
    BORDER_LEVEL = 7
    # A border that was cut by hand is wider on some sides than on others.
    BORDER_SHIFT_X = 8
    BORDER_SHIFT_Y = 9
    BORDER_STRETCH = 10
    # Lines of the border's colour may part the patches.
    LINE_CM = 11


PRIOR_SPREAD = np.array([1.5, 1.5, 0.5, 1.0, 0.4, 0.5, 0.3, 0.05, 0.03, 0.03, 0.02, 0.02])
LOWEST = np.array([-1.0, -1.0, 0.9, -2.0, -0.2, -0.5, 0.0, 0.02, -0.2, -0.2, -0.2, 0.0])
HIGHEST = np.array([2.5, 2.5, 2.6, 2.5, 2.0, 2.5, 0.4, 1.15, 0.2, 0.2, 0.2, 0.15])
BORDER_LEVELS = np.array([1.0, 0.5, 0.14])
"""White, grey and black, against the white patch."""
BORDER_WIDTHS_CM = (0.03, 0.07, 0.12, 0.18, 0.24, 0.32)


@dataclass(frozen=True, eq=False)
class Located:
    """In samples, from the middle of each profile."""

    offsets: Floats
    """Edges by stretches."""
    errors: Floats
    biases: Floats
    """Edges by ways in which the model may be off."""
    shared: Floats

    @property
    def border_cm(self) -> float:
        return float(self.shared[Shared.BORDER_CM])


@dataclass(frozen=True, eq=False)
class _Solution:
    shared: Floats
    offsets: Floats
    cost: float


class EdgeProfiles:
    def __init__(
        self,
        profiles: Floats,
        *,
        outer: Floats,
        normals: Floats,
        samples_per_cm: Floats,
        samples_per_pixel: float,
        white: Floats,
    ) -> None:
        """`profiles` is edges by stretches by samples by RGB. Outer edges are crossed outwards."""
        self._upright, self._samples_per_cm = normals[:, 0] != 0, samples_per_cm
        self._outer = outer[:, None]
        unevenness = self._outer * np.c_[normals, np.abs(normals) @ (1, -1)]
        self._widening = np.c_[unevenness, 1 - outer].T
        self._white, self._samples_per_pixel = white, samples_per_pixel
        pixel = np.log(samples_per_pixel)
        usual = np.array([pixel, pixel, 1.6, pixel, 0.1, pixel + 0.5, 0, 1, 0, 0, 0, 0])
        self._usual = usual.clip(LOWEST, HIGHEST)
        count = profiles.shape[2]
        self._places = np.arange(count) - (count - 1) / 2
        # Profiles are compared as cosine series, in which a blur is a multiplication. Leaving out
        # the constant term makes the comparison blind to shading.
        self._frequencies = np.pi * np.arange(1, count * 2 // 3) / count
        self._cosines = np.cos(np.outer(np.arange(count) + 0.5, self._frequencies))
        self._cosines *= np.sqrt(2 / count)
        self._stretches = self._series(profiles.swapaxes(-1, -2))
        self._seen = self._stretches.mean(axis=1)
        mean = profiles.mean(axis=1).clip(1)
        self._before = mean[:, :PLATEAU_SAMPLES].mean(axis=1)
        self._after = mean[:, -PLATEAU_SAMPLES:].mean(axis=1)

    def locate(self, earlier: Located | None) -> Located:
        """An `earlier` look at the same edges settles what border they have."""
        centred = np.zeros(len(self._seen))
        if earlier:
            best = self._solve(earlier.shared, centred)
        else:
            best = self._solve(self._usual, centred)
            bordered = self._solve_with_border(best)
            best = bordered if bordered.cost < BORDER_BELOW * best.cost else best
        model, slope, by_shared = self._linearised(best.shared, best.offsets)
        strength = (slope**2).sum(axis=1) + 1e-6
        residuals = self._stretches - model[:, None]
        offsets = (
            best.offsets[:, None] + np.einsum("esk,ek->es", residuals, slope) / strength[:, None]
        )
        # Neighbouring samples share their noise, so an edge is less sure than their count suggests.
        noise = (residuals.var(axis=1, ddof=1).mean(axis=1) + 0.1) * 4 * self._samples_per_pixel
        # What noise does not explain, the model has missed, and part of that may look like a shift.
        missed = (residuals.mean(axis=1) ** 2 - residuals.var(axis=1, ddof=1) / 2).sum(axis=1)
        errors = np.sqrt((noise + MISSED_AS_SHIFT**2 * missed.clip(0)) / strength)
        drift = np.einsum("pek,ek->ep", by_shared, slope) / strength[:, None]
        doubt = np.zeros(len(Shared))
        doubt[[Shared.GAMMA, Shared.BORDER_LEVEL]] = 0.3, 0.03
        pixel_cm = self._samples_per_pixel / self._samples_per_cm.mean()
        doubt[Shared.BORDER_CM], doubt[Shared.BORDER_SHIFT_X :] = 0.2 * pixel_cm, 0.1 * pixel_cm
        return Located(offsets, errors, drift * doubt, best.shared)

    def _solve_with_border(self, plain: _Solution) -> _Solution:
        """Start from the likeliest width. A fit without it may have taken the border for blur."""
        starts = np.repeat([plain.shared, self._usual], len(BORDER_WIDTHS_CM), axis=0)
        starts[:, Shared.BORDER_CM] = np.tile(BORDER_WIDTHS_CM, 2)
        centred = np.zeros((len(starts), len(self._seen)))
        likeliest = []
        for level in BORDER_LEVELS:
            starts[:, Shared.BORDER_LEVEL] = level
            costs = ((self._model(starts, centred) - self._seen) ** 2).sum(axis=(1, 2))
            likeliest.append((costs.min(), starts[costs.argmin()].copy()))
        likeliest.sort(key=lambda start: start[0])
        solutions = [self._solve(start, centred[0]) for _, start in likeliest[:2]]
        return min(solutions, key=lambda solution: solution.cost)

    def _solve(self, shared: Floats, offsets: Floats) -> _Solution:
        """Gauss-Newton, with each edge's own offset eliminated."""
        prior = self._usual.copy()
        prior[Shared.BORDER_CM] = shared[Shared.BORDER_CM]
        prior[Shared.BORDER_LEVEL] = BORDER_LEVELS[
            np.abs(BORDER_LEVELS - shared[Shared.BORDER_LEVEL]).argmin()
        ]
        best = _Solution(shared, offsets, np.inf)
        for _ in range(STEPS):
            model, slope, by_shared = self._linearised(shared, offsets)
            residuals = self._seen - model
            # Each edge counts by how well it fits, so that a hidden one cannot mislead the rest.
            costs = (residuals**2).mean(axis=1) + 0.3
            cost = float(np.exp(np.log(costs).mean()))
            settled = cost > 0.95 * best.cost
            if cost < best.cost:
                best = _Solution(shared, offsets, cost)
            if settled:
                break
            # An edge too faint to see stays where it is.
            strength = (slope**2).sum(axis=1) + 4 * costs
            drift = np.einsum("pek,ek->pe", by_shared, slope) / strength
            weights = costs[:, None] ** -0.5
            design = (weights * (by_shared - drift[..., None] * slope)).reshape(len(shared), -1)
            stiffness = 10 / PRIOR_SPREAD**2
            step = np.linalg.solve(
                design @ design.T + np.diag(stiffness),
                design @ (weights * residuals).ravel() + stiffness * (prior - shared),
            )
            step = (shared + step.clip(-0.7, 0.7)).clip(LOWEST, HIGHEST) - shared
            shift = (residuals * slope).sum(axis=1) / strength - step @ drift
            shared, offsets = shared + step, offsets + shift.clip(-2, 2)
        return best

    def _linearised(self, shared: Floats, offsets: Floats) -> tuple[Floats, Floats, Floats]:
        """The model, and how it changes with the offsets and with each shared number."""
        nudge = 1e-3
        free = len(Shared) if shared[Shared.BORDER_CM] > 0 else Shared.BORDER_CM
        nudges = nudge * np.eye(free + 2, len(Shared), -2)
        moved = offsets + nudge * (np.arange(free + 2) == 1)[:, None]
        models = self._model(shared + nudges, moved)
        changes = np.zeros((len(Shared) + 1, *models.shape[1:]))
        changes[: free + 1] = (models[1:] - models[0]) / nudge
        return models[0], changes[0], changes[1:]

    def _model(self, shared: Floats, offsets: Floats) -> Floats:
        """The edges' series, for each row of `shared` and `offsets`."""
        even, uneven = np.split(shared, [Shared.BORDER_SHIFT_X], axis=1)
        blur_x, blur_y, gamma, chroma, sharpening, radius, border, level = even.T[..., None, None]
        blur = np.exp(np.where(self._upright[:, None], blur_x, blur_y))
        width_cm = border * self._outer + (uneven @ self._widening)[..., None]
        width = width_cm.clip(0) * self._samples_per_cm[:, None]
        # A border starts at its edge, and a line straddles it.
        past_edge = self._places - offsets[..., None] + (1 - self._outer) * width / 2
        left, arrived = (
            _blurred_step(x / blur)[:, :, None] for x in (past_edge, past_edge - width)
        )
        before, rim, after = (
            (colour**gamma)[..., None]
            for colour in (self._before, level * self._white, self._after)
        )
        light = before * (1 - left) + rim * (left - arrived) + after * arrived
        series = self._series(np.exp(np.log(light) / gamma[..., None]))
        squared = self._frequencies**2
        sharpened = 1 + sharpening * (1 - np.exp(-squared * np.exp(2 * radius) / 2))
        smeared = np.exp(-squared * np.exp(2 * chroma) / 2)
        return np.asarray(series * np.concatenate([sharpened, smeared, smeared], axis=-1))

    def _series(self, profiles: Floats) -> Floats:
        """From RGB by samples on the last two axes to one axis of weighted terms."""
        terms = profiles.reshape(-1, profiles.shape[-1]) @ self._cosines
        mixed = (TO_LUMA_CHROMA * CHANNEL_WEIGHTS[:, None]) @ terms.reshape(-1, 3, terms.shape[-1])
        return np.asarray(mixed.reshape(*profiles.shape[:-2], -1))


def _blurred_step(x: Floats) -> Floats:
    """The normal distribution function, to within 0.0003."""
    return 0.5 + 0.5 * np.tanh(x * (0.7979 + 0.0357 * x * x))
