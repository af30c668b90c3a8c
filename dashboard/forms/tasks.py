"""Forms that take a page's place. The URL's `action` names one, so a refresh keeps it open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from woundtrack.dashboard.routes import Route

FORM_WIDTH = 760


@dataclass(frozen=True)
class Task:
    title: str
    ask: Callable[[], bool]
    """Shows the form, and is true once it is saved or cancelled."""
    wide: bool = False


def run_task(tasks: Mapping[str, Task]) -> bool:
    """True when one has just ended. While one is open, the page stops here."""
    if not (task := tasks.get(st.query_params.get("action", ""))):
        return False
    with st.container(width="stretch" if task.wide else FORM_WIDTH):
        st.title(task.title)
        if not task.ask():
            st.stop()
    return True


def show_task_menu(
    label: str, tasks: Mapping[str, Task], offered: Sequence[str], route: Route, **ids: str
) -> None:
    key = f"tasks{route.url(**ids)}"
    if action := st.menu_button(label, offered, key=key, format_func=lambda one: tasks[one].title):
        route.go(**ids, action=action)
