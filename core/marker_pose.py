"""Steady a marker's perspective with what is known of the camera.

A small marker shows its size and foreshortening precisely, but hardly how its sides converge, and
that is what sets the scale at a wound some way off. For a given focal length, foreshortening leaves
just two poses, tipped towards the camera or away. So we draw plausible foreshortenings and focal
lengths, weigh both poses of each by the convergence that was seen, and take the mean. Where the two
cannot be told apart the mean lies between them, which halves the error of choosing wrongly.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from woundtrack.core.geometry import Floats, Point, Size
from woundtrack.core.marker_plane import (
    AFFINE,
    PERSPECTIVE,
    Estimate,
    View,
    adjust,
    centre_jacobian,
)
from woundtrack.core.scale import Scale, ScaleMethod

DRAWS = 1024

# Focal lengths over the photo's diagonal, as (share, median, spread of the logarithm): a phone's
# main camera, near 28 mm on film, and anything zoomed, cropped or wide.
PHONE_FOCAL_LENGTHS = ((0.65, 0.66, 0.15), (0.35, 0.95, 0.45))
# EXIF rounds to a millimetre and ignores close focus, and it outlives a crop.
EXIF_TRUST, EXIF_SPREAD = 0.8, 0.02

# How far the plane may lie from the pose that its foreshortening gives, as (share, radians).
# The wide ones let a clear marker overrule the camera, as in a photo cropped off centre.
POSE_SLACKS = np.array([(0.96, 0.004), (0.03, 0.06), (0.01, 0.5)])
# In radians too. No crop explains more, so the corners must be wrong.
WORST_DISAGREEMENT = 0.6
USUAL_TILT = np.radians(35)
PRINT_STRETCH = 0.0007
"""Printers feed paper a little fast or slow."""


@dataclass(frozen=True, eq=False)
class Pose:
    view: View
    tilt_degrees: float
    perspective_covariance: Floats
    possible: bool
    """Whether any camera could have seen it."""
    evidence: float
    """How well a camera explains the view. Comparable only between readings of the same points."""

    def scale(self, method: ScaleMethod, corners: Floats) -> Scale:
        """`corners` are in photo pixels."""
        homography = tuple(map(tuple, np.linalg.inv(self.view.matrix).tolist()))
        points: tuple[Point, ...] = tuple((x, y) for x, y in corners.tolist())
        return Scale(method, homography, points, self.tilt_degrees)


def settle_pose(estimate: Estimate, photo_size: Size, focal_px: float | None) -> Pose:
    covariance = estimate.covariance + np.diag([1, 0, 0, 1, 0, 0, 0, 0]) * PRINT_STRETCH**2
    # With the affine numbers first, the factor's last block is what they leave open of perspective.
    factor = np.linalg.cholesky(covariance)
    unexplained = factor[PERSPECTIVE, PERSPECTIVE] @ factor[PERSPECTIVE, PERSPECTIVE].T
    adjustments = _normal_draws()[:, AFFINE] @ factor[:, AFFINE].T
    centred = estimate.view.moved(-np.array(photo_size) / 2)
    matrices = adjust(centred.matrix, adjustments)
    focal = _focal_lengths(photo_size, focal_px)
    perspective, distance, sine2 = _two_poses(matrices, focal)
    tilt = _tilts(matrices, perspective, focal)
    # Near the frontal view many poses foreshorten alike, so a draw there stands for more.
    floor = 0.2 * np.sqrt(covariance[0, 0])
    prior = np.sqrt(1 - sine2) / (floor - np.log1p(-sine2)) / (1 + (tilt / USUAL_TILT) ** 2) ** 2

    # From here the axes are slack, pose, draw, and the main directions of the open perspective.
    variances, axes = np.linalg.eigh(unexplained)
    mismatch = (perspective - matrices[:, 2, :2]) @ axes
    shares, slacks = POSE_SLACKS.T[:, :, None, None]
    total = variances + (slacks / distance)[..., None] ** 2
    likelihood = np.exp(-(mismatch**2 / total).sum(axis=-1) / 2) / np.sqrt(total.prod(axis=-1))
    weights = shares * prior * likelihood + np.finfo(float).tiny
    evidence = float(weights.sum())
    weights /= evidence

    drawn = adjustments[:, PERSPECTIVE] + (mismatch * variances / total) @ axes.T
    mean = weights.sum(axis=(0, 1)) @ adjustments
    mean[PERSPECTIVE] = np.tensordot(weights, drawn, 3)
    scatter = (drawn - mean[PERSPECTIVE]).reshape(-1, 2)
    within = (weights[..., None] * variances * (1 - variances / total)).sum(axis=(0, 1, 2))
    spread = (scatter.T * weights.ravel()) @ scatter + (axes * within) @ axes.T
    tilt_degrees = float(np.degrees((weights * tilt).sum()))
    disagreement = np.linalg.norm(mismatch * (1 - variances / total), axis=-1) * distance
    possible = bool((weights * disagreement).sum() < WORST_DISAGREEMENT)
    return Pose(estimate.view.adjusted(mean), tilt_degrees, spread, possible, evidence)


@cache
def _normal_draws() -> Floats:
    """Seeded, so that a photo always gives one result, and in opposite pairs, so without bias."""
    half = np.random.default_rng(0).standard_normal((DRAWS // 2, 7))
    return np.stack([half, -half], axis=1).reshape(DRAWS, 7)


def _focal_lengths(photo_size: Size, focal_px: float | None) -> Floats:
    diagonal = float(np.hypot(*photo_size))
    kinds = [(share, median * diagonal, spread) for share, median, spread in PHONE_FOCAL_LENGTHS]
    if focal_px is not None and 0 < focal_px < np.inf:
        kinds = [(share * (1 - EXIF_TRUST), median, spread) for share, median, spread in kinds]
        kinds.append((EXIF_TRUST, focal_px, EXIF_SPREAD))
    shares, medians, spreads = np.array(kinds).T
    kind = np.searchsorted(np.cumsum(shares), (np.arange(DRAWS) + 0.5) / DRAWS)
    return np.asarray(medians[kind] * np.exp(spreads[kind] * _normal_draws()[:, -1]))


def _two_poses(matrices: Floats, focal: Floats) -> tuple[Floats, Floats, Floats]:
    """The two perspectives that make each view rigid, its distance in cm, and its obliqueness.

    Obliqueness is the squared sine of the angle between the line of sight and the plane's normal.
    """
    jacobian = centre_jacobian(matrices) / focal[:, None, None]
    ray = matrices[:, :2, 2] / focal[:, None]
    ray2 = 1 + (ray**2).sum(axis=1, keepdims=True)
    lean = np.einsum("ni,nij->nj", ray, jacobian)
    metric = jacobian.mT @ jacobian - lean[:, :, None] * (lean / ray2)[:, None, :]
    xx, xy, yy = metric[:, 0, 0], metric[:, 0, 1], metric[:, 1, 1]
    gap = np.hypot(xx - yy, 2 * xy)
    largest = (xx + yy + gap) / 2
    level = np.arctan2(2 * xy, xx - yy) / 2
    dip = np.c_[-np.sin(level), np.cos(level)] * np.sqrt(gap[:, None] / ray2)
    sine2 = np.minimum(gap / largest, 1 - 1e-9)
    return np.stack([dip, -dip]) - lean / ray2, largest**-0.5, sine2


def _tilts(matrices: Floats, perspective: Floats, focal: Floats) -> Floats:
    """The angle between the plane's normal and the camera's axis."""
    slope = perspective[:, :, None, :]
    sideways = (centre_jacobian(matrices) + matrices[:, :2, 2:] * slope) / focal[:, None, None]
    receding = (perspective**2).sum(axis=-1)
    length2 = ((sideways**2).sum(axis=(-1, -2)) + receding) / 2
    return np.asarray(np.arcsin(np.sqrt(np.minimum(receding / length2, 1))))
