"""The plain pages that are shown before, and instead of, the dashboard."""

from html import escape
from string import Template

from starlette.responses import HTMLResponse

from woundtrack.core.errors import InputError
from woundtrack.dashboard import chrome
from woundtrack.dashboard.assets import asset
from woundtrack.dashboard.markup import data_uri
from woundtrack.records.account_secrets import MIN_PASSWORD_LENGTH
from woundtrack.records.account_throttle import ThrottledError

_PAGE = Template(asset(__file__, "screen.html"))
_SHARED = {
    "style": asset(__file__, "screen.css"),
    "logo": chrome.LOGO,
    "icon": data_uri(chrome.ICON.encode(), "image/svg+xml"),
}


def sign_in(name: str = "", error: InputError | None = None, is_new: bool = False) -> HTMLResponse:
    fields = _name(name) + _password("password", "Password", "current-password", bool(name))
    aside = (
        "Nobody administers this clinic yet. Open the link that the server printed as it started."
        if is_new
        else "Forgotten your password? An administrator can set a new one."
    )
    return _form("Sign in", "", fields, "Sign in", error, aside)


def demo() -> HTMLResponse:
    words = (
        "Outline, measure and track chronic wounds from photos. Every patient here is fictional, "
        "and anyone may enter, so add no real ones."
    )
    return _form("Try woundtrack", words, "", "Enter the demo")


def first_administrator(name: str = "", error: InputError | None = None) -> HTMLResponse:
    words = "You will add everyone else's account. Records show this name beside all that you save."
    fields = _name(name) + _new_passwords("Password")
    return _form("Create the first administrator", words, fields, "Create the account", error)


def change_password(name: str, error: InputError | None = None) -> HTMLResponse:
    fields = _password("password", "Current password", "current-password", True)
    fields += _new_passwords("New password")
    back = '<a href="/">Back to woundtrack</a>'
    return _form("Change your password", f"For {name}.", fields, "Change it", error, back)


def notice(status: int, title: str, words: str) -> HTMLResponse:
    body = f'<p>{escape(words)}</p><a class="button" href="/">Go to woundtrack</a>'
    return _screen(status, title, body)


def records_down(error: InputError) -> HTMLResponse:
    return notice(503, "The records cannot be reached", str(error))


def _form(
    title: str,
    words: str,
    fields: str,
    button: str,
    error: InputError | None = None,
    aside_html: str = "",
) -> HTMLResponse:
    alert = f'<p role="alert">{escape(str(error))}</p>' if error else ""
    body = (
        f'<p>{escape(words)}</p>{alert}<form method="post">{fields}'
        f'<button class="button">{button}</button></form><p class="aside">{aside_html}</p>'
    )
    status = 429 if isinstance(error, ThrottledError) else 400 if error else 200
    return _screen(status, title, body)


def _screen(status: int, title: str, body: str) -> HTMLResponse:
    return HTMLResponse(_PAGE.substitute(_SHARED, title=escape(title), body=body), status)


def _name(typed: str) -> str:
    return (
        f'<label>Name<input name="name" value="{escape(typed)}" autocomplete="username" required '
        f'autocorrect="off" spellcheck="false" {"" if typed else "autofocus"}></label>'
    )


def _password(name: str, label: str, kind: str, has_focus: bool = False) -> str:
    return (
        f'<label>{label}<input name="{name}" type="password" autocomplete="{kind}" required '
        f"{'autofocus' * has_focus}></label>"
    )


def _new_passwords(label: str) -> str:
    hint = f"<small>At least {MIN_PASSWORD_LENGTH} characters. A few odd words work well.</small>"
    again = _password("again", f"{label} again", "new-password")
    return _password("new", label, "new-password") + hint + again
