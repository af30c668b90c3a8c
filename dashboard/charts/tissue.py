"""What the wound bed is made of, as one stacked bar a photo."""

from collections.abc import Sequence
from datetime import timedelta

from woundtrack.core import wording
from woundtrack.core.healing.progress import Progress, TissuePoint
from woundtrack.core.healing.timeline import Span, bar_slots, span_of, when
from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.dashboard.charts.frame import (
    SLATE,
    Spec,
    layout,
    value_axis,
    visit_trace,
)


def tissue_figure(progress: Progress, palette: Palette, in_cm2: bool) -> Spec:
    span = span_of(progress)
    points = [point for point in progress.tissue if point.cm2 or not in_cm2]
    axis = value_axis(title={"text": "cm²" if in_cm2 else "% of the whole wound bed"})
    if not in_cm2:
        axis |= {"range": [0, 101], "dtick": 25}
    # Plotly's own legend can wrap over the bars after a resize, so the page shows the key.
    frame = layout(span, 250, axis) | {"showlegend": False}
    return {"data": tissue_traces(points, span, palette, in_cm2), "layout": frame}


def tissue_traces(
    points: Sequence[TissuePoint], span: Span, palette: Palette, in_cm2: bool = False
) -> list[Spec]:
    slots, tips = list(bar_slots(points, span)), [_tip(point) for point in points]
    amounts = [point.cm2 if in_cm2 and point.cm2 else point.bed_pct for point in points]
    return [
        visit_trace(wording.TISSUE_NAMES[tissue], points, tips)
        | {
            "type": "bar",
            "x": [middle.isoformat() for middle, _ in slots],
            "width": [width / timedelta(milliseconds=1) for _, width in slots],
            "y": [amount[tissue] or None for amount in amounts],
            "marker": {
                "color": palette.hex(tissue),
                # Without an edge, pale "other wound bed" would vanish into the page.
                "line": {"color": SLATE, "width": 0.5 if tissue is Tissue.OTHER else 0},
                # Faint, like the hollow point: the wound is larger than the bar.
                "opacity": [0.4 if in_cm2 and point.at_least else 1 for point in points],
            },
        }
        for tissue in Tissue
    ]


def _tip(point: TissuePoint) -> list[str]:
    lines = [when(point.day, point.phase)]
    for tissue, share in wording.tissue_percents(point.tracing.shares).items():
        area = f", {wording.format_area(point.cm2[tissue], point.at_least)}" if point.cm2 else ""
        lines.append(f"{wording.TISSUE_NAMES[tissue]}: {share}{area}")
    return lines + ["Imported, not measured here"] * bool(point.tracing.imported)
