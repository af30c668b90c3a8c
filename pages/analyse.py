"""Drop a photo and see what the model makes of it. Nothing is stored."""

import streamlit as st

from woundtrack.core import InputError, analyze
from woundtrack.core.card_sheet import sheet_pdf
from woundtrack.core.overlay import draw_overlay
from woundtrack.core.photo import open_photo
from woundtrack.dashboard import session
from woundtrack.dashboard.figures import show_advice, show_doubt, show_figures, show_no_wound
from woundtrack.dashboard.text import plain
from woundtrack.records.model_sets import active_models

SHOWN_SIDE = 1000

st.title("Analyse a photo")
st.caption("A quick look, filed under no patient and not stored.")
upload = st.file_uploader("Wound photo")
if upload is None:
    st.session_state.pop("analysed", None)
    st.info(
        "Lay the card flat beside the wound, hold the camera parallel, and drop the photo above."
    )
    name, icon = "woundtrack-cards.pdf", ":material/print:"
    st.download_button("Cards to print", sheet_pdf, name, on_click="ignore", icon=icon)
    st.stop()

if st.session_state.get("analysed", [None])[0] != upload.file_id:
    try:
        photo = open_photo(upload.getvalue(), upload.name)
        found = analyze(photo, models=active_models(session.clinic()))
    except InputError as error:
        st.error(plain(error))
        st.stop()
    st.session_state["analysed"] = upload.file_id, photo.overview(SHOWN_SIDE), found
_, pixels, assessment = st.session_state["analysed"]

palette = session.palette()
show_doubt(assessment.confidence)
show_advice(assessment.warnings)
picture, numbers = st.columns([3, 2], gap="large")
with picture:
    image = st.empty()
    if st.toggle("Overlay", value=True):
        boxes = [wound.box for wound in assessment.wounds]
        pixels = draw_overlay(
            pixels, assessment.labels, palette, scale=assessment.scale, numbered=boxes
        )
    image.image(pixels, output_format="JPEG", width="stretch", alt="The photo")
with numbers:
    total, wounds = assessment.measurement.total, assessment.wounds
    if total is None:
        show_no_wound()
    elif len(wounds) == 1:
        show_figures(total, palette)
    else:
        names = [f"Wound {number}" for number in range(1, len(wounds) + 1)]
        for tab, figures in zip(st.tabs([*names, "Together"]), [*wounds, total], strict=True):
            with tab:
                show_figures(figures, palette, regions=len(wounds) if figures is total else 1)
