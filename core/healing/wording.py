"""How days and amounts are written, wherever people read them."""

from datetime import date

from woundtrack.core.wording import amount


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
