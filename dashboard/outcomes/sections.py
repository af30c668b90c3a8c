"""Each of the outcomes, as a chart above its table."""

from collections.abc import Mapping
from datetime import date
from html import escape

import streamlit as st

from woundtrack.core.healing import outcome_words as words
from woundtrack.core.healing.outcomes import Outcomes, Period, month_of, months_after
from woundtrack.dashboard.charts.display import CONFIG
from woundtrack.dashboard.charts.frame import Spec
from woundtrack.dashboard.markup import headline_tiles, swatch, table
from woundtrack.dashboard.outcomes import figures

_YEARS_OFFERED = 5


def periods(today: date) -> dict[str, Period]:
    month = month_of(today)
    last = {f"Last {n} months": Period(months_after(month, 1 - n)) for n in (6, 12, 24)}
    years = range(today.year, today.year - _YEARS_OFFERED, -1)
    return last | {str(year): Period(date(year, 1, 1), date(year, 12, 1)) for year in years}


def show_headlines(outcomes: Outcomes) -> None:
    st.html(headline_tiles(words.outcome_headlines(outcomes)))


def show_months(outcomes: Outcomes) -> None:
    section = _begin(words.months_table(outcomes))
    _show_chart(section, figures.months_figure(outcomes.months), figures.MONTH_COLOURS)
    with st.expander("As a table"):
        _show_table(section, "")


def show_twelve_weeks(outcomes: Outcomes) -> None:
    section, rows = _begin(words.twelve_weeks_table(outcomes)), words.fate_rows(outcomes)
    colours = figures.FATE_COLOURS
    if figure := figures.shares_figure(rows, colours):
        shown = (fate for fate in colours if any(row[fate] for row in rows.values()))
        _show_chart(section, figure, {fate.label: colours[fate] for fate in shown})
    elif rows:
        st.info("None of these wounds has reached 12 weeks yet. Their shares appear when they do.")
        return
    _show_table(section, "No wound was first seen in this period. Choose a longer one.")


def show_four_weeks(outcomes: Outcomes) -> None:
    section, colours = _begin(words.four_weeks_table(outcomes)), figures.VERDICT_COLOURS
    rows = {kind.label: verdicts for kind, verdicts in outcomes.four_weeks.items()}
    if figure := figures.shares_figure(rows, colours):
        _show_chart(section, figure, {one.label: colour for one, colour in colours.items()})
    _show_table(section, "Only diabetic foot and venous ulcers have a target, and none is counted.")


def show_corrections(outcomes: Outcomes) -> None:
    section = _begin(words.corrections_table(outcomes))
    _show_table(section, "This fills in as visits with a photo are confirmed.")


def _begin(section: words.Table) -> words.Table:
    st.header(section.title)
    st.caption(section.note)
    return section


def _show_chart(section: words.Table, figure: Spec, key: Mapping[str, str]) -> None:
    names = "".join(f"<span>{swatch(colour)}{name}</span>" for name, colour in key.items())
    st.html(f'<div class="wt-key">{names}</div>')
    st.plotly_chart(figure, key=section.title, alt=section.title, config=CONFIG)


def _show_table(section: words.Table, when_empty: str) -> None:
    if section.rows:
        st.html(table(section.headings, ([*map(escape, row)] for row in section.rows), "wt-visits"))
    else:
        st.info(when_empty)
