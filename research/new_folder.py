"""Folders that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Gives an empty folder to fill, which then becomes `path`. That must be absent or empty."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as unfinished:
        # One level down, where no listing of the parent takes it for finished.
        made = Path(unfinished, "new")
        made.mkdir()
        yield made
        if path.exists():
            path.rmdir()
        made.rename(path)
