"""The entry script. It only routes."""

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard import routes, session
from woundtrack.dashboard.chrome import show_chrome

st.set_page_config(page_icon=":material/healing:", layout="wide")
page = st.navigation([route.page() for route in routes.ALL], position="top")
session.enter_view(page.url_path, routes.ids_in_url())
show_chrome()
try:
    page.run()
except InputError as error:
    routes.dead_end(error)
