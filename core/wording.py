"""Figures as people read them, the same on every page and in every table."""

from woundtrack.core.labels import Tissue
from woundtrack.core.proportions import Shares

UNKNOWN = "–"

TISSUE_NAMES = {
    Tissue.GRANULATION: "Granulation",
    Tissue.SLOUGH: "Slough",
    Tissue.ESCHAR: "Eschar",
    Tissue.OTHER: "Other wound bed",
}


def amount(value: float | None, unit: str, *, at_least: bool = False) -> str:
    """Two decimals under 10 and one from there. Something is never shown as nothing."""
    if value is None:
        return UNKNOWN
    digits = ".1g" if 0 < value < 0.005 else ".2f" if value < 9.995 else ".1f"
    return f"{'at least ' if at_least else ''}{value:{digits}} {unit}"


def percent(value: float | None) -> str:
    """Only none is 0% and only all is 100%."""
    if value is None:
        return UNKNOWN
    if 0 < value <= 0.5:
        return "<1%"
    return ">99%" if 99.5 <= value < 100 else f"{value:.0f}%"


def tissue_sentence(shares: Shares) -> str:
    """Other wound bed comes first, so that a bed of tendon never reads as all granulation."""
    if shares.other_pct is None:
        return "No tissue found"
    other = f"{percent(shares.other_pct)} other wound bed"
    if shares.granulation_pct is None:
        return other
    three = (
        f"{percent(shares.granulation_pct)} granulation, {percent(shares.slough_pct)} slough, "
        f"{percent(shares.eschar_pct)} eschar"
    )
    return f"{other}; of the rest, {three}" if shares.other_pct else three
