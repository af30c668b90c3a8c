"""What another tool's label names, numbers and colours stand for."""

from collections.abc import Iterable, Mapping, Sequence

from woundtrack.core.errors import InputError
from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.research.masks import SOME_TISSUE, UNKNOWN, some_of

CUT_OUT = 253
"""Drawn as no wound, such as an island of skin, and so cut out of the outline around it."""
SKIPPED = 0

MEANINGS = {
    **{tissue.name.lower(): int(tissue) for tissue in Tissue},
    "wound": SOME_TISSUE,
    "outside": CUT_OUT,
    "unknown": UNKNOWN,
    "skip": SKIPPED,
}

# Only words can be trusted. Red is granulation in one published set and slough in another.
_USUAL = {
    **MEANINGS,
    **dict.fromkeys(("wound_outline", "wound outline", "ulcer"), SOME_TISSUE),
    **dict.fromkeys(("fibrin",), Tissue.SLOUGH),
    **dict.fromkeys(("necrotic", "necrosis"), Tissue.ESCHAR),
    **dict.fromkeys(("0", "#000000", "background"), SKIPPED),
}
KEYS: dict[str, Mapping[str, int]] = {
    "numbers": {str(int(label)): label for label in (*Tissue, SOME_TISSUE, UNKNOWN)},
    **{palette: {palette.hex(tissue): tissue for tissue in Tissue} for palette in Palette},
}


class Meanings:
    """Remembers the labels that it could not place, so that all are named in one message."""

    def __init__(self, given: Iterable[str] = (), key: str | None = None) -> None:
        """`given` holds texts such as `fibrin=slough`, `2=eschar` or `#ff0000=granulation`."""
        if key and key not in KEYS:
            raise InputError(f'--key is "{key}", and must be one of {", ".join(KEYS)}')
        self._given = dict(map(_parse, given))
        self._implied = {**_USUAL, **KEYS.get(key or "", {})}
        self._unknown: dict[str, None] = {}

    def of(self, *names: str) -> int:
        """Of one label, which may go by several names: a palette's index and its colour."""
        for table in (self._given, self._implied):
            for name in names:
                if (value := table.get(name.strip().casefold())) is not None:
                    return int(value)
        self._unknown[" or ".join(f'"{name}"' for name in names)] = None
        return SKIPPED

    def faults(self) -> Sequence[str]:
        advice = f"Say what each is with --label NAME=MEANING, one of: {', '.join(MEANINGS)}."
        return [f"unknown labels {some_of(list(self._unknown))}. {advice}"] * bool(self._unknown)


def _parse(text: str) -> tuple[str, int]:
    name, _, meaning = (part.strip().casefold() for part in text.rpartition("="))
    if not name or meaning not in MEANINGS:
        raise InputError(f'--label "{text}" is not NAME=MEANING, one of: {", ".join(MEANINGS)}')
    return name, MEANINGS[meaning]
