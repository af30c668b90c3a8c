"""What is asked wherever a file is offered."""

import streamlit as st

from woundtrack.exchange.formats import Paper


def ask_paper(key: str) -> Paper:
    return st.segmented_control("Paper", list(Paper), default=Paper.A4, required=True, key=key)
