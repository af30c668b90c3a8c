"""A visit's photos, each with its outline and figures."""

import streamlit as st

from woundtrack.core.assessment import Advice
from woundtrack.core.healing.readings import HEAD_ASSUMED
from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.figures import show_advice, show_doubt, show_figures, show_no_wound
from woundtrack.dashboard.patient_header import identity_of
from woundtrack.dashboard.session import actor, clinic, palette
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.visit import regions
from woundtrack.dashboard.visit.correction import has_unsaved_correction
from woundtrack.dashboard.visit.history import revision_name
from woundtrack.dashboard.visit.picture import picture_of
from woundtrack.dashboard.visit.queue import place_of, show_place_in_queue
from woundtrack.records.errors import MissingFileError
from woundtrack.records.inputs import PhotoRole
from woundtrack.records.photo_views import FiledPhoto, Revision
from woundtrack.records.photos import filed_elsewhere, set_role
from woundtrack.records.views import Visit, WoundChart

_VOID = "Void this photo"


def show_photos(chart: WoundChart, visit: Visit, editable: bool) -> None:
    photo = _choose_photo(visit)
    reviewing = editable and visit.awaiting_confirmation
    with st.container():
        if editable:
            show_place_in_queue(visit)
        _warn_if_filed_elsewhere(chart, photo)
        if reviewing:
            _advise(photo)
        for other in visit.measured_photos if editable else ():
            if has_unsaved_correction(other):
                st.warning("You left a correction unsaved. Choose Correct outline to finish it.")

    picture, numbers = st.columns([3, 2], gap="medium")
    with picture:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if editable:
                routes.CORRECT.button(
                    "Correct outline", ":material/brush:", visit=visit.id, photo=photo.id
                )
                _show_photo_menu(photo)
            outlined = st.toggle("Overlay", value=True, key=f"overlay/{photo.id}")
        frame = st.container()
        revision = _choose_revision(photo)
        picking = reviewing and revision is photo.latest and photo.has_several_regions
        try:
            filed = regions.filed_away(photo) if picking else {}
            shown = picture_of(photo, revision.number if outlined else None)
        except MissingFileError as error:
            frame.warning(plain(str(error)))
            shown, picking = b"", False
        with frame:
            if picking:
                name = plain(chart.wound.details.name)
                st.markdown(f"This photo shows several wounds. Tap each part of **{name}**.")
                regions.pick_regions(photo, shown, filed)
            elif shown:
                st.image(shown, width="stretch", alt="The photo")
    with numbers:
        _show_result(visit, photo, revision)
        if picking:
            regions.ask_where_others_go(chart, photo, filed)


def _choose_photo(visit: Visit) -> FiledPhoto:
    first = visit.main_photo or visit.photos[0]
    if not visit.awaiting_confirmation and place_of(visit):
        first = visit.photos[-1]  # The inbox added an extra, which nobody has checked yet.
    if len(visit.photos) == 1:
        return first
    photos = {f"{n}. {photo.role.label}": photo for n, photo in enumerate(visit.photos, start=1)}
    default = next(name for name, photo in photos.items() if photo is first)
    key = f"photos/{visit.id}/{'/'.join(photos)}"
    return photos[st.pills("Photos", photos, default=default, required=True, key=key)]


def _choose_revision(photo: FiledPhoto) -> Revision:
    if len(photo.revisions) == 1:
        return photo.latest
    names = {revision.number: revision_name(revision) for revision in reversed(photo.revisions)}
    key = f"revision/{photo.id}/{photo.latest.number}"
    number = st.selectbox("Revision shown", names, format_func=names.__getitem__, key=key)
    return photo.revisions[number]


def _show_photo_menu(photo: FiledPhoto) -> None:
    roles = {f"Mark as {role.label.lower()}": role for role in PhotoRole if role is not photo.role}
    choice = st.menu_button("Photo", [*roles, _VOID], key=f"photo-menu/{photo.id}")
    if choice == _VOID:
        routes.VISIT.go(visit=photo.visit_id, photo=photo.id, action="void-photo")
    if choice:
        set_role(clinic(), actor(), photo.id, roles[choice])
        st.rerun()


def _advise(photo: FiledPhoto) -> None:
    show_doubt(photo.latest.result.confidence)
    scaled = photo.latest.result.scale is not None
    warnings = photo.revisions[0].result.warnings
    if standing := [advice for advice in warnings if not (scaled and advice is Advice.NO_MARKER)]:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                show_advice(standing)
            ids = {"visit": photo.visit_id, "action": "add-photo"}
            routes.VISIT.button("Retake", ":material/replay:", "secondary", **ids)


def _warn_if_filed_elsewhere(chart: WoundChart, photo: FiledPhoto) -> None:
    for filing in filed_elsewhere(clinic(), actor(), photo.id):
        place = filing.wound.details.name + (f", {format_day(filing.day)}" if filing.day else "")
        with st.container(horizontal=True, vertical_alignment="center"):
            if filing.patient.id != chart.patient.id:
                other = plain(f"{identity_of(filing.patient)} ({place})")
                st.error(f"This photo is already filed under another patient: {other}.")
            elif filing.wound.id == chart.wound.id:
                st.warning(f"This photo is already filed at another visit: {plain(place)}.")
            else:
                st.info(f"This photo is also filed under {plain(place)}.")
            routes.VISIT.button("Open that visit", visit=filing.visit_id)


def _show_result(visit: Visit, photo: FiledPhoto, revision: Revision) -> None:
    result = revision.result
    if figures := result.measurement.total:
        show_figures(figures, palette(), result.wraps_around, len(revision.regions))
        if not figures.dimensions:
            st.caption("For sizes, set the scale under Correct outline, or take another photo.")
        elif result.head_degrees is None:
            st.caption(HEAD_ASSUMED)
    elif revision.number == 0 and not result.model_version:
        st.warning("The model did not run. To draw the wound yourself, choose Correct outline.")
        st.caption("An administrator can check the model set.")
    else:
        show_no_wound()
        st.caption("To draw it yourself, choose Correct outline.")
    if photo.id in (one.id for one in visit.counted_photos if one.displaced_from):
        st.caption("Trends keep this photo’s figures until its retake is confirmed.")
    elif photo.role is PhotoRole.EXTRA:
        st.caption("An extra photo counts in no trend.")
