"""Where everything lies on the skin, and where the camera stands to see it."""

from dataclasses import dataclass

import numpy as np

from woundtrack.core.card import CARD_SIZE_CM
from woundtrack.core.geometry import Floats
from woundtrack.synthetic.body import Body
from woundtrack.synthetic.camera import Camera, heading, turned
from woundtrack.synthetic.decal import Pose
from woundtrack.synthetic.outline import Outline
from woundtrack.synthetic.spec import SceneSpec
from woundtrack.synthetic.sprites import PROPS, SQUARE_SIDE_CM, Sprite, corners_of


@dataclass(frozen=True, eq=False)
class Layout:
    outlines: list[Outline]
    marker: Pose | None
    props: list[tuple[Sprite, Pose]]
    body: Body
    camera: Camera


def measured_size_cm(spec: SceneSpec) -> tuple[float, float]:
    """The marker's size, without the square's border."""
    return CARD_SIZE_CM if spec.marker == "card" else (SQUARE_SIDE_CM, SQUARE_SIDE_CM)


def lay_out(spec: SceneSpec) -> Layout:
    rng = np.random.default_rng([spec.seed, 1])
    outlines = [Outline(wound) for wound in spec.wounds]
    subjects = np.vstack([outline.points[::16] for outline in outlines] or [corners_of((2, 2))])

    marker = None
    if spec.marker:
        width, height = measured_size_cm(spec)
        curvature = np.radians(spec.marker_bend_degrees) / width
        bordered = spec.marker == "square" and spec.square.border != "none"
        rims = 2 * spec.square.border_cm * bordered
        size, degrees = (width + rims, height + rims), spec.marker_rotation_degrees
        centre = _beside(subjects, size, degrees, spec.marker_direction_degrees, spec.marker_gap_cm)
        marker = Pose(centre, degrees, curvature)
        subjects = np.vstack([subjects, marker.footprint(size)])
    body = Body.carrying(spec.body, subjects, rng)

    props, shown = [], [subjects]
    first_side = int(rng.integers(4))
    for index, name in enumerate(spec.distractors):
        sprite = PROPS[name](rng)
        neighbours, direction = subjects, 90.0 * (first_side + index) + rng.uniform(-15, 15)
        if name in ("coin", "cloth"):
            direction = 180.0 * (name == "coin")
            flanks = body.centre + corners_of((2.2 * body.half_width_cm, 1))
            neighbours = np.vstack([subjects, flanks])
        # The sprite's top edge faces the wound, so a ruler shows its ticks and a finger its tip.
        degrees = direction - 90
        centre = _beside(neighbours, sprite.size_cm, degrees, direction, rng.uniform(0.5, 1.2))
        props.append((sprite, Pose(centre, degrees)))
        shown.append(centre[None] - heading(direction) * sprite.size_cm[1] / 2)
    return Layout(outlines, marker, props, body, Camera.framing(spec, np.vstack(shown)))


def _beside(
    points: Floats, size_cm: tuple[float, float], degrees: float, direction: float, gap_cm: float
) -> Floats:
    """The centre for a rectangle that leaves a clear strip of `gap_cm` on that side of `points`."""
    out, across = turned(points, -direction).T
    reach = turned(corners_of(size_cm), degrees - direction)[:, 0].max()
    return turned([out.max() + gap_cm + reach, (across.min() + across.max()) / 2], direction)
