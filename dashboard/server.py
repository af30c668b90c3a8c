"""The web server, with settings that are safe whatever folder it starts in."""

import logging
import sys
from contextlib import suppress
from io import BytesIO
from ipaddress import ip_address
from pathlib import Path
from threading import Thread

import streamlit as st
from PIL import Image

from woundtrack.core.errors import InputError
from woundtrack.core.photo_file import MAX_MEGABYTES
from woundtrack.dashboard.session import serve_clinic
from woundtrack.records.access import system_actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.settings import rebuild_stale_summaries

_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "runner.magicEnabled": False,
    # A tablet drops its connection while its camera is open.
    "server.disconnectedSessionTTL": 15 * 60,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_MEGABYTES,
    "server.showEmailPrompt": False,
    "theme.base": "light",
    "theme.borderColor": "#d5dce1",
    "theme.headingFontSizes": ["1.75rem", "1.35rem", "1.15rem"],
    "theme.linkColor": "#0f766e",
    "theme.primaryColor": "#0f766e",
    "theme.secondaryBackgroundColor": "#f3f6f7",
    "theme.showWidgetBorder": True,
    "theme.textColor": "#1c2b33",
}


def check_loopback(host: str) -> None:
    with suppress(ValueError):
        if host == "localhost" or ip_address(host).is_loopback:
            return
    raise InputError(
        f"will not listen on {host}: there is no sign-in yet, so anyone on the network could read "
        "the records. Use 127.0.0.1."
    )


def run_server(clinic: Clinic, host: str, port: int) -> None:
    """Opens a browser when a person at a terminal started it."""
    serve_clinic(clinic)
    Thread(target=_warm_models, daemon=True).start()
    # The last server may have stopped while it applied new settings.
    Thread(target=rebuild_stale_summaries, args=(clinic, system_actor()), daemon=True).start()
    # With any other name allowed, a web page could point its own at this machine.
    names = [host, "localhost"]
    address = {"server.address": host, "server.port": port, "server.allowedHosts": names}
    app = st.App(Path(__file__).with_name("app.py"))
    app.run(config={**_CONFIG, **address, "server.headless": not sys.stdout.isatty()})


def _warm_models() -> None:
    """So that the first photo is as quick as the rest."""
    from woundtrack.core.pipeline import analyze

    blank = BytesIO()
    Image.new("RGB", (640, 480), "tan").save(blank, "JPEG")
    try:
        analyze(blank.getvalue())
    except InputError as error:
        logging.getLogger(__name__).warning("Photos will not be outlined: %s", error)
