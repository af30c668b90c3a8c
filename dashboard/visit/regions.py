"""A photo that shows several wounds: which are this one, and where the others go."""

import streamlit as st

from woundtrack.core import wording
from woundtrack.core.errors import InputError
from woundtrack.dashboard import routes
from woundtrack.dashboard.assets import component
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.markup import anchor, data_uri
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.records.patients import get_patient
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.regions import choose_regions, filed_regions
from woundtrack.records.views import Filing, WoundChart

_PICKER = component(__file__, "region_picker")


def filed_away(photo: FiledPhoto) -> dict[int, Filing]:
    """The regions that other wounds hold."""
    return filed_regions(clinic(), actor(), photo.id, photo.region_source.number)


def pick_regions(photo: FiledPhoto, picture: bytes, filed: dict[int, Filing]) -> None:
    """The picture, on which a tap takes a region into this wound, or out of it."""
    kept = [] if photo.unsorted_count else photo.kept_regions
    boxes = [region.box for region in photo.region_source.regions]
    data = {"picture": data_uri(picture), "size": photo.size, "boxes": boxes, "kept": kept}
    data["filed"] = list(filed)
    key = f"regions/{photo.id}/{photo.region_source.number}"
    if choice := _PICKER(key=key, data=data, on_choice_change=lambda: None).choice:
        try:
            _choose(photo, choice["kept"], {})
        except InputError as error:
            st.error(plain(error))
        else:
            st.rerun()


def ask_where_others_go(chart: WoundChart, photo: FiledPhoto, filed: dict[int, Filing]) -> None:
    for index, filing in filed.items():
        words = f"Region {index + 1} is filed under {filing.wound.details.name}"
        st.html(anchor(routes.VISIT.url(visit=filing.visit_id), words, "wt-aside"))
    kept, regions = photo.kept_regions, photo.region_source.regions
    left_out = [index for index in range(len(regions)) if index not in (*kept, *filed)]
    if not left_out:
        return
    wounds = get_patient(clinic(), actor(), chart.patient.id).other_open_wounds(chart.wound.id)
    form = DraftForm(f"others/{photo.id}/{photo.region_source.number}")
    same_scale = photo.region_source.result.scale == photo.latest.result.scale

    def file() -> None:
        others = {index: form[str(index)] for index in left_out if form[str(index)] in wounds}
        if not others:
            raise InputError("Choose a wound to file under.")
        _choose(photo, kept, others)
        announce("Filed. It awaits confirmation under its own wound.")

    with st.container(border=True):
        st.caption("What you left out counts nowhere, unless you file it under its own wound.")
        if wounds:
            for index in left_out:
                area = regions[index].area_cm2 if same_scale else None
                size = "" if area is None else f" ({wording.amount(area, 'cm²')})"
                fields.one_from_list(form, str(index), f"File {index + 1}{size} under", wounds)
            if form.submit("File", file):
                st.rerun()
        ids = {"patient": chart.patient.id, "visit": photo.visit_id, "action": "add-wound"}
        routes.PATIENT.link("Add a wound that is not on record", ":material/add:", **ids)


def _choose(photo: FiledPhoto, kept: list[int], others: dict[int, str]) -> None:
    based_on, source = photo.latest.number, photo.region_source.number
    choose_regions(clinic(), actor(), photo.id, kept, based_on, others, source)
