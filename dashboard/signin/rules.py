"""Who may reach each address. One that is not named here is closed to all."""

from enum import Enum, auto

from woundtrack.dashboard import routes
from woundtrack.records.access import Right

SIGN_IN, SIGN_OUT, PASSWORD = "/sign-in", "/sign-out", "/password"
SETUP, STATE = "/first-administrator", "/sign-in/state"
HEALTH, STREAM = "/_stcore/health", "/_stcore/stream"
MEDIA, STATIC = "/media/", "/static/"


class Open(Enum):
    TO_ALL = auto()


# A path that ends in a slash stands for all under it.
_RULES: dict[str, Right | Open] = {
    SIGN_IN: Open.TO_ALL,
    SIGN_OUT: Open.TO_ALL,
    SETUP: Open.TO_ALL,
    HEALTH: Open.TO_ALL,
    STATIC: Open.TO_ALL,  # Streamlit's own scripts and fonts.
    "/favicon.png": Open.TO_ALL,
    PASSWORD: Right.OWN_WORK,
    STATE: Right.OWN_WORK,
    STREAM: Right.OWN_WORK,
    MEDIA: Right.OWN_WORK,  # And only for the sign-in that was shown it: see `media`.
    "/_stcore/host-config": Right.OWN_WORK,
    "/_stcore/upload_file/": Right.OWN_WORK,
}
PAGES = {route.url(): route for route in routes.ALL}


def rule_for(path: str) -> Right | Open | None:
    if path in PAGES:
        return PAGES[path].needs
    for named, rule in _RULES.items():
        if path == named or (named.endswith("/") and path.startswith(named)):
            return rule
    return None
