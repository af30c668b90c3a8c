"""A plane as a camera sees it, and how sure we are of it.

A view maps centimetres, counted from the marker's centre, to pixels. It is adjusted by eight small
numbers: four of stretch, two of shift and two of perspective, all in the marker's own plane.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from woundtrack.core.geometry import Floats, Pixels

AFFINE, PERSPECTIVE = slice(0, 6), slice(6, 8)
UNIT_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], dtype=np.float64)
"""Clockwise from the top left."""


@dataclass(frozen=True, eq=False)
class View:
    matrix: Floats

    @classmethod
    def through(cls, cm: Floats, pixels: Floats) -> "View":
        """The least-squares view for four or more pairs of points."""
        origin = pixels.mean(axis=0)
        source = np.c_[cm, np.ones(len(cm))]
        x, y = (pixels - origin).T[..., None]
        blank = np.zeros_like(source)
        rows = np.block([[source, blank, -x * cm], [blank, source, -y * cm]])
        entries = np.linalg.lstsq(rows, np.r_[x, y].ravel())[0]
        return cls(np.append(entries, 1).reshape(3, 3)).moved(origin)

    @classmethod
    def without_perspective(cls, cm: Floats, pixels: Floats) -> "View":
        """For points too close together to show any."""
        rows = np.linalg.lstsq(np.c_[cm, np.ones(len(cm))], pixels)[0].T
        return cls(np.vstack([rows, (0, 0, 1)]))

    def to_pixels(self, cm: ArrayLike) -> Floats:
        points = np.asarray(cm, dtype=np.float64)
        mapped = cv2.perspectiveTransform(points.reshape(-1, 1, 2), self.matrix)
        return np.asarray(mapped, dtype=np.float64).reshape(points.shape)

    def moved(self, shift: ArrayLike = (0, 0), zoom: ArrayLike = 1) -> "View":
        """The same plane in an image that is resized by `zoom` and then shifted."""
        change = np.eye(3)
        change[:2, :2] *= np.asarray(zoom)
        change[:2, 2] = shift
        return View(change @ self.matrix)

    def adjusted(self, adjustment: Floats) -> "View":
        return View(adjust(self.matrix, adjustment))

    def sample(self, image: Pixels, cm: Floats) -> Floats:
        """The image's colours at points of the plane."""
        where = (self.to_pixels(cm) - 0.5).astype(np.float32).reshape(-1, cm.shape[-2], 2)
        x, y = where[..., 0].copy(), where[..., 1].copy()
        found = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return found.reshape(cm.shape[:-1] + image.shape[2:]).astype(np.float64)

    def pixels_across(self, cm: Floats, normals: Floats) -> Floats:
        """Pixels per centimetre at right angles to the edges that have these points and normals."""
        step = 1e-3
        here = self.to_pixels(cm)
        across = self.to_pixels(cm + step * normals) - here
        along = self.to_pixels(cm + step * quarter_turn(normals)) - here
        area = np.abs((quarter_turn(across) * along).sum(axis=-1))
        return np.asarray(area / np.linalg.norm(along, axis=-1) / step)

    @property
    def stretches(self) -> Floats:
        """The most and the fewest pixels per centimetre at the centre, over all directions."""
        return np.asarray(np.linalg.svd(centre_jacobian(self.matrix), compute_uv=False))

    @property
    def pixels_per_cm(self) -> float:
        return float(np.sqrt(self.stretches.prod()))


@dataclass(frozen=True, eq=False)
class Estimate:
    view: View
    covariance: Floats
    """Of an adjustment to the view."""


def adjust(matrix: Floats, adjustments: Floats) -> Floats:
    """One matrix for each adjustment on the last axis."""
    shift, perspective = adjustments[..., 4:6], adjustments[..., PERSPECTIVE]
    change = np.tile(np.eye(3), (*adjustments.shape[:-1], 1, 1))
    change[..., :2, :2] += adjustments[..., :4].reshape(*adjustments.shape[:-1], 2, 2)
    change[..., :2, :2] += shift[..., :, None] * perspective[..., None, :]
    change[..., :2, 2], change[..., 2, :2] = shift, perspective
    adjusted = matrix @ change
    return np.asarray(adjusted / adjusted[..., 2:, 2:])


def centre_jacobian(matrices: Floats) -> Floats:
    return matrices[..., :2, :2] - matrices[..., :2, 2:] * matrices[..., 2:, :2]


def movements(cm: Floats, normals: Floats) -> Floats:
    """How far each point moves along its normal for each of an adjustment's eight numbers."""
    stretch = (normals[:, :, None] * cm[:, None, :]).reshape(-1, 4)
    return np.hstack([stretch, normals, -(normals * cm).sum(axis=1, keepdims=True) * cm])


def quarter_turn(vectors: Floats) -> Floats:
    return vectors[..., ::-1] * (-1, 1)


def grid(xs: ArrayLike, ys: ArrayLike) -> Floats:
    """Rows by columns by (x, y)."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).astype(np.float64)
