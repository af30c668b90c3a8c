"""How this server lets people in, and the cookie by which it knows them."""

from dataclasses import dataclass
from datetime import timedelta

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from woundtrack.dashboard.signin import rules
from woundtrack.dashboard.site import Site
from woundtrack.records.account_secrets import token_hash
from woundtrack.records.account_sign_ins import SignIn, find_sign_in
from woundtrack.records.clinic import Clinic


@dataclass(frozen=True)
class Door:
    clinic: Clinic
    site: Site
    idle: timedelta
    is_demo: bool = False

    def signed_in(self, request: HTTPConnection) -> SignIn | None:
        token = request.cookies.get(self.site.cookie_name)
        return find_sign_in(self.clinic, token_hash(token)) if token else None

    def admit(self, token: str, asked: str = "/") -> Response:
        """Goes on to `asked` only if it is one of our pages. The cookie ends with the browser."""
        is_ours = asked.partition("?")[0] in (*rules.PAGES, rules.PASSWORD)
        response = RedirectResponse(asked if is_ours else "/", 303)
        response.set_cookie(self.site.cookie_name, token, secure=self.site.is_secure, httponly=True)
        return response

    def dismiss(self) -> Response:
        response = RedirectResponse(rules.SIGN_IN, 303)
        response.delete_cookie(self.site.cookie_name, secure=self.site.is_secure, httponly=True)
        return response
