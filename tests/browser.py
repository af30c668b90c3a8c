"""What every browser test needs: Chromium, a server on loopback, and real input events."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, expect, sync_playwright

from woundtrack.dashboard.site import Site
from woundtrack.records.access import Actor, Right
from woundtrack.records.account_names import name_key
from woundtrack.records.account_sign_ins import begin_sign_in
from woundtrack.records.account_tables import AccountRow
from woundtrack.records.accounts import insert_account
from woundtrack.records.clinic import Clinic
from woundtrack.records.transaction import audited

WOUNDTRACK = [sys.executable, "-c", "from woundtrack.cli.main import app; app()"]
HOST = "127.0.0.1"
# Generous, because it is only ever spent on a loaded machine or a failing test.
PATIENCE_SECONDS = 60

Position = tuple[float, float]

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]


def launch_options() -> dict:
    """The Chromium on PATH, or else Playwright's own. It can reach nothing but loopback."""
    installed = shutil.which("chromium") or shutil.which("chromium-browser")
    return {"executable_path": installed, "args": _QUIET}


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def new_page(browser: Browser, width: int = 1440, height: int = 900, **options) -> Iterator[Page]:
    """A tab with a mouse and a touch screen. An uncaught script error fails the test."""
    size = {"width": width, "height": height}
    with browser.new_context(viewport=size, has_touch=True, **options) as tabs:
        tabs.set_default_timeout(PATIENCE_SECONDS * 1000)
        tabs.add_init_script(path=Path(__file__).with_name("settling.js"))
        page, errors = tabs.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
        assert not errors


def settle(page: Page) -> list[str]:
    """Wait until all that was clicked, typed or uploaded is sent, and every run for it is drawn.

    Gives the toasts seen since the last click.
    """
    return json.loads(page.wait_for_function("() => whenSettled()").json_value())


def streamlit_command(script: Path) -> list[str]:
    return [
        *(sys.executable, "-m", "streamlit", "run", str(script)),
        *(f"--server.address={HOST}", "--server.port={port}", "--server.headless=true"),
        *("--server.fileWatcherType=none", "--browser.gatherUsageStats=false"),
    ]


def sign_in_cookie(site: str, clinic: Clinic, actor: Actor) -> tuple[str, str]:
    """Its name and value, for an account that is added if need be, with no password to hash."""
    with audited(clinic, actor, "sign in", Right.OWN_WORK) as tx:
        account = tx.session.get(AccountRow, name_key(actor.name))
        account = account or insert_account(tx, actor.name, actor.role, None)
        token = begin_sign_in(tx, account, timedelta(minutes=15))
    return Site(HOST, urlsplit(site).port).cookie_name, token


def sign_in(page: Page, site: str, clinic: Clinic, actor: Actor) -> None:
    name, token = sign_in_cookie(site, clinic, actor)
    page.context.add_cookies([{"name": name, "value": token, "url": site, "httpOnly": True}])


class Server(NamedTuple):
    url: str
    pid: int
    log: Path


def serve_command(clinic: Clinic, *options: str) -> list[str]:
    return [*WOUNDTRACK, "serve", "--data", str(clinic.data_dir), "--port", "{port}", *options]


@contextmanager
def serve(
    command: Sequence[str], env: Mapping[str, str] | None = None, port: int = 0
) -> Iterator[str]:
    with running(command, env, port) as server:
        yield server.url


@contextmanager
def running(
    command: Sequence[str], env: Mapping[str, str] | None = None, port: int = 0
) -> Iterator[Server]:
    """Run `command`, with a free port in place of "{port}", until it answers."""
    port = port or free_port()
    with TemporaryDirectory() as folder, Path(folder, "log").open("a+") as log:
        server = subprocess.Popen(
            [part.replace("{port}", str(port)) for part in command],
            env={**os.environ, **(env or {})},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            wait_until(lambda: server.poll() is not None or _answers(port))
            assert server.poll() is None, f"it stopped as it started:\n{Path(log.name).read_text()}"
            yield Server(f"http://{HOST}:{port}", server.pid, Path(log.name))
        finally:
            _stop(server)
            log.seek(0)
            print(log.read())


def wait_until(condition: Callable[[], object]) -> None:
    """For what the page does not show. Use Playwright's `expect` for what it does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not true after {PATIENCE_SECONDS} s")
        time.sleep(0.05)


def mouse_stroke(page: Page, path: Sequence[Position]) -> None:
    page.mouse.move(*path[0])
    page.mouse.down()
    for position in path[1:]:
        page.mouse.move(*position)
    page.mouse.up()


def touch_stroke(page: Page, *fingers: Sequence[Position]) -> None:
    """One path a finger. They lift together, so a finger with a shorter path lands later."""
    devtools = page.context.new_cdp_session(page)
    for remaining in range(max(map(len, fingers)), 0, -1):
        down = {number: path for number, path in enumerate(fingers) if len(path) >= remaining}
        points = [
            {"id": number, "x": path[-remaining][0], "y": path[-remaining][1]}
            for number, path in down.items()
        ]
        lands = any(len(path) == remaining for path in down.values())
        kind = "touchStart" if lands else "touchMove"
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    devtools.detach()


def pen_stroke(page: Page, path: Sequence[Position]) -> None:
    devtools = page.context.new_cdp_session(page)
    moves = [("mouseMoved", position) for position in path[1:]]
    for kind, (x, y) in [("mousePressed", path[0]), *moves, ("mouseReleased", path[-1])]:
        pen = {"pointerType": "pen", "button": "left", "buttons": int(kind != "mouseReleased")}
        devtools.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **pen})
    devtools.detach()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def _answers(port: int) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)
    try:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status < 500
    except (ConnectionResetError, http.client.HTTPException):
        return True  # It listens, and speaks only TLS.
    except OSError:
        return False
    finally:
        connection.close()


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(10)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
