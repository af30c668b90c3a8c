"""The entry script. It only routes."""

import streamlit as st

from woundtrack.core.errors import InputError
from woundtrack.dashboard import chrome, routes, session
from woundtrack.records.audit import note_refusal
from woundtrack.records.errors import NotAllowedError

# A Material icon would be fetched from Google.
st.set_page_config(page_icon=chrome.ICON, layout="wide")
chrome.show_chrome()
signed_in = session.tab_sign_in()
actor = signed_in.actor
route, page = routes.open_page(actor)
session.enter_view(page.url_path, routes.ids_in_url())
chrome.show_account(signed_in)
try:
    if actor.may(route.needs):
        page.run()
    elif route is routes.WORKLIST:
        routes.home(actor).go()
    else:
        note_refusal(session.clinic(), actor, route.title)  # A link in a tab skips the gate.
        raise NotAllowedError
except InputError as error:
    routes.dead_end(error, actor)
