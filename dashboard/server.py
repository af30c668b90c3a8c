"""The web server, with settings that are safe whatever folder it starts in."""

import sys
from pathlib import Path

import streamlit as st

from woundtrack.core.photo_file import MAX_MEGABYTES

LOOPBACK = "127.0.0.1"

_CONFIG = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "runner.magicEnabled": False,
    "server.address": LOOPBACK,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_MEGABYTES,
    "server.showEmailPrompt": False,
    "theme.base": "light",
    "theme.primaryColor": "#0f766e",
}


def run_server(port: int) -> None:
    """Opens a browser when a person at a terminal started it."""
    app = st.App(Path(__file__).with_name("app.py"))
    app.run(config={**_CONFIG, "server.port": port, "server.headless": not sys.stdout.isatty()})
