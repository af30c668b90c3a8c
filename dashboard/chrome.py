"""What every page shares: styles, browser behaviour, and the word that something was saved."""

import streamlit as st

from woundtrack.dashboard.assets import asset, component
from woundtrack.dashboard.text import plain

_CHROME = component(__file__, "pages", isolate_styles=False)


def show_chrome() -> None:
    st.logo(asset(__file__, "logo.svg"))
    _CHROME(key="chrome")
    if news := st.session_state.pop("news", None):
        st.toast(plain(news), icon=":material/check_circle:")


def announce(news: str) -> None:
    """Shown in the next run, even on another page."""
    st.session_state["news"] = news
