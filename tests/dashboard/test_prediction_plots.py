from pathlib import Path

import numpy as np

from woundtrack.core.labels import Tissue
from woundtrack.dashboard.predictions.figures import agreement_figure
from woundtrack.research.runs import Run, ScoredPhoto
from woundtrack.research.scores import confusion
from woundtrack.research.selection import BlandAltman


def points_of(slough_pixels):
    """Of photos that are half slough, and are given that many of 100 pixels."""

    def labels(slough):
        return np.where(np.arange(100) < slough, 2, 1).astype(np.uint8)[None]

    photos = [
        ScoredPhoto(f"p{at}", "set", "", {}, "", confusion(labels(50), labels(n)).tolist(), False)
        for at, n in enumerate(slough_pixels)
    ]
    run = Run(Path(), {}, photos)
    agreement = BlandAltman.of(run, list(range(len(photos))), Tissue.SLOUGH)
    return agreement_figure(run, agreement)["data"][-1]


def test_a_few_photos_each_have_a_point():
    assert points_of([50, 50, 90])["customdata"] == [["1"], ["2"], ["3"]]


def test_a_crowd_keeps_its_outliers_and_each_point_opens_its_own_case():
    points = points_of([50] * 500 + [90] + [50] * 500 + [5])
    assert points["customdata"] == [["1"], ["501"], ["1002"]]
    assert points["hovertext"] == ["p0", "p500", "p1001"]
    assert np.allclose(points["y"], [0, 40, -45])
