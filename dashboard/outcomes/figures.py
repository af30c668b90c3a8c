"""The Outcomes page's charts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import TypeVar

from woundtrack.core.healing.findings import Choice
from woundtrack.core.healing.outcomes import Fate, Month, Verdict
from woundtrack.core.wording import percent
from woundtrack.dashboard.charts.frame import SLATE, TEAL, VIOLET, Spec, value_axis

Part = TypeVar("Part", bound=Choice)

_AMBER, _PALE = "#c2710c", "#cbd5e1"
MONTH_COLOURS = {"Opened": VIOLET, "Healed": TEAL, "Ended otherwise": SLATE}
FATE_COLOURS = {
    Fate.HEALED: TEAL,
    Fate.HEALED_BUT_REOPENED: "#7cc4bb",
    Fate.STILL_OPEN: _PALE,
    Fate.SURGICALLY_CLOSED: "#3b82c4",
    Fate.AMPUTATED: "#b42318",
    Fate.DIED: "#1c2b33",
    Fate.TRANSFERRED: VIOLET,
    Fate.DISCHARGED: "#e9b949",
    Fate.LOST_TO_FOLLOW_UP: _AMBER,
}
VERDICT_COLOURS = {Verdict.MET: TEAL, Verdict.NOT_MET: _AMBER, Verdict.NOT_JUDGED: _PALE}

_MOST_TICKS = 6
_BAR_PIXELS = 44
_HALF_A_MONTH = timedelta(15)


def months_figure(months: Sequence[Month]) -> Spec:
    days = [one.month.isoformat() for one in months]
    columns = list(zip(*((m.opened, m.healed, m.ended_otherwise) for m in months), strict=True))
    bars = [
        {"type": "bar", "name": name, "x": days, "y": counts, "marker": {"color": colour}}
        | {"hovertemplate": f"{name} in %{{x|%b %Y}}: %{{y:,}}<extra></extra>"}
        for (name, colour), counts in zip(MONTH_COLOURS.items(), columns, strict=True)
    ]
    whole = {"dtick": 1} if max(map(max, columns)) <= _MOST_TICKS else {}
    ends = months[0].month - _HALF_A_MONTH, months[-1].month + _HALF_A_MONTH
    x_axis: Spec = {
        "type": "date",
        "tickformat": "%b\n%Y",
        "tickangle": 0,
        "range": [*map(str, ends)],
    }
    if len(months) <= _MOST_TICKS:  # Left to itself, Plotly would mark weeks.
        x_axis["dtick"] = "M1"
    y_axis = value_axis(title={"text": "Wounds"}, **whole)
    return {"data": bars, "layout": _layout(280, x_axis, y_axis, "group", left=52, bottom=40)}


def shares_figure(rows: Mapping[str, Counter[Part]], colours: Mapping[Part, str]) -> Spec | None:
    """One bar a row, out of those parts that have a colour. None if no row has any."""
    totals = {name: total for name, row in rows.items() if (total := sum(row[p] for p in colours))}
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": part.label,
            "y": [f"{name} ({total:,}) " for name, total in totals.items()],
            "x": [100 * rows[name][part] / total for name, total in totals.items()],
            "text": [f"{rows[name][part] or ''}" for name in totals],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "hovertext": [
                f"{part.label}: {percent(100 * rows[name][part] / total)}, "
                f"{rows[name][part]:,} of {total:,}"
                for name, total in totals.items()
            ],
            "hovertemplate": "%{hovertext}<extra></extra>",
            "marker": {"color": colour},
        }
        for part, colour in colours.items()
    ]
    x_axis = value_axis(range=[0, 100], dtick=25, ticksuffix="%")
    y_axis = {"autorange": "reversed", "automargin": True, "fixedrange": True}
    frame = _layout(36 + _BAR_PIXELS * len(totals), x_axis, y_axis, "stack", left=8, bottom=28)
    frame["uniformtext"] = {"mode": "hide", "minsize": 11}
    return {"data": bars, "layout": frame} if totals else None


def _layout(height: int, x_axis: Spec, y_axis: Spec, bars: str, left: int, bottom: int) -> Spec:
    """With no legend: Plotly's can wrap over the bars, so the page shows the key."""
    return {
        "height": height,
        "margin": {"l": left, "r": 20, "t": 8, "b": bottom},
        "xaxis": x_axis | {"fixedrange": True},
        "yaxis": y_axis,
        "barmode": bars,
        "bargap": 0.3,
        "dragmode": False,
        "hovermode": "closest",
        "showlegend": False,
    }
