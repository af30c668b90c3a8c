"""A page around the editor. A folder a test stands in for the records."""

import os
import pickle
from pathlib import Path

import numpy as np
import streamlit as st

from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.photo import open_photo
from woundtrack.dashboard.editor import edit_tracing


def all_slough(photo, outline):
    values = np.where(outline.values, Tissue.SLOUGH, 0).astype(np.uint8)
    return LabelMap(outline.photo_size, outline.box, values)


st.set_page_config(layout="wide")
folder = Path(os.environ["EDITOR_CASES"]) / st.query_params["case"]
draft_file = folder / "draft"
revisions = [pickle.loads(path.read_bytes()) for path in sorted(folder.glob("*.revision"))]

refuses = st.checkbox("Refuse saves")
if refuses:
    st.info("This moves the editor down the page.")
saved = edit_tracing(
    st.cache_resource(open_photo)(str((folder / "photo").resolve())),
    start=revisions[-1],
    model=revisions[0],
    key=folder.name,
    doubtful=[((1700, 1500), (1900, 1500), (1900, 1700), (1700, 1700))],
    draft=draft_file.read_bytes() if draft_file.exists() else None,
    on_draft=draft_file.write_bytes,
    fill_tissue=all_slough,
)
if saved and refuses:
    st.error("Someone else has saved.")
elif saved:
    (folder / f"{len(revisions)}.revision").write_bytes(pickle.dumps(saved))
    draft_file.unlink()
    st.rerun()
