"""Many photos at once: drop them, assign them to wounds, and confirm them in turn."""

from math import ceil

import streamlit as st

from woundtrack.dashboard import routes
from woundtrack.dashboard.forms.tasks import Task, run_task
from woundtrack.dashboard.inbox.assigning import ask_to_assign
from woundtrack.dashboard.inbox.drop import ask_photos
from woundtrack.dashboard.inbox.grid import PAGE_SIZE, show_grid
from woundtrack.dashboard.inbox.tidying import ask_days, ask_to_discard
from woundtrack.dashboard.inbox.to_confirm import show_queue
from woundtrack.dashboard.session import actor, clinic
from woundtrack.records.inbox import list_waiting
from woundtrack.records.inbox_queue import list_queue

waiting = list_waiting(clinic(), actor())
wanted = set(st.query_params.get("photo", "").split())
chosen = [photo for photo in waiting if photo.id in wanted]
tasks = {
    "assign": Task("Assign photos", lambda: ask_to_assign(chosen), wide=True),
    "date": Task("Set the date", lambda: ask_days(chosen)),
    "discard": Task("Discard photos", lambda: ask_to_discard(chosen)),
}
if len(chosen) < len(wanted):
    st.info("Some of the photos that you chose have since been assigned or discarded.")
elif chosen and run_task(tasks):
    routes.INBOX.go()

queue = list_queue(clinic(), actor())
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Inbox", width="content")
    st.caption(f"{len(waiting):,} to assign · {queue.total:,} to confirm")
    if queue.first:
        first = queue.first[0].filing.visit_id
        routes.VISIT.button("Start confirming", ":material/fact_check:", "primary", visit=first)
ask_photos()

if waiting:
    st.header("To assign")
    st.caption("Tick the photos of one wound, from any number of days.")
    pages = ceil(len(waiting) / PAGE_SIZE)
    page = st.pagination(pages, key=f"inbox-pages-{pages}") if pages > 1 else 1
    show_grid(waiting[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
if queue.first:
    st.header("To confirm")
    show_queue(queue)
if not (waiting or queue.first):
    st.info("The inbox is empty. Add a wound’s past photos, or those from a day of home visits.")
