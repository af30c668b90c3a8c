"""People's own words in files."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def without_controls(text: str) -> str:
    """FHIR forbids them, and a terminal would obey them."""
    return _CONTROLS.sub(" ", text)
