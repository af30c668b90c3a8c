"""Every route and page, signed out and in each role. A new one fails until it is listed here."""

import json
import re
from http.client import HTTPConnection
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.pages import Tab, page_urls
from tests.browser import sign_in_cookie
from tests.conftest import REPOSITORY
from tests.records.builders import TODAY, add_patient, add_visit, add_wound, ago, chart
from woundtrack.dashboard import routes
from woundtrack.dashboard.session import BADGE_HEADER
from woundtrack.dashboard.signin.endpoints import sign_in_routes
from woundtrack.records.access import Actor, Role

SIGNED_OUT = None
NOBODY, SIGNED_IN, ANYONE = set(), set(Role), {*Role, SIGNED_OUT}
CARE = {Role.NURSE, Role.CLINICIAN, Role.ADMINISTRATOR}
CASELOAD = {Role.CLINICIAN, Role.ADMINISTRATOR}
RESEARCH = {Role.RESEARCHER, Role.ADMINISTRATOR}

PAGES = {
    **dict.fromkeys(("/", "/new-patient", "/patient", "/wound", "/compare", "/inbox"), CARE),
    **dict.fromkeys(("/new-visit", "/visit", "/correct"), CARE),
    **dict.fromkeys(("/import-sheet", "/export"), CASELOAD),
    **dict.fromkeys(("/predictions", "/agreement"), RESEARCH),
    **dict.fromkeys(("/analyse", "/labelling"), SIGNED_IN),
    "/outcomes": CASELOAD | RESEARCH,
    "/administration": {Role.ADMINISTRATOR},
}
ROUTES = {
    **dict.fromkeys(("/sign-in", "/sign-out", "/first-administrator", "/_stcore/health"), ANYONE),
    **dict.fromkeys(("/password", "/sign-in/state", "/_stcore/host-config"), SIGNED_IN),
    "/_stcore/stream": SIGNED_IN,
    "/_stcore/upload_file/{session_id}/{file_id}": SIGNED_IN,
    "/media/{file_id:path}": NOBODY,  # But for whoever was shown the file: see test_sign_in.
    **dict.fromkeys(("/auth/login", "/auth/logout", "/oauth2callback", "/_stcore/metrics"), NOBODY),
    **dict.fromkeys(("/component/{path:path}", "/_stcore/bidi-components/{path:path}"), NOBODY),
    **{f"/_stcore/agent/{name}": NOBODY for name in ("interact", "openapi.json", "mcp")},
    "": NOBODY,  # Streamlit's page, at whatever address is left.
}
REFUSALS = ("You are signed out", "There is no such page", "Your role does not allow this")


def cookie(site, clinic, role):
    signed_in = role and sign_in_cookie(site, clinic, Actor(f"Test {role}", role))
    return {"Cookie": "=".join(signed_in)} if role else {}


def ask(site, path, headers, method="GET", body=None):
    connection = HTTPConnection(urlsplit(site).netloc)
    connection.request(method, path, body, headers)
    answer = connection.getresponse()
    answer.text = answer.read().decode(errors="replace")
    connection.close()
    return answer


def opens_socket(site, headers, path="/_stcore/stream"):
    try:
        with connect(site.replace("http", "ws") + path, additional_headers=headers, proxy=None):
            return True
    except InvalidStatus:
        return False


def passes_gate(site, path, headers, method):
    answer = ask(site, path, headers, method)
    is_sent_away = answer.status == 303 and path != "/sign-out" and "/sign-in" not in path
    return not is_sent_away and not any(words in answer.text for words in REFUSALS)


def test_every_route_and_page_has_a_rule():
    served = [*create_streamlit_routes(MagicMock()), *sign_in_routes(MagicMock())]
    assert {route.path for route in served} == ROUTES.keys()
    assert {route.url() for route in routes.ALL} == PAGES.keys()
    files = {file.stem for file in (REPOSITORY / "pages").glob("[!_]*.py")}
    assert files == {route.name for route in routes.ALL}


