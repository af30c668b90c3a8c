"""Streamlit's scripts and styles, compressed. It would send them at three times the size."""

import gzip
from functools import cache
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import Response
from streamlit.file_util import get_static_dir

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    # Their names change with their content.
    "Cache-Control": "public, immutable, max-age=31536000",
}
_FILES = {
    f"/{file.relative_to(get_static_dir()).as_posix()}": file
    for file in Path(get_static_dir()).glob("static/*/*")
    if file.suffix in _TYPES
}


def compressed(request: HTTPConnection) -> Response | None:
    """None leaves the request to Streamlit."""
    file = _FILES.get(request.scope["path"])
    if not (file and "gzip" in request.headers.get("accept-encoding", "")):
        return None
    return Response(_gzipped(file), headers=_HEADERS, media_type=_TYPES[file.suffix])


@cache
def _gzipped(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=5)
