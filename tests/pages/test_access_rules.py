"""Every route and page, signed out and in each role. A new one fails until it is listed here."""

import gzip
import json
import re
from http.client import HTTPConnection
from unittest.mock import MagicMock
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.pages import Tab, page_urls
from tests.browser import PATIENCE_SECONDS, sign_in_cookie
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


def stream(site, headers, path="/_stcore/stream", **options):
    url = site.replace("http", "ws") + path
    return connect(url, additional_headers=headers, proxy=None, max_size=None, **options)


def opens_socket(site, headers, path="/_stcore/stream"):
    try:
        with stream(site, headers, path):
            return True
    except InvalidStatus:
        return False


def run_page(socket, url):
    """All that the server sends for it."""
    path, _, query = url.removeprefix("/").partition("?")
    asking = BackMsg(rerun_script={"page_name": path, "query_string": query})
    socket.send(asking.SerializeToString())
    messages = []
    while True:
        messages.append(last := ForwardMsg.FromString(socket.recv(PATIENCE_SECONDS)))
        if last.HasField("script_finished") and last.script_finished == last.FINISHED_SUCCESSFULLY:
            return messages


def passes_gate(site, path, headers, method):
    answer = ask(site, path, headers, method)
    assert answer.status < 500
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
        for method in ("GET", "POST", "PUT", "DELETE", "OPTIONS"):
            assert passes_gate(site, path, headers, method) == (role in allowed), (method, path)


@pytest.fixture(scope="module")
def urls(clinic):
    wound = add_wound(clinic, add_patient(clinic, family_name="Quillfeather"))
    add_visit(clinic, wound, ago(7), 30)
    add_visit(clinic, wound, TODAY, 20)
    return page_urls(chart(clinic, wound))


@pytest.mark.parametrize("role", Role)
def test_each_role_is_sent_only_its_own_pages(site, clinic, urls, role):
    """Over the websocket, which can ask for any page without passing the gate again."""
    own = [route for route in routes.ALL if role in PAGES[route.url()]]
    with stream(site, cookie(site, clinic, role)) as socket:
        sent = {route: run_page(socket, urls[route.title]) for route in routes.ALL}
    for route, messages in sent.items():
        elements = [one.delta.new_element for one in messages]
        assert not any(one.HasField("exception") for one in elements), route.title
        dead_ends = [one.alert.body for one in elements if "cannot be shown" in str(one.alert)]
        is_refused = route not in own and route is not routes.WORKLIST
        assert [REFUSALS[-1] in words for words in dead_ends] == [True] * is_refused, route.title

        menu = [one.navigation for one in messages if one.HasField("navigation")][-1]
        offered = [page.page_name for page in menu.app_pages if not page.is_hidden]
        assert offered == [one.title for one in own if one.menu_icon]
        (opened,) = (one for one in menu.app_pages if one.page_script_hash == menu.page_script_hash)
        assert opened.page_name == (route.title if route in own or is_refused else "Outcomes")
    heard = b"".join(one.SerializeToString() for messages in sent.values() for one in messages)
    assert (b"Quillfeather" in heard) == (role in CARE)


def test_no_page_asks_another_host(page, site, urls):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.add_init_script(
        "blocked = []; addEventListener('securitypolicyviolation', e => blocked.push(e.blockedURI))"
    )
    tab = Tab(page, site)
    for url in urls.values():
        tab.time(url)
    assert [url for url in asked if not url.removeprefix("blob:").startswith(f"{site}/")] == []
    assert page.evaluate("blocked") == []


def test_a_session_is_resumed_only_under_its_own_sign_in(site, clinic):
    def session_id(headers, wanted="none"):
        with stream(site, headers, subprotocols=["streamlit", "x", wanted]) as socket:
            ids = (one.new_session.initialize.session_id for one in run_page(socket, "/analyse"))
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


def test_scripts_are_compressed_and_kept(site, clinic):
    page = ask(site, "/", cookie(site, clinic, Role.NURSE)).text
    script = site + re.search(r"/static/js/index[^\"]+", page)[0]
    plain, small = (
        build_opener(ProxyHandler({})).open(Request(script, headers={"Accept-Encoding": accepted}))
        for accepted in ("identity", "gzip, br")
    )
    assert gzip.decompress(small.read()) == plain.read()
    assert small.headers["Content-Encoding"] == "gzip"
    assert small.headers["Cache-Control"] == plain.headers["Cache-Control"]


def test_browsers_are_told_to_keep_and_frame_nothing(site, clinic):
    for headers in ({}, cookie(site, clinic, Role.NURSE)):
        told = ask(site, "/", headers).headers
        assert (told["Cache-Control"], told["Referrer-Policy"]) == ("no-store", "same-origin")
        assert "frame-ancestors 'none'" in told["Content-Security-Policy"]
        assert not re.search(r"\*|http|wss?:", told["Content-Security-Policy"])
