"""Days and figures as people read them, the same on every page and in every table."""

from collections.abc import Iterable
from datetime import date

from woundtrack.core.labels import Tissue
from woundtrack.core.proportions import Shares

UNKNOWN = "–"

TISSUE_NAMES = {
    Tissue.GRANULATION: "Granulation",
    Tissue.SLOUGH: "Slough",
    Tissue.ESCHAR: "Eschar",
    Tissue.OTHER: "Other wound bed",
}
_THREE = (Tissue.GRANULATION, Tissue.SLOUGH, Tissue.ESCHAR)
_OF_THE_REST = " of the rest"


def decimals(value: float) -> int:
    """Two under 10, and one from there."""
    return 2 if value < 9.995 else 1


def amount(value: float | None, unit: str, *, at_least: bool = False) -> str:
    """Something is never shown as nothing."""
    if value is None:
        return UNKNOWN
    digits = ".1g" if 0 < value < 0.005 else f".{decimals(value)}f"
    return f"{'at least ' if at_least else ''}{value:{digits}} {unit}"


def percent(value: float | None) -> str:
    """Only none is 0% and only all is 100%."""
    if value is None:
        return UNKNOWN
    if 0 < value <= 0.5:
        return "<1%"
    return ">99%" if 99.5 <= value < 100 else f"{value:.0f}%"


def tissue_percents(shares: Shares) -> dict[Tissue, str]:
    """Every printed share comes from here.

    Other wound bed comes first where there is any, and the study's three are then "of the rest",
    so that a bed of tendon never reads as all granulation.
    """
    of_what = _OF_THE_REST if shares.other_pct and shares.granulation_pct is not None else ""
    three = {tissue: percent(share_of(shares, tissue)) + of_what for tissue in _THREE}
    other = {Tissue.OTHER: percent(shares.other_pct)}
    return other | three if shares.other_pct else three | other


def share_of(shares: Shares, tissue: Tissue) -> float | None:
    amounts = shares.granulation_pct, shares.slough_pct, shares.eschar_pct, shares.other_pct
    return amounts[tissue - 1]


def tissue_sentence(shares: Shares, tissues: Iterable[Tissue] = _THREE) -> str:
    """`tissue_percents` in a line. Other wound bed is named wherever there is any."""
    if shares.other_pct is None:
        return "No tissue found"
    words = {
        tissue: f"{share.removesuffix(_OF_THE_REST)} {TISSUE_NAMES[tissue].lower()}"
        for tissue, share in tissue_percents(shares).items()
    }
    if shares.granulation_pct is None:
        return words[Tissue.OTHER]
    named = ", ".join(words[tissue] for tissue in tissues)
    return f"{words[Tissue.OTHER]};{_OF_THE_REST}, {named}" if shares.other_pct else named


def format_day(day: date) -> str:
    """With the month in letters, so that it cannot be read two ways."""
    return f"{day.day} {day:%b %Y}"


def format_days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def format_area(cm2: float, at_least: bool = False) -> str:
    return amount(cm2, "cm²", at_least=at_least)


def format_change(reduction_pct: float) -> str:
    """Such as "45% smaller". An open wound never reads 100% smaller."""
    whole = round(reduction_pct)
    if whole == 0:
        return "unchanged"
    if whole == 100 and reduction_pct < 100:
        return "over 99% smaller"
    return f"{abs(whole)}% {'smaller' if whole > 0 else 'larger'}"


def format_caveats(caveats: tuple[str, ...]) -> str:
    return f" ({'; '.join(caveats)})" if caveats else ""


def format_advance(cm: float) -> str:
    """Of a wound's edge. In words, because a plus sign would read as growth."""
    if not round(cm, 2):
        return "unchanged"
    return f"{abs(cm):.2f} cm {'inward' if cm > 0 else 'outward'}"
