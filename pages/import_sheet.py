"""Patients, wounds and past visits from a spreadsheet."""

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.forms.tasks import FORM_WIDTH
from woundtrack.dashboard.importing.steps import import_upload, offer_templates
from woundtrack.dashboard.session import once_a_view, view_state
from woundtrack.exchange.sheets.grid import MAX_MEGABYTES
from woundtrack.exchange.sheets.report import counted
from woundtrack.records.inputs import new_id

st.title("Import")
with st.container(width=FORM_WIDTH):
    if done := view_state().get("imported"):
        st.success(f"Added {counted(done.new)}.", icon=":material/check_circle:")
        if done.new["photo"]:
            st.info("Each photo’s outline is the model’s, and awaits confirmation.")
        with st.container(horizontal=True):
            routes.WORKLIST.button("Go to the worklist", kind="primary")
            st.button("Import another file", on_click=view_state().clear)
        st.stop()

    st.caption(
        "Patients, wounds and past visits, from Excel or CSV. You see a preview first. "
        "An import adds all of a file or nothing, and changes no record that is already here."
    )
    offer_templates()
    # Under their old keys, the uploaders would look empty and still hold the last import's files.
    turn = once_a_view("import-turn", new_id)
    sheet = st.file_uploader(
        "Excel or CSV file", key=f"sheet/{turn}", max_upload_size=MAX_MEGABYTES
    )
    photos = st.file_uploader(
        "Photos that it names, if any", key=f"photos/{turn}", accept_multiple_files=True
    )
    if sheet and (done := import_upload(sheet, photos)):
        view_state()["imported"] = done
        st.rerun()
