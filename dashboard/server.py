"""The web server, with settings that are safe whatever folder it starts in."""

import json
import logging
import os
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from io import BytesIO
from pathlib import Path
from threading import Thread

import streamlit as st
from PIL import Image
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from woundtrack.core.errors import InputError
from woundtrack.core.photo_file import MAX_MEGABYTES
from woundtrack.dashboard.logs import keep_data_out_of_logs
from woundtrack.dashboard.predictions.background import clear_unfinished_runs, research_jobs
from woundtrack.dashboard.session import BADGE_HEADER, serve_clinic
from woundtrack.dashboard.signin import media, rules
from woundtrack.dashboard.signin.door import Door
from woundtrack.dashboard.signin.endpoints import sign_in_routes
from woundtrack.dashboard.signin.gate import Gate
from woundtrack.dashboard.text import plain
from woundtrack.records.access import system_actor
from woundtrack.records.account_setup import new_setup_token
from woundtrack.records.clinic import Clinic
from woundtrack.records.serving import serving
from woundtrack.records.settings import rebuild_stale_summaries

_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    # Streamlit's welcome asks an outside service for this machine's address.
    "logger.hideWelcomeMessage": True,
    "logger.enableRich": False,
    "runner.magicEnabled": False,
    "server.baseUrlPath": "",
    # A tablet drops its connection while its camera is open.
    "server.disconnectedSessionTTL": 15 * 60,
    "server.enableWebsocketCompression": True,
    "server.fileWatcherType": "none",
    # Otherwise Streamlit may fetch updates of its own guides.
    "server.headless": True,
    "server.maxUploadSize": MAX_MEGABYTES,
    "server.showEmailPrompt": False,
    "server.trustedUserHeaders": json.dumps({BADGE_HEADER: "badge"}),
    "theme.base": "light",
    "theme.borderColor": "#d5dce1",
    "theme.headingFontSizes": ["1.75rem", "1.15rem"],
    "theme.linkColor": "#0f766e",
    "theme.primaryColor": "#0f766e",
    "theme.secondaryBackgroundColor": "#f3f6f7",
    "theme.showWidgetBorder": True,
    "theme.textColor": "#1c2b33",
}


def run_server(door: Door) -> None:
    clinic, site = door.clinic, door.site
    site.check_free()
    keep_data_out_of_logs()
    serve_clinic(clinic)
    # Plotly uses these if it finds them loaded, even while another tab is still loading them.
    for name in ("pandas", "pyarrow", "plotly.graph_objects"):
        import_module(name)
    # The last server may have stopped while it applied new settings.
    Thread(target=rebuild_stale_summaries, args=(clinic, system_actor()), daemon=True).start()
    # Or an upload of over 1 MB would pass through a temporary file, outside the data folder.
    MultiPartParser.spool_max_size = sys.maxsize
    # Whose word Uvicorn takes for a request's scheme and address.
    os.environ["FORWARDED_ALLOW_IPS"] = site.proxy or ""
    address = {
        "server.address": site.host,
        "server.port": site.port,
        "server.allowedHosts": site.names,
        "server.sslCertFile": site.certificate and str(site.certificate),
        "server.sslKeyFile": site.key and str(site.key),
    }

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        media.sign_addresses()
        _welcome(door)  # Now that the port is ours: a failed start must not spend a printed link.
        # No daemon: a thread that is cut off inside ONNX Runtime aborts the process.
        warming = Thread(target=_warm_models, args=(clinic,))
        warming.start()
        with research_jobs(clinic, door.is_demo):
            yield
        warming.join()

    app = st.App(
        Path(__file__).with_name("app.py"),
        lifespan=lifespan,
        routes=sign_in_routes(door),
        middleware=[Middleware(Gate, door)],
        on_script_error=_show_failure,
    )
    clear_unfinished_runs(clinic)
    with serving(clinic.data_dir, site.port):
        app.run(config={**_CONFIG, **address})


def _welcome(door: Door) -> None:
    """Opens a browser when a person at a terminal started it for themselves."""
    url = door.site.url
    print(f"woundtrack is at {url}", flush=True)
    print(f"Its data folder is {door.clinic.data_dir}", flush=True)
    if not door.is_demo and (token := new_setup_token(door.clinic, system_actor())):
        url += f"{rules.SETUP}?token={token}"
        print(f"Create the first administrator with this link. It works once:\n{url}", flush=True)
    # Without a desktop, Linux would start a text browser in this terminal.
    has_desktop = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if sys.stdout.isatty() and has_desktop and not door.site.is_secure:
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _show_failure(error: Exception) -> bool:
    """In place of Streamlit's words. Only callbacks and fragments let a refusal get this far."""
    if isinstance(error, InputError):
        st.error(plain(error))
    else:
        advice = "Reload the page. If this happens again, tell an administrator when it did."
        st.error(advice, title="Something went wrong")
    return True


def _warm_models(clinic: Clinic) -> None:
    """So that the first photo is as quick as the rest."""
    from woundtrack.core.pipeline import analyze
    from woundtrack.records.model_sets import active_models

    blank = BytesIO()
    Image.new("RGB", (640, 480), "tan").save(blank, "JPEG")
    try:
        analyze(blank.getvalue(), models=active_models(clinic))
    except InputError as error:
        logging.getLogger(__name__).warning("Photos will not be outlined: %s", error)
