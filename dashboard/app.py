"""The entry script. It only routes."""

from pathlib import Path

import streamlit as st

PAGES = Path(__file__).parents[1] / "pages"

st.set_page_config(page_title="woundtrack", page_icon=":material/healing:", layout="wide")
st.navigation([st.Page(PAGES / "analyse.py", title="Analyse a photo")], position="top").run()
