"""What can be done with a wound as it now stands."""

from functools import partial

import streamlit as st

from woundtrack.core.healing.comparison import can_compare
from woundtrack.core.healing.findings import WoundType
from woundtrack.dashboard import routes
from woundtrack.dashboard.forms.tasks import Task, show_task_menu
from woundtrack.dashboard.forms.voiding import ask_to_void
from woundtrack.dashboard.wound import course_forms
from woundtrack.dashboard.wound.details_form import edit_wound
from woundtrack.records.views import WoundChart


def tasks_for(chart: WoundChart) -> dict[str, Task]:
    wound = chart.wound
    if wound.void_reason or chart.patient.void_reason:
        return {}
    is_open = not wound.ended_on
    staged = wound.details.wound_type is WoundType.PRESSURE
    measured = bool(chart.progress.leading.baseline)
    forms = {
        "stage": (staged, "Record a stage", course_forms.stage),
        "baseline": (measured, "Change the baseline", course_forms.baseline),
        "healed": (is_open, "Mark as healed", course_forms.mark_healed),
        "end": (is_open, "End for another reason", course_forms.end_otherwise),
        "reopen": (not (is_open or chart.patient.ended_on), "Reopen", course_forms.reopen),
        "merge": (is_open, "Merge with another wound", course_forms.merge),
        "split": (is_open, "Split into parts", course_forms.split),
    }
    return {
        "edit": Task("Edit details", partial(edit_wound, wound), wide=True),
        **{
            name: Task(title, partial(form, chart))
            for name, (applies, title, form) in forms.items()
            if applies
        },
        "void": Task("Void this wound", partial(ask_to_void, "wound", wound.id)),
    }


def show_buttons(chart: WoundChart, tasks: dict[str, Task]) -> None:
    wound_id = chart.wound.id
    with st.container(horizontal=True, gap="xsmall", width="content"):
        if chart.due_on:
            routes.NEW_VISIT.button(
                "New visit", ":material/add_a_photo:", "primary", wound=wound_id
            )
        if "reopen" in tasks:
            routes.WOUND.button("Reopen", ":material/undo:", wound=wound_id, action="reopen")
        if can_compare(chart.course):
            routes.COMPARE.button("Compare", ":material/compare:", wound=wound_id)
        if offered := [name for name in tasks if name != "reopen"]:
            show_task_menu("More", tasks, offered, routes.WOUND, wound=wound_id)
