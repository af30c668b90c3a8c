"""What changed between two visits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from woundtrack.core.healing.course import Course, Observation, TracedFigures
from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.core.healing.push import push_score
from woundtrack.core.healing.series import Method, area_reduction_pct, edge_advance_cm
from woundtrack.core.proportions import Shares
from woundtrack.core.wording import (
    TISSUE_NAMES,
    amount,
    decimals,
    format_advance,
    format_area,
    format_caveats,
    format_change,
    format_day,
    format_days,
    share_of,
    tissue_percents,
)

_NO_TRACING = TracedFigures(None)


@dataclass(frozen=True)
class Row:
    """Ready to show. An unknown is an empty string."""

    label: str
    earlier: str
    later: str
    change: str = ""


@dataclass(frozen=True)
class Comparison:
    earlier: Observation
    later: Observation
    rows: tuple[Row, ...]
    sentence: str
    edge_advance_cm: float | None


def visit_labels(course: Course) -> dict[str, str]:
    """By id, the oldest first. Visits of one day are numbered, so no two labels are alike."""
    labels, so_far = {}, Counter[str]()
    for seen in course.observations:
        so_far[day := format_day(seen.day)] += 1
        labels[seen.visit_id] = day + (f", visit {so_far[day]}" if so_far[day] > 1 else "")
    return labels


def can_compare(course: Course, one_id: str | None = None, other_id: str | None = None) -> bool:
    """These two visits, or any two. A visit with two photos can be compared with itself."""
    wanted = [seen for seen in course.observations if seen.visit_id in (one_id, other_id)]
    visits = wanted or course.observations
    return len(visits) > 1 or any(seen.before_debridement and seen.tracing for seen in visits)


def compare_visits(course: Course, one_id: str, other_id: str) -> Comparison:
    """Two confirmed visits, in either order. One visit given twice shows its debridement."""
    ids = [seen.visit_id for seen in course.observations]
    first, last = sorted((ids.index(one_id), ids.index(other_id)))
    earlier, later = course.observations[first], course.observations[last]
    if first == last and earlier.before_debridement and earlier.tracing:
        earlier = replace(earlier, findings=Findings(), tracing=None)
    old, new = earlier.last_tracing or _NO_TRACING, later.last_tracing or _NO_TRACING

    traced = _area_row(Method.TRACED, old.area_cm2, new.area_cm2, old.at_least, new.at_least)
    ruler = _area_row(Method.RULER, earlier.findings.ruler_cm2, later.findings.ruler_cm2)
    rows = [traced, ruler, *_span_rows(old, new), *_tissue_rows(old.shares, new.shares)]
    rows += _findings_rows(earlier, later)
    if course.wound_type is WoundType.PRESSURE:
        rows.append(_push_row(earlier, later))

    lead = ruler if ruler.change and not traced.change else traced
    # A photo from before a debridement is on the earlier side of it.
    start = first + (lead is ruler or earlier.tracing is not None)
    end = last + (lead is ruler or later.tracing is not None)
    interruptions = {
        "debrided in between": any(seen.debrided for seen in course.observations[start:end]),
        **{
            words: any(earlier.day < day <= later.day for day in days)
            for words, days in (
                ("healed and reopened in between", course.reopenings),
                ("merged with another wound in between", course.merges),
            )
        },
    }
    caveats = tuple(words for words, happened in interruptions.items() if happened)
    advance = None if caveats else edge_advance_cm(old, new)
    if advance is not None:
        rows.insert(1, Row("Edge advance", "", "", format_advance(advance)))
    if lead is traced:
        caveats += new.changes_since(old)
    partial = [seen.day for seen, one in ((earlier, old), (later, new)) if one.at_least]
    sentence = _sentence(lead, (later.day - earlier.day).days, caveats, partial)
    shown = tuple(row for row in rows if row.earlier or row.later or row.change)
    return Comparison(earlier, later, shown, sentence, advance)


def _sentence(area: Row, days: int, caveats: tuple[str, ...], partial: list[date]) -> str:
    """`partial` holds the days whose area is "at least"."""
    if not (area.earlier and area.later):
        return "Size cannot be compared: these visits were not both measured in the same way."
    when = f"After {format_days(days)}" if days else "On the same day"
    amounts = f"from {area.earlier} to {area.later}{format_caveats(caveats)}"
    if not area.change:
        hidden = " and ".join(map(format_day, dict.fromkeys(partial)))
        why = f"part of the wound was out of sight on {hidden}" if partial else "it began at zero"
        return f"{when} the {area.label.lower()} went {amounts}. No change can be stated: {why}."
    return f"{when} the {area.label.lower()} is {area.change}, {amounts}."


def _area_row(
    method: Method,
    old: float | None,
    new: float | None,
    old_at_least: bool = False,
    new_at_least: bool = False,
) -> Row:
    change = ""
    if old and new is not None and not old_at_least:
        reduction = area_reduction_pct(old, new)
        if not new_at_least:
            change = format_change(reduction)
        elif round(reduction) < 0:
            change = f"at least {format_change(reduction)}"
    return Row(
        method.noun.capitalize(),
        "" if old is None else format_area(old, old_at_least),
        "" if new is None else format_area(new, new_at_least),
        change,
    )


def _span_rows(old: TracedFigures, new: TracedFigures) -> Iterator[Row]:
    sizes = [None if t.at_least else t.sizes for t in (old, new)]
    headed = [size if t.head_confirmed else None for size, t in zip(sizes, (old, new), strict=True)]
    for label, name, pair in (
        ("Length, head to toe", "length_cm", headed),
        ("Width, across the body", "width_cm", headed),
        ("Longest axis", "longest_axis_cm", sizes),
        ("Width across the longest axis", "longest_axis_width_cm", sizes),
    ):
        before, now = (getattr(size, name) if size else None for size in pair)
        yield _length_row(label, before, now)


def _tissue_rows(old: Shares, new: Shares) -> Iterator[Row]:
    earlier, later = tissue_percents(old), tissue_percents(new)
    for tissue in earlier if old.other_pct else later:
        before, now = share_of(old, tissue), share_of(new, tissue)
        yield Row(
            TISSUE_NAMES[tissue],
            "" if before is None else earlier[tissue],
            "" if now is None else later[tissue],
            _number_row("", before, now, " points").change,
        )


def _findings_rows(earlier: Observation, later: Observation) -> Iterator[Row]:
    old, new = earlier.findings, later.findings
    yield _depth_row(old.depth_cm, new.depth_cm)
    yield _number_row("Pain, 0 to 10", old.pain, new.pain)
    yield Row("Exudate", *(f.exudate.label if f.exudate else "" for f in (old, new)))
    yield Row("Signs of infection", _signs(old), _signs(new))
    answers = {None: "", True: "Yes", False: "No"}
    yield Row("Exposed bone", answers[old.exposed_bone], answers[new.exposed_bone])


def _signs(findings: Findings) -> str:
    if findings.infection_signs is None:
        return ""
    return ", ".join(sign.label for sign in findings.infection_signs).capitalize() or "None"


def _push_row(earlier: Observation, later: Observation) -> Row:
    old, new = push_score(earlier), push_score(later)
    row = _number_row("PUSH", old.total, new.total)
    mixed = {old.size_method, new.size_method} == set(Method)
    return replace(row, change="") if mixed else row


def _number_row(label: str, old: float | None, new: float | None, unit: str = "") -> Row:
    earlier, later = ("" if value is None else f"{value:.0f}{unit}" for value in (old, new))
    if old is None or new is None:
        return Row(label, earlier, later)
    # From the rounded values, so that the row adds up as it is read.
    return Row(label, earlier, later, _signed(round(new) - round(old), 0, unit))


def _length_row(label: str, old: float | None, new: float | None) -> Row:
    earlier, later = ("" if cm is None else amount(cm, "cm") for cm in (old, new))
    if old is None or new is None:
        return Row(label, earlier, later)
    change = round(new, decimals(new)) - round(old, decimals(old))
    return Row(label, earlier, later, _signed(change, decimals(min(old, new)), " cm"))


def _depth_row(old: float | None, new: float | None) -> Row:
    """As typed, since a probe gives no more digits than that."""
    earlier, later = ("" if cm is None else f"{cm:g} cm" for cm in (old, new))
    if old is None or new is None:
        return Row("Depth", earlier, later)
    change = f"{round(new - old, 6):+g} cm".replace("-", "−")
    return Row("Depth", earlier, later, "unchanged" if new == old else change)


def _signed(value: float, digits: int, unit: str) -> str:
    if not round(value, digits):
        return "unchanged"
    return f"{value:+.{digits}f}{unit}".replace("-", "−")
