"""Knowing that a server runs on a data folder. The system frees a killed server's lock."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_LOCK = ".server-{port}.lock"


@contextmanager
def serving(data_dir: Path, port: int) -> Iterator[None]:
    with ExitStack() as held:
        with suppress(Timeout):  # A server on another address has the same port.
            held.enter_context(_lock(data_dir / _LOCK.format(port=port)))
        yield


def is_served(data_dir: Path) -> bool:
    try:
        for path in data_dir.glob(_LOCK.format(port="*")):
            with _lock(path):
                pass
    except Timeout:
        return True
    return False


def _lock(path: Path) -> FileLock:
    return FileLock(path, timeout=0, mode=0o600)
