"""The editor's markup, styles and scripts, as the three strings that Streamlit takes."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("frontend")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./[\w-]+\.js";$', re.MULTILINE)


def _joined(pattern: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob(pattern)))


HTML = _joined("*.html")
CSS = _joined("*.css")
# Streamlit runs one module from memory, where relative imports lead nowhere. So the files share
# one scope: top-level names are unique, and no file uses another's names while it loads.
JS = _IMPORT.sub("", _joined("*.js"))
