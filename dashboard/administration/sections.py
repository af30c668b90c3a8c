"""The links between sections. The URL's `section` names the open one."""

from collections.abc import Callable, Mapping

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.assets import asset
from woundtrack.dashboard.markup import anchor


def show_open_section(sections: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Each has a title and what shows it. The first is open until another is chosen."""
    asked = st.query_params.get("section", "")
    opened = asked if asked in sections else next(iter(sections))
    links = "".join(
        anchor(routes.ADMINISTRATION.url(section=name), title, "wt-open" if name == opened else "")
        for name, (title, _) in sections.items()
    )
    st.html(f"<style>{asset(__file__, 'sections.css')}</style>")
    st.html(f'<nav class="wt-sections" aria-label="Sections">{links}</nav>')
    _, show = sections[opened]
    with st.container(key=f"section-{opened}"):
        show()
