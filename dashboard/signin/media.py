"""Ties each picture's and download's address to the sign-in that was shown it.

Streamlit names a file after its content, and would give it to anyone who has that name.
"""

import hmac
from collections.abc import Callable
from contextvars import ContextVar
from secrets import token_bytes
from typing import ParamSpec

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from woundtrack.dashboard import session
from woundtrack.dashboard.signin.rules import MEDIA

Arguments = ParamSpec("Arguments")

socket_badge: ContextVar[str] = ContextVar("socket_badge")
"""A download that is made on its click runs outside any script, in its websocket's context."""

_KEY = token_bytes(32)  # The files, too, last only as long as this process.


def sign_addresses() -> None:
    files = runtime.get_instance().media_file_mgr
    for method in (files.add, files.execute_deferred):
        setattr(files, method.__name__, _signing(method))


def unsigned(path: str, badge: str) -> str | None:
    """Streamlit's own path for the file, unless it was signed for someone else."""
    signature, _, name = path.removeprefix(MEDIA).partition("/")
    is_theirs = hmac.compare_digest(signature.encode(), _signature(name, badge).encode())
    return MEDIA + name if is_theirs else None


def _signing(add: Callable[Arguments, str]) -> Callable[Arguments, str]:
    def add_signed(*arguments: Arguments.args, **options: Arguments.kwargs) -> str:
        name = add(*arguments, **options).removeprefix(MEDIA)
        in_script = get_script_run_ctx(suppress_warning=True)
        badge = session.tab_badge() if in_script else socket_badge.get()
        return f"{MEDIA}{_signature(name, badge)}/{name}"

    return add_signed


def _signature(name: str, badge: str) -> str:
    return hmac.new(_KEY, f"{badge} {name}".encode(), "sha256").hexdigest()[:32]