@pytest.mark.parametrize("role", [SIGNED_OUT, *Role])
def test_each_address_answers_only_those_that_its_rule_names(site, clinic, role):
    headers = cookie(site, clinic, role)
    # Signing out comes last.
    for pattern in sorted(PAGES | ROUTES, key=lambda path: path == "/sign-out"):
        path, allowed = re.sub(r"{.*?}", "x", pattern) or "/unknown", (PAGES | ROUTES)[pattern]
        assert opens_socket(site, headers, path) == (role in allowed and "stream" in path), path
        for method in ("GET", "PUT", "DELETE", "OPTIONS"):
            assert passes_gate(site, path, headers, method) == (role in allowed), (method, path)


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_only_its_pages_and_none_asks_another_host(signed_in, site, clinic, role):
    wound = add_wound(clinic, add_patient(clinic, family_name="Quillfeather"))
    add_visit(clinic, wound, ago(7), 30)
    add_visit(clinic, wound, TODAY, 20)
    page, heard, asked = signed_in(role).page, [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda one: heard.append(one)))
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script(
        "blocked = []; addEventListener('securitypolicyviolation', e => blocked.push(e.blockedURI))"
    )
    tab, urls = Tab(page, site), page_urls(chart(clinic, wound))
    for route in routes.ALL:
        url, is_allowed = urls[route.title], role in PAGES[route.url()]
        if is_allowed or url == "/":
            tab.time(url)
            assert page.url.endswith(url if is_allowed else "/outcomes")
        else:
            with pytest.raises(AssertionError, match="did not open"):
                tab.time(url)
            expect(page.get_by_text("Your role does not allow this")).to_be_visible()
    assert any(b"Quillfeather" in frame for frame in heard) == (role in CARE)
    assert [url for url in asked if not url.removeprefix("blob:").startswith(f"{site}/")] == []
    assert page.evaluate("blocked") == []

    page.set_viewport_size({"width": 390, "height": 900})
    page.get_by_test_id("stExpandSidebarButton").click()
    offered = [
        route.title for route in routes.ALL if route.menu_icon and role in PAGES[route.url()]
    ]
    expect(page.get_by_test_id("stSidebarNavLink")).to_contain_text(offered)
    expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(len(offered))


def test_a_session_is_resumed_only_under_its_own_sign_in(site, clinic):
    def session_id(headers, wanted="none"):
        url, offer = f"{site.replace('http', 'ws')}/_stcore/stream", ["streamlit", "x", wanted]
        with connect(url, additional_headers=headers, subprotocols=offer, proxy=None) as socket:
            socket.send(BackMsg(rerun_script={"page_name": "analyse"}).SerializeToString())
            ids = (ForwardMsg.FromString(one).new_session.initialize.session_id for one in socket)
            return next(filter(None, ids))

    nurse = cookie(site, clinic, Role.NURSE)
    badge = json.loads(ask(site, "/sign-in/state", nurse).text)["badge"]
    theirs = session_id(nurse)
    researcher = cookie(site, clinic, Role.RESEARCHER) | {BADGE_HEADER: badge}
    assert session_id(researcher, theirs) != theirs
    assert session_id(nurse, theirs) == theirs


def test_other_sites_and_other_names_are_refused(site, clinic):
    signed_in = cookie(site, clinic, Role.NURSE)
    for origin in ("http://127.0.0.1", "http://localhost:1", site.replace("http", "https")):
        assert ask(site, "/sign-out", signed_in | {"Origin": origin}, "POST").status == 403
        assert not opens_socket(site, signed_in | {"Origin": origin})
    assert ask(site, "/sign-out", signed_in | {"Origin": "null"}, "POST").status == 403
    assert opens_socket(site, signed_in | {"Origin": site})
    assert ask(site, "/", signed_in | {"Host": "rebound.example"}).status == 421
    assert ask(site, "/sign-in", {}, "POST", "name=" + "x" * 20_000).status == 413
    for asked in ("//elsewhere.example", "/%5Celsewhere.example", "https://elsewhere.example/"):
        assert ask(site, f"/sign-in?next={asked}", signed_in).headers["Location"] == "/"


def test_browsers_are_told_to_keep_and_frame_nothing(site, clinic):
    for headers in ({}, cookie(site, clinic, Role.NURSE)):
        told = ask(site, "/", headers).headers
        assert (told["Cache-Control"], told["Referrer-Policy"]) == ("no-store", "same-origin")
        assert "frame-ancestors 'none'" in told["Content-Security-Policy"]
        assert not re.search(r"\*|http|wss?:", told["Content-Security-Policy"])
