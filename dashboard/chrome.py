"""What every page shares: styles, browser behaviour, and the word that something was saved."""

from pathlib import Path

import streamlit as st

from woundtrack.dashboard.text import plain

FRONTEND = Path(__file__).with_name("frontend")


def asset(name: str) -> str:
    return (FRONTEND / name).read_text(encoding="utf-8")


_CHROME = st.components.v2.component(
    "chrome", css=asset("pages.css"), js=asset("pages.js"), isolate_styles=False
)


def show_chrome() -> None:
    st.logo(asset("logo.svg"))
    _CHROME(key="chrome")
    if news := st.session_state.pop("news", None):
        st.toast(plain(news), icon=":material/check_circle:")


def announce(news: str) -> None:
    """Shown in the next run, even on another page."""
    st.session_state["news"] = news
