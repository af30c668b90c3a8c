"""Four-sided blobs in a mask: where the search for either marker starts."""

import cv2
import numpy as np

from woundtrack.core.geometry import Floats

SMALLEST_AREA_PX = 30
MOST_BLOBS = 24
"""Of one mask, largest first, so that a checked cloth cannot stall the search."""


def quadrilaterals(mask: np.ndarray, smallest_area: float = SMALLEST_AREA_PX) -> list[Floats]:
    """The corners, clockwise, of every blob that could be a square seen at an angle."""
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # Outer contours run anticlockwise and holes clockwise.
    blobs = [(-cv2.contourArea(contour, oriented=True), contour) for contour in contours]
    blobs = sorted((blob for blob in blobs if blob[0] >= smallest_area), key=lambda blob: -blob[0])
    found: list[Floats] = []
    for area, contour in blobs:
        hull = cv2.convexHull(contour)
        hull_area = cv2.contourArea(hull)
        if area < 0.75 * hull_area or cv2.arcLength(hull, closed=True) ** 2 > 32 * hull_area:
            continue
        corners = _widest_quadrilateral(hull.reshape(-1, 2).astype(np.float64) + 0.5)
        inside = cv2.contourArea(corners.astype(np.float32))
        if inside > 0.7 * hull_area:
            # Blur rounds the corners off, and the contour runs half a pixel inside the blob.
            growth = np.sqrt(hull_area / inside) + hull_area**-0.5
            found.append(corners.mean(axis=0) + growth * (corners - corners.mean(axis=0)))
        if len(found) == MOST_BLOBS:
            break
    return found


def _widest_quadrilateral(hull: Floats) -> Floats:
    """The longest diagonal, and the farthest point on either side of it."""
    first = hull[np.square(hull - hull.mean(axis=0)).sum(axis=1).argmax()]
    third = hull[np.square(hull - first).sum(axis=1).argmax()]
    x, y = third - first
    side = (hull - first) @ (-y, x)
    second, fourth = hull[side.argmin()], hull[side.argmax()]
    # The first diagonal may have run between rounded corners, so choose it again from the second.
    x, y = fourth - second
    side = (hull - second) @ (-y, x)
    return np.array([hull[side.argmax()], second, hull[side.argmin()], fourth])
