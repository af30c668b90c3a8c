"""A visit in plain text, to paste into another record system."""

from collections.abc import Iterator, Mapping
from datetime import tzinfo

from woundtrack.core.healing.readings import since_baseline
from woundtrack.core.healing.series import AreaPoint, Method, Series
from woundtrack.core.wording import format_advance, format_area, format_day
from woundtrack.exchange.confirmed import (
    FINDINGS,
    NO_FINDINGS,
    Traced,
    confirmers,
    push_totals,
    tracings_of,
)
from woundtrack.exchange.text import without_controls
from woundtrack.records.findings_text import recorded
from woundtrack.records.views import Visit, WoundChart


def visit_note(chart: WoundChart, visit: Visit, zone: tzinfo) -> str:
    """Of a confirmed visit. It says nothing that was learnt later."""
    assert visit.confirmed_at
    signed = visit.confirmed_at.astimezone(zone)
    closing = {"Confirmed by": ", ".join(confirmers(visit)), "Confirmed on": format_day(signed)}
    if visit.awaiting_confirmation:
        closing["Left out"] = "A newer outline, which is not confirmed yet."
    findings = _findings(chart, visit)
    blocks = [
        _block("Wound visit", _heading(chart, visit)),
        *(
            _block(f"Outline{traced.suffix}", _outline(chart, visit, traced))
            for traced in tracings_of(visit)
        ),
        _block(FINDINGS if any(findings.values()) else NO_FINDINGS, findings),
        _block("", closing),
    ]
    return "\n\n".join(blocks) + "\n"


def _heading(chart: WoundChart, visit: Visit) -> dict[str, str]:
    person, wound, day = chart.patient.details, chart.wound, visit.details.day
    assert day
    stages = [entry.stage.label for entry in wound.stagings if entry.day <= day]
    return {
        "Date": format_day(day),
        "Patient": person.name,
        "Born": format_day(person.born_on),
        "Record": person.record_number,
        "Wound": wound.details.name,
        "Type": wound.details.wound_type.label,
        "Stage": stages[-1] if stages else "",
    }


def _outline(chart: WoundChart, visit: Visit, traced: Traced) -> dict[str, str]:
    series = chart.progress.traced
    point = next(p for p in series.points if (p.visit_id, p.phase) == (visit.id, traced.phase))
    rows = traced.rows | {"Since the baseline": _change(series, point)}
    if point.edge_advance_cm is not None and point.advance_since:
        advance = format_advance(point.edge_advance_cm)
        rows["Edge advance"] = f"{advance} since {format_day(point.advance_since)}"
    changes = [f"The {change} since the last area." for change in point.changes]
    return rows | {"Scale": traced.scale, "Caution": " ".join([*traced.caveats, *changes])}


def _findings(chart: WoundChart, visit: Visit) -> dict[str, str]:
    rows, series = {}, chart.progress.ruler
    for point in series.points:
        if point.visit_id == visit.id and point.area_cm2 is not None:
            rows[Method.RULER.noun.capitalize()] = format_area(point.area_cm2)
            rows["Since the ruler’s baseline"] = _change(series, point)
    if (push := push_totals(chart).get(visit.id)) is not None:
        rows["PUSH"] = f"{push} of 17"
    return rows | recorded(visit.details) | {"Date": ""}


def _change(series: Series, point: AreaPoint) -> str:
    if point.reduction_pct is None:
        return "This is the baseline" if point.is_baseline else ""
    *_, start = (p for p in series.points[: series.points.index(point)] if p.is_baseline)
    assert start.area_cm2
    baseline = f"{format_area(start.area_cm2)} on {format_day(start.day)}"
    return f"{since_baseline(point)}, from {baseline}"


def _block(title: str, rows: Mapping[str, str]) -> str:
    return "\n".join([title, *_lines(rows)]).lstrip("\n")


def _lines(rows: Mapping[str, str]) -> Iterator[str]:
    """Someone's further lines are indented, so that none can pass for a figure of ours."""
    for name, words in rows.items():
        if words:
            yield f"{name}: " + "\n    ".join(map(without_controls, words.splitlines()))
