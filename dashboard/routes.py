"""Every view's address. It holds ids and never a name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn, TypeVar
from urllib.parse import urlencode

import streamlit as st

from woundtrack.dashboard import session
from woundtrack.dashboard.text import plain
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import NotFoundError
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.views import Visit

Found = TypeVar("Found")

_PAGES = Path(__file__).parents[1] / "pages"
_VIEW_PARAMETERS = ("patient", "wound", "visit", "photo", "action")


@dataclass(frozen=True)
class Route:
    name: str
    """Of its file in pages/."""
    title: str
    needs: Right
    menu_icon: str | None = None
    """A route without one stays out of the menu."""
    section: str = ""
    """Of the menu. Day-to-day care has none."""

    @property
    def path(self) -> str:
        return "" if self is WORKLIST else self.name.replace("_", "-")

    def page(self, is_offered: bool = True) -> st.Page:
        return st.Page(
            _PAGES / f"{self.name}.py",
            title=self.title,
            icon=self.menu_icon,
            url_path=self.path or None,
            default=not self.path,
            visibility="visible" if self.menu_icon and is_offered else "hidden",
        )

    def url(self, **ids: str) -> str:
        """For an `<a>` in `st.html`, once escaped. It opens without a reload."""
        return f"/{self.path}?{urlencode(ids)}".removesuffix("?")

    def link(self, label: str, icon: str | None = None, **ids: str) -> None:
        st.page_link(self.page(), label=plain(label), icon=icon, query_params=ids)

    def button(
        self,
        label: str,
        icon: str | None = None,
        kind: Literal["primary", "secondary", "tertiary"] = "secondary",
        **ids: str,
    ) -> None:
        if st.button(plain(label), key=f"{label}{self.url(**ids)}", icon=icon, type=kind):
            self.go(**ids)

    def go(self, **ids: str) -> NoReturn:
        st.switch_page(self.page(), query_params=ids)


WORKLIST = Route("worklist", "Worklist", Right.CARE, ":material/checklist:")
NEW_PATIENT = Route("new_patient", "Add a patient", Right.CARE, ":material/person_add:")
PATIENT = Route("patient", "Patient", Right.CARE)
WOUND = Route("wound", "Wound", Right.CARE)
COMPARE = Route("compare", "Compare visits", Right.CARE)
NEW_VISIT = Route("new_visit", "New visit", Right.CARE)
VISIT = Route("visit", "Visit", Right.CARE)
CORRECT = Route("correct", "Correct the outline", Right.CARE)
INBOX = Route("inbox", "Inbox", Right.CARE, ":material/inbox:")
ANALYSE = Route("analyse", "Analyse a photo", Right.OWN_WORK, ":material/image_search:")
OUTCOMES = Route("outcomes", "Outcomes", Right.OUTCOMES, ":material/monitoring:", "Clinic")
IMPORT = Route("import_sheet", "Import", Right.CASELOAD, ":material/upload_file:", "Clinic")
EXPORT = Route("export", "Export", Right.CASELOAD, ":material/download:", "Clinic")
ADMINISTRATION = Route(
    "administration", "Administration", Right.ADMINISTER, ":material/settings:", "Clinic"
)
PREDICTIONS = Route("predictions", "Predictions", Right.RESEARCH, ":material/science:", "Research")
LABELLING = Route("labelling", "Labelling", Right.OWN_WORK, ":material/draw:", "Research")
AGREEMENT = Route("agreement", "Agreement", Right.RESEARCH, ":material/groups:", "Research")
ALL = tuple(route for route in list(globals().values()) if isinstance(route, Route))


def home(actor: Actor) -> Route:
    return WORKLIST if actor.may(WORKLIST.needs) else OUTCOMES


def open_page(actor: Actor) -> tuple[Route, st.Page]:
    """Shows the menu of the actor's own pages. The others are known, but hidden."""
    pages = {route: route.page(actor.may(route.needs)) for route in ALL}
    menu: dict[str, list[st.Page]] = {}
    for route, page in pages.items():
        menu.setdefault(route.section, []).append(page)
    opened = st.navigation(menu, position="top")
    return next((route, page) for route, page in pages.items() if page is opened)


def ids_in_url() -> tuple[str | None, ...]:
    return tuple(st.query_params.get(name) for name in _VIEW_PARAMETERS)


def from_url(parameter: str, read: Callable[[Clinic, Actor, str], Found]) -> Found:
    """Such as `from_url("wound", get_wound)`. An unknown id ends the page in `dead_end`."""
    return read(session.clinic(), session.actor(), st.query_params.get(parameter, ""))


def page_in_url() -> int:
    try:
        return int(st.query_params.get("page", 1))
    except ValueError:
        return 1


def photo_in_url(visit: Visit) -> FiledPhoto:
    for photo in visit.photos:
        if photo.id == st.query_params.get("photo"):
            return photo
    raise NotFoundError("photo")


def dead_end(reason: object, actor: Actor) -> None:
    """What the entry script shows for any InputError that a page lets through."""
    st.info(plain(reason), title="This cannot be shown", icon=":material/search_off:")
    back = home(actor)
    back.link(f"Back to the {back.title.lower()}", ":material/arrow_back:")
