"""The body from the front and the back, and the soles, with a pin for each wound."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from woundtrack.dashboard.assets import component
from woundtrack.records.inputs import BodyPosition, validated

_MAP = component(__file__, "body_map")


@dataclass(frozen=True)
class Pin:
    position: BodyPosition
    name: str
    number: int | None = None
    url: str | None = None
    ended: bool = False


def show_body_map(key: str, pins: Sequence[Pin]) -> BodyPosition | None:
    """Returns a place in the one run after it was tapped."""
    tap = _MAP(key=key, data={"pins": to_jsonable_python(pins)}, on_tap_change=lambda: None).tap
    return validated(BodyPosition, **tap) if tap else None
