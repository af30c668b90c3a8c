"""Choosing the patient and the wound for some photos, and what each day's photos become."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import groupby

import streamlit as st

from woundtrack.core.wording import format_day
from woundtrack.dashboard import routes
from woundtrack.dashboard.chrome import announce
from woundtrack.dashboard.forms import fields
from woundtrack.dashboard.forms.draft_form import DraftForm
from woundtrack.dashboard.inbox.grid import short_name, show_strip, time_of
from woundtrack.dashboard.inbox.tidying import ask_days
from woundtrack.dashboard.patient_header import show_patient_header
from woundtrack.dashboard.patient_search import ask_for_patient
from woundtrack.dashboard.session import actor, clinic
from woundtrack.dashboard.text import plain
from woundtrack.dashboard.visit.picture import picture_of
from woundtrack.dashboard.wound.details_form import ask_new_wound
from woundtrack.records.errors import InvalidError
from woundtrack.records.inbox import WaitingPhoto
from woundtrack.records.inbox_filing import (
    SameDay,
    assign_photos,
    roles_for,
    visit_on,
    ways_to_file,
)
from woundtrack.records.patients import get_patient
from woundtrack.records.views import PatientChart, WoundChart

_LAST_PHOTO_WIDTH = 260


def ask_to_assign(photos: Sequence[WaitingPhoto]) -> bool:
    """True once assigned or cancelled. Each step is in the address, so Back undoes it."""
    if undated := [one for one in photos if not one.day]:
        st.info("A photo needs a date before it can be assigned.")
        return ask_days(undated, then=st.rerun)
    if "patient" not in st.query_params:
        show_strip(photos)
        return _ask_patient()
    chart = routes.from_url("patient", get_patient)
    show_patient_header(chart.patient)
    show_strip(photos)
    if st.query_params.get("wound") == "new":
        st.header("New wound")
        if ask_new_wound(chart.patient.id):
            routes.INBOX.go(**_step(patient=chart.patient.id))
        return False
    return _ask_wound(chart, photos)


def _step(**chosen: str) -> dict[str, str]:
    return {"action": "assign", "photo": st.query_params["photo"], **chosen}


def _ask_patient() -> bool:
    advice = "If they are new, add them first: the photos will wait."
    url = partial(routes.INBOX.url, **_step())
    ask_for_patient("Whose are they?", url, advice, include_voided=False)
    with st.container(horizontal=True):
        routes.NEW_PATIENT.button("Add patient", ":material/person_add:")
        return st.button("Cancel")


def _ask_wound(chart: PatientChart, photos: Sequence[WaitingPhoto]) -> bool:
    wounds = {one.wound.id: one for one in chart.wounds if not one.wound.void_reason}
    only = {"wound": next(iter(wounds))} if len(wounds) == 1 else {}
    form = DraftForm(f"inbox-assign/{chart.patient.id}/{photos[0].id}", only)
    names = {id_: _name(number, one) for number, (id_, one) in enumerate(wounds.items(), start=1)}
    choosing, last = st.columns([3, 2], gap="medium")
    with choosing:
        fields.one_from_list(form, "wound", "Which wound?", names)
        with st.container(horizontal=True):
            new = _step(patient=chart.patient.id, wound="new")
            routes.INBOX.button("New wound", ":material/add:", "secondary", **new)
            routes.INBOX.button("Another patient", None, "secondary", **_step())
        wound = wounds.get(form["wound"])
        ways = _ask_ways(form, wound, photos) if wound else {}
        unchecked = _ask_about_earlier(form, wound, photos[0]) if wound else {}
    if wound and wound.last_photo:
        last.image(
            picture_of(wound.last_photo), "Its last photo", _LAST_PHOTO_WIDTH, alt="Last photo"
        )

    def assign() -> None:
        if not wound:
            raise InvalidError({"wound": "Choose a wound, or add a new one."})
        if unchecked:
            raise InvalidError(unchecked)
        assign_photos(clinic(), actor(), [one.id for one in photos], wound.wound.id, ways)
        announce(f"Assigned to {chart.patient.details.name}, {wound.wound.details.name}.")

    done = form.submit(f"Assign {len(photos)} photo{'s' * (len(photos) > 1)}", assign, "Cancel")
    if wound and form.refusal:
        routes.WOUND.link("Open the wound’s page", wound=wound.wound.id)
    return done


def _name(number: int, chart: WoundChart) -> str:
    details = chart.wound.details
    facts = f"{number}. {details.name}", details.wound_type.label, chart.wound.ending
    return " · ".join(filter(None, facts))


def _ask_about_earlier(form: DraftForm, chart: WoundChart, oldest: WaitingPhoto) -> dict[str, str]:
    """What to refuse with. A camera's reset clock would move the wound's baseline and outcome."""
    start = chart.visits[0].details.day if chart.visits else None
    if not (start and oldest.day and oldest.day < start):
        return {}
    st.warning(
        f"{plain(short_name(oldest))} is dated {format_day(oldest.day)}, before this wound’s first "
        f"visit on {format_day(start)}. Healing would be counted from the earlier date. If the "
        "camera’s clock was wrong, cancel and use **Set date**."
    )
    name = f"{chart.wound.id}/earlier/{oldest.day}"
    fields.tick(form, name, "The earlier date is right")
    return {} if form[name] else {name: "Check the date, and tick this if it is right."}


def _ask_ways(
    form: DraftForm, chart: WoundChart, photos: Sequence[WaitingPhoto]
) -> dict[date, SameDay]:
    ways = {}
    for day, of_day in groupby(photos, key=lambda one: one.day):
        assert day
        same, visit = list(of_day), visit_on(chart, day)
        if len(offered := ways_to_file(len(same), visit)) == 1:
            continue
        name = f"{chart.wound.id}/{day}"
        if form[name] not in offered:
            form.set(**{name: SameDay.ONE_VISIT})
        clash = "already has a visit" if visit else f"has {len(same)} photos"
        fields.one_of(form, name, f"{format_day(day)} {clash}", fields.labels_of(offered))
        ways[day] = SameDay(form[name])
        roles = zip(same, roles_for(len(same), visit, ways[day]), strict=True)
        plan = (f"{time_of(one) or short_name(one)}: {role.label.lower()}" for one, role in roles)
        st.caption(plain(" · ".join(plan)))
    return ways
