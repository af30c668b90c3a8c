"""Fit a view to edges that were found a little off where it puts them."""

from dataclasses import dataclass

import numpy as np

from woundtrack.core.geometry import Floats, Pixels
from woundtrack.core.marker_plane import Estimate, View, movements, quarter_turn

# Far wider than any adjustment. It only keeps the fit solvable when edges are missing.
LOOSE = 1.0
OUTLIER_SIGMAS = 3.0
REWEIGHTINGS = 3


@dataclass(frozen=True, eq=False)
class Edges:
    """Short straight stretches of a marker's edges, in centimetres."""

    middles: Floats
    normals: Floats

    def points(self, along: Floats, across: Floats) -> Floats:
        """Edges by places along by places across. `across` may hold one row for each edge."""
        lines = self.middles[:, None] + along[:, None] * quarter_turn(self.normals)[:, None]
        offsets = across[..., None] * self.normals[:, None]
        return np.asarray(lines[:, :, None] + offsets[:, None])

    def profiles(self, image: Pixels, view: View, along: Floats, across: Floats) -> Floats:
        """The colours met in crossing each edge, averaged along it."""
        return np.asarray(view.sample(image, self.points(along, across)).mean(axis=1))


@dataclass(frozen=True, eq=False)
class EdgeFit:
    estimate: Estimate
    residuals_cm: Floats
    misfit: float
    """The residuals' size against the errors that were expected: about 1, or less, if they hold."""

    @property
    def view(self) -> View:
        return self.estimate.view


def fit_edges(view: View, edges: Edges, offsets: Floats, errors: Floats, biases: Floats) -> EdgeFit:
    """Each edge was found `offsets` along its normal, give or take `errors`, all in centimetres.

    Each column of `biases` is a way in which edges may be off together, at its likely size: ink
    that spreads, or blur that eats into dark areas. The fit works out how much of each there is.
    """
    design = np.hstack([LOOSE * movements(edges.middles, edges.normals), biases])
    prior = np.eye(design.shape[1])
    weights, misfit = errors**-2.0, 1.0
    for _ in range(REWEIGHTINGS):
        covariance = np.linalg.inv((design.T * weights) @ design + prior)
        solution = covariance @ (design.T @ (weights * offsets))
        residuals = offsets - design @ solution
        # A residual understates its error by as much as the fit has bent towards it.
        leverage = weights * ((design @ covariance) * design).sum(axis=1)
        surprise = np.abs(residuals) / errors / np.sqrt(np.maximum(1 - leverage, 0.05))
        misfit = float(1.48 * np.median(surprise))
        noise = max(misfit, 1.0)
        weights = (noise * errors) ** -2.0 / (1 + (surprise / noise / OUTLIER_SIGMAS) ** 4)
    estimate = Estimate(view.adjusted(LOOSE * solution[:8]), LOOSE**2 * covariance[:8, :8])
    return EdgeFit(estimate, residuals, misfit)
