"""Charts on a page."""

import streamlit as st

from woundtrack.core.healing.timeline import span_of
from woundtrack.core.palette import Palette
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.charts.area import series_traces
from woundtrack.dashboard.charts.frame import Spec, layout, value_axis
from woundtrack.dashboard.charts.tissue import tissue_traces
from woundtrack.records.views import WoundChart

CONFIG = {"displayModeBar": False, "doubleClick": False, "showTips": False}
_TAPS = component(__file__, "chart_taps", isolate_styles=False)


def allow_taps() -> None:
    """Once on a page whose charts answer to a click."""
    _TAPS(key="chart-taps")


def show_chart(figure: Spec, *, key: str, alt: str) -> str | None:
    """Returns the id of the visit or case whose point was clicked."""
    event = st.plotly_chart(
        figure, key=key, alt=alt, config=CONFIG, on_select="rerun", selection_mode="points"
    )
    return next((p["customdata"][0] for p in event.selection.points if p.get("customdata")), None)


def trend_glance(chart: WoundChart, palette: Palette) -> None:
    """A small chart of area above tissue. Shows nothing for a wound that has neither yet."""
    if chart.progress.leading.latest or chart.progress.tissue:
        figure, key = glance_figure(chart, palette), f"glance-{chart.wound.id}"
        st.plotly_chart(figure, key=key, alt="Area and tissue over time", config=CONFIG)


def glance_figure(chart: WoundChart, palette: Palette) -> Spec:
    progress, span = chart.progress, span_of(chart.progress, with_targets=False)
    areas = series_traces(progress.leading, marker_size=7)
    tissues = tissue_traces(progress.tissue, span, palette) if progress.tissue else []
    area_axis = value_axis(ticksuffix=" cm²", nticks=4, domain=[0.36 if tissues else 0, 1])
    frame: Spec = layout(span, 180, area_axis) | {"showlegend": False}
    frame["margin"] = {"l": 56, "r": 4, "t": 8, "b": 36}
    if tissues:
        label = {"tickvals": [50], "ticktext": ["Tissue"], "showgrid": False}
        frame["yaxis2"] = value_axis(domain=[0, 0.28], range=[0, 100], **label)
        frame["xaxis"]["anchor"] = "y2"
    return {"data": [*areas, *(trace | {"yaxis": "y2"} for trace in tissues)], "layout": frame}
