"""Refuses every request that no rule lets through."""

import logging
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from woundtrack.core.errors import InputError
from woundtrack.dashboard import routes
from woundtrack.dashboard.session import badge_of
from woundtrack.dashboard.signin import media, rules, scripts
from woundtrack.dashboard.signin.door import Door
from woundtrack.dashboard.signin.headers import with_headers
from woundtrack.dashboard.signin.screens import notice, records_down
from woundtrack.dashboard.signin.sockets import REFUSED, WatchedSocket
from woundtrack.records.account_sign_ins import SignIn, keep_signed_in
from woundtrack.records.audit import note_refusal
from woundtrack.records.errors import NotAllowedError

_READS = ("GET", "HEAD")


class Gate:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app, self._door = app, door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        verdict = await run_in_threadpool(self._verdict, HTTPConnection(scope))
        if scope["type"] == "http":
            answer = verdict if isinstance(verdict, Response) else self._app
            send = with_headers(send, self._door.site, scope["path"])
            await answer({**scope, "auth": verdict}, receive, send)
        elif isinstance(verdict, SignIn) and scope["path"] == rules.STREAM:
            await WatchedSocket(self._door.clinic, verdict, receive, send).serve(self._app, scope)
        else:
            await send(REFUSED)

    def _verdict(self, request: HTTPConnection) -> Response | SignIn | None:
        """A response is given in Streamlit's place. None lets through what needs no sign-in."""
        try:
            return self._misdirected(request) or self._by_rule(request)
        except InputError as error:
            return records_down(error)
        except Exception:
            logging.getLogger(__name__).exception("A request could not be checked")
            return notice(500, "Something went wrong", "Try again, or tell an administrator.")

    def _misdirected(self, request: HTTPConnection) -> Response | None:
        site, scope, headers = self._door.site, request.scope, request.headers
        # Uvicorn takes a proxy's word for the scheme only if it is the declared one.
        is_encrypted = scope["scheme"] in ("https", "wss")
        own_origin = f"{'https' if is_encrypted else 'http'}://{headers.get('host')}"
        if scope["path"] == rules.HEALTH and scope.get("method") in _READS:
            return None
        if site.is_secure and not is_encrypted:
            how = "Its proxy must connect from the --proxy address and set X-Forwarded-Proto."
            return notice(403, "This connection is not encrypted", f"Open {site.url}. {how}")
        if not is_host_allowed(headers.get("host")):
            how = "A proxy must pass on the Host header."
            return notice(421, "This is not its address", f"Open {site.url}. {how}")
        # Streamlit's own check would ask an outside service for this machine's address.
        if scope.get("method") not in _READS and headers.get("origin", own_origin) != own_origin:
            return notice(403, "This came from another site", f"Open {site.url} and try again.")
        return None

    def _by_rule(self, request: HTTPConnection) -> Response | SignIn | None:
        path = request.scope["path"]
        rule = rules.rule_for(path)
        if isinstance(rule, rules.Open):
            return scripts.compressed(request)
        if rule is None:
            return _not_found()
        signed_in = self._door.signed_in(request)
        is_page = request.scope.get("method") in _READS and path in (*rules.PAGES, rules.PASSWORD)
        if signed_in is None:
            if is_page:
                asked = f"{path}?{request.query_params}".removesuffix("?")
                query = "" if asked == "/" else f"?{urlencode({'next': asked})}"
                return RedirectResponse(rules.SIGN_IN + query, 303)
            return notice(401, "You are signed out", "Sign in, then try again.")
        if not signed_in.actor.may(rule):
            if path == "/":
                return RedirectResponse(routes.home(signed_in.actor).url(), 303)
            if route := rules.PAGES.get(path):
                note_refusal(self._door.clinic, signed_in.actor, route.title)
            return notice(403, "This cannot be shown", str(NotAllowedError()))
        if path.startswith(rules.MEDIA):
            if not (stored := media.unsigned(path, badge_of(signed_in))):
                return _not_found()
            request.scope["path"] = stored
        if is_page:
            keep_signed_in(self._door.clinic, signed_in, self._door.idle)
        return signed_in


def _not_found() -> Response:
    return notice(404, "There is no such page", "Check the address.")
