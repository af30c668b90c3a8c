"""Drawn wounds and scenes with known truth."""

from woundtrack.synthetic.scene import Scene, render
from woundtrack.synthetic.spec import SceneSpec, SquareSpec, TissueMix, WoundSpec
from woundtrack.synthetic.variety import draw_prop, random_spec

__all__ = [
    "Scene",
    "SceneSpec",
    "SquareSpec",
    "TissueMix",
    "WoundSpec",
    "draw_prop",
    "random_spec",
    "render",
]
