"""The body from the front and the back, and the soles, with a pin for each wound."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from pydantic_core import to_jsonable_python

from woundtrack.dashboard.chrome import asset
from woundtrack.records.inputs import BodyPosition, validated

_MAP = st.components.v2.component(
    "body_map", html=asset("body_map.html"), css=asset("body_map.css"), js=asset("body_map.js")
)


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
