"""What needs no browser."""

from base64 import b64decode
from datetime import date
from itertools import product

import numpy as np
import pytest

from woundtrack.core.healing.findings import Findings
from woundtrack.dashboard.body_map.sites import site_at
from woundtrack.dashboard.charts.sparkline import sparkline
from woundtrack.records.findings_text import LABELS
from woundtrack.records.inputs import BodyPosition, BodyView
from woundtrack.records.tables import SparkPoint


@pytest.mark.parametrize(
    ("view", "x", "y", "site"),
    [
        ("front", 0.38, 0.8, ("Lower leg", "right")),
        ("back", 0.38, 0.8, ("Calf", "left")),
        ("back", 0.5, 0.46, ("Sacrum", "midline")),
        ("soles", 0.64, 0.14, ("Great toe", "left")),
    ],
)
def test_sides_are_the_patients_own(view, x, y, site):
    assert site_at(BodyPosition(view=view, x=x, y=y)) == site


def test_every_place_on_the_map_has_a_name():
    shares = np.linspace(0, 1, 41)
    assert all(
        site_at(BodyPosition(view=v, x=x, y=y)) for v, x, y in product(BodyView, shares, shares)
    )


def test_every_finding_is_shown():
    assert LABELS.keys() == Findings.model_fields.keys()


def test_a_sparkline_joins_neither_a_gap_nor_an_at_least_area():
    readings = [(4, False), (3, False), (None, False), (2, False), (1, True)]
    points = [SparkPoint(date(2026, 1, day), *one) for day, one in enumerate(readings, start=1)]
    svg = b64decode(sparkline(points).split("base64,")[1].removesuffix('">')).decode()
    assert (svg.count("L"), svg.count("<circle"), svg.count("white")) == (1, 4, 1)
