"""What every answer tells the browser: load nothing from elsewhere, and keep nothing."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send
from streamlit.file_util import get_static_dir

from woundtrack.dashboard.signin.rules import STATIC
from woundtrack.dashboard.site import Site


def with_headers(send: Send, site: Site, path: str) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_headers(site))
            del headers["Access-Control-Allow-Origin"]
            if not path.startswith(STATIC):
                headers["Cache-Control"] = "no-store"
        await send(message)

    return send_with_headers


@cache
def _headers(site: Site) -> dict[str, str]:
    policy = (
        "default-src 'self'",
        # Streamlit loads components as blobs, and some of its own code as WebAssembly.
        f"script-src 'self' blob: 'wasm-unsafe-eval' {_inline_scripts()}",
        "style-src 'self' 'unsafe-inline'",
        *(f"{kind}-src 'self' blob: data:" for kind in ("img", "font", "connect")),
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    )
    return {
        "Content-Security-Policy": "; ".join(policy),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        # Under no-referrer, browsers would also hide the Origin of our own forms from the gate.
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
        **({"Strict-Transport-Security": "max-age=31536000"} if site.is_secure else {}),
    }


def _inline_scripts() -> str:
    """The hashes of those in Streamlit's own page. No other may run."""
    page = Path(get_static_dir(), "index.html").read_bytes()
    scripts = re.findall(rb"<script>(.*?)</script>", page, re.DOTALL)
    return " ".join(f"'sha256-{b64encode(sha256(one).digest()).decode()}'" for one in scripts)
