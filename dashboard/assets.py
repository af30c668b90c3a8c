"""Front-end files, which lie in a `frontend` folder beside the module that shows them."""

from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer


def asset(module_file: str, name: str) -> str:
    return _path(module_file, name).read_text(encoding="utf-8")


def component(module_file: str, name: str, isolate_styles: bool = True) -> ComponentRenderer:
    """From NAME.js, with NAME.html and NAME.css where it has them."""
    html, css = (
        asset(module_file, file) if _path(module_file, file).exists() else None
        for file in (f"{name}.html", f"{name}.css")
    )
    js = asset(module_file, f"{name}.js")
    return st.components.v2.component(
        name, html=html, css=css, js=js, isolate_styles=isolate_styles
    )


def _path(module_file: str, name: str) -> Path:
    return Path(module_file).with_name("frontend") / name
