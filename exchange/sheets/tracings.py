"""A row's traced figures, checked against each other."""

from woundtrack.core.healing.imported import ImportedTracing
from woundtrack.core.proportions import Shares
from woundtrack.exchange.sheets.columns import Outline
from woundtrack.exchange.sheets.values import LENGTHS, AtLeast, Values
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import validated

_THREE = ("granulation_pct", "slough_pct", "eschar_pct")
_ROUNDING_POINTS = 2


def tracing_of(values: Values | None) -> ImportedTracing | None:
    """Raises InvalidError."""
    if not values:
        return None
    sizes = {name: values[name] for name in ("area_cm2", *LENGTHS) if name in values}
    if "partial_cm2" in values:
        if "area_cm2" in values:
            raise InvalidError({"partial_cm2": "Give a whole area or an “at least” one, not both."})
        sizes["area_cm2"] = AtLeast(values["partial_cm2"])
    outline, shares = values.get("outline"), _shares(values)
    partial = any(isinstance(size, AtLeast) for size in sizes.values())
    measured = bool(sizes) or shares != Shares()
    if (outline is Outline.WHOLE and partial) or (outline is Outline.NO_WOUND and measured):
        raise InvalidError({"outline": "This contradicts the traced figures in its row."})
    if not (measured or outline):
        raise InvalidError({next(iter(values)): "This needs a traced area or tissue shares."})
    return validated(
        ImportedTracing,
        **{name: getattr(size, "amount", size) for name, size in sizes.items()},
        outlined=outline is not Outline.NO_WOUND,
        at_least=partial or outline is Outline.AT_LEAST,
        shares=shares,
        scale_method=(method := values.get("scale_method")) and method.value,
        model_version=values.get("model_version"),
        head_confirmed=values.get("head_confirmed", False),
    )


def _shares(values: Values) -> Shares:
    """A blank is 0 once the others add up. The three may be of the rest, or of the whole bed."""
    given = {name: values[name] for name in (*_THREE, "other_pct") if name in values}
    if not given:
        return Shares()
    if wrong := [name for name, share in given.items() if not 0 <= share <= 100]:
        raise InvalidError(dict.fromkeys(wrong, "A share is between 0 and 100."))
    three, other = [given.get(name, 0.0) for name in _THREE], given.get("other_pct", 0.0)
    total = sum(three)
    if abs(total - 100) <= _ROUNDING_POINTS:
        granulation, slough, eschar = three
    elif abs(total + other - 100) > _ROUNDING_POINTS:
        words = f"The tissue shares add up to {total + other:g}, and not to 100."
        raise InvalidError({next(iter(given)): words})
    elif total:
        granulation, slough, eschar = (100 * share / total for share in three)
    else:
        return Shares(other_pct=other)
    return Shares(granulation, slough, eschar, other)
