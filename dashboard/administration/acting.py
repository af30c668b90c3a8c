"""Changes that keep no draft, since they hold a password or must be deliberate."""

from collections.abc import Callable

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.text import plain


def went_through(change: Callable[[], object], news: str) -> bool:
    """Announces it for the next run, or says here why it was refused."""
    try:
        change()
    except InputError as error:
        st.error(plain(error))
        return False
    announce(news)
    return True
