"""What every page shares: styles, browser behaviour, who is signed in, and word of a save."""

import streamlit as st

from woundtrack.dashboard import session
from woundtrack.dashboard.assets import asset, component
from woundtrack.dashboard.text import plain
from woundtrack.records.account_sign_ins import SignIn

LOGO, ICON = asset(__file__, "logo.svg"), asset(__file__, "icon.svg")

_CHROME = component(__file__, "pages", isolate_styles=False)
_ACCOUNT = component(__file__, "account", isolate_styles=False)


def show_chrome() -> None:
    st.logo(LOGO)
    _CHROME(key="chrome")
    if news := st.session_state.pop("news", None):
        st.toast(plain(news), icon=":material/check_circle:")


def show_account(signed_in: SignIn) -> None:
    # The browser reads only the first, and a change would redraw the component at every run.
    left = signed_in.ends_at - session.clinic().clock()
    account = {
        "name": signed_in.actor.name,
        "role": signed_in.actor.role.label,
        "badge": session.badge_of(signed_in),
        "secondsLeft": st.session_state.setdefault("seconds-left", left.total_seconds()),
    }
    _ACCOUNT(key="account", data=account)


def announce(news: str) -> None:
    """Shown in the next run, even on another page."""
    st.session_state["news"] = news
