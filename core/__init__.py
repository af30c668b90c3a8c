"""Photo in, Assessment out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from woundtrack.core.assessment import Assessment
    from woundtrack.core.errors import InputError
    from woundtrack.core.pipeline import analyze

__all__ = ["Assessment", "InputError", "analyze"]

_MODULES = {"Assessment": "assessment", "InputError": "errors", "analyze": "pipeline"}


def __getattr__(name: str) -> Any:
    # On demand, so that `--help` and the records do not wait for ONNX Runtime.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
