import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_download_reruns_its_page():
    """The rerun would withdraw a file that is made on the click, at times before it is fetched."""
    calls = [
        (path.name, ast.unparse(node))
        for folder in ("dashboard", "pages")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and "st.download_button" in map(ast.unparse, [node.func, *node.args])
    ]
    assert calls
    assert not [(name, call) for name, call in calls if "on_click='ignore'" not in call]
