"""What answers at the sign-in addresses."""

from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from woundtrack.core.errors import InputError
from woundtrack.dashboard.session import badge_of
from woundtrack.dashboard.signin import rules, screens
from woundtrack.dashboard.signin.door import Door
from woundtrack.records import account_setup, account_sign_ins
from woundtrack.records.account_throttle import ThrottledError
from woundtrack.records.errors import InvalidError

MAX_FORM_BYTES = 16_000

Posted = Mapping[str, str] | None
"""None until the form is sent."""


def sign_in_routes(door: Door) -> list[Route]:
    return [
        _route(door, rules.SIGN_IN, _enter_demo if door.is_demo else _sign_in),
        _route(door, rules.SIGN_OUT, _sign_out),
        _route(door, rules.SETUP, _first_administrator),
        _route(door, rules.PASSWORD, _change_password),
        _route(door, rules.STATE, _state),
    ]


def _route(door: Door, path: str, answer: Callable[[Door, Request, Posted], Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_FORM_BYTES:
                return screens.notice(413, "This is too long", "Go back and type less.")
        fields = dict(parse_qsl(body.decode(errors="replace")))
        try:
            posted = fields if request.method == "POST" else None
            return await run_in_threadpool(answer, door, request, posted)
        except account_setup.SpentLinkError as error:
            return screens.notice(403, "This link no longer works", str(error))
        except InputError as error:
            return screens.records_down(error)

    return Route(path, endpoint, methods=["GET", "POST"])


def _sign_in(door: Door, request: Request, posted: Posted) -> Response:
    if posted is None:
        if door.signed_in(request):  # In another tab, since this one was sent here.
            return door.admit(request.cookies[door.site.cookie_name], _asked(request))
        return screens.sign_in(is_new=account_setup.lacks_administrator(door.clinic))
    name, password = posted.get("name", ""), posted.get("password", "")
    try:
        token = account_sign_ins.sign_in(door.clinic, name, password, _address(request), door.idle)
    except (InvalidError, ThrottledError) as error:
        return screens.sign_in(name, error)
    if replaced := door.signed_in(request):
        account_sign_ins.sign_out(door.clinic, replaced)
    return door.admit(token, _asked(request))


def _enter_demo(door: Door, request: Request, posted: Posted) -> Response:
    if posted is None:
        return screens.demo()
    return door.admit(account_setup.enter_demo(door.clinic, door.idle), _asked(request))


def _sign_out(door: Door, request: Request, posted: Posted) -> Response:
    if posted is None:
        return RedirectResponse("/", 303)
    if signed_in := door.signed_in(request):
        account_sign_ins.sign_out(door.clinic, signed_in)
    return door.dismiss()


def _first_administrator(door: Door, request: Request, posted: Posted) -> Response:
    link = request.query_params.get("token", "")
    account_setup.check_setup_token(door.clinic, link)
    if posted is None:
        return screens.first_administrator()
    name = posted.get("name", "")
    try:
        password = _new_password(posted)
        token = account_setup.add_first_administrator(door.clinic, link, name, password, door.idle)
    except InvalidError as error:
        return screens.first_administrator(name, error)
    return door.admit(token)


def _change_password(door: Door, request: Request, posted: Posted) -> Response:
    actor = request.auth.actor
    if door.is_demo:
        return screens.notice(200, "The demo has no password", "A real clinic's accounts do.")
    if posted is None:
        return screens.change_password(actor.name)
    try:
        old, new = posted.get("password", ""), _new_password(posted)
        token = account_sign_ins.change_password(
            door.clinic, actor, old, new, _address(request), door.idle
        )
    except account_sign_ins.WrongPasswordError:
        return screens.change_password(actor.name, InputError("The current password is wrong."))
    except (InvalidError, ThrottledError) as error:
        return screens.change_password(actor.name, error)
    done = screens.notice(200, "Your password is changed", "Your other devices are signed out.")
    done.headers["Set-Cookie"] = door.admit(token).headers["Set-Cookie"]
    return done


def _state(door: Door, request: Request, posted: Posted) -> Response:
    """Each open tab asks how long it has left. It posts when its person has done something."""
    ends_at = request.auth.ends_at
    if posted is not None:
        ends_at = account_sign_ins.keep_signed_in(door.clinic, request.auth, door.idle)
    return JSONResponse(
        {
            "badge": badge_of(request.auth),
            "secondsLeft": (ends_at - door.clinic.clock()).total_seconds(),
            "idleSeconds": door.idle.total_seconds(),
        }
    )


def _new_password(posted: Mapping[str, str]) -> str:
    if posted.get("new") != posted.get("again"):
        raise InvalidError({"again": "The two passwords differ."})
    return posted.get("new", "")


def _asked(request: Request) -> str:
    return request.query_params.get("next", "/")


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
