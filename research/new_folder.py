"""Folders that appear whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from woundtrack.core.errors import InputError

_UNFINISHED = ".unfinished-run-"


def check_vacant(path: Path) -> None:
    """Before the work that `new_folder` would otherwise refuse at its end."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is not an empty folder. Choose a new one.")


@contextmanager
def new_folder(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Gives an empty folder to fill, which then becomes `path`. That must be absent or empty.

    Until then it lies beside `path`, or in `scratch` on the same disk.
    """
    path = path.resolve()
    scratch = scratch or path.parent
    for folder in (path.parent, scratch):
        folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=scratch) as unfinished:
        # One level down, where no listing of the parent takes it for finished.
        made = Path(unfinished, "new")
        made.mkdir()
        yield made
        if path.exists():
            path.rmdir()
        made.rename(path)


@contextmanager
def new_parts(out: Path, parts: Sequence[str]) -> Iterator[Path]:
    """Gives an empty folder, whose `parts` then replace those of `out`. The first arrives last."""
    out.mkdir(parents=True, exist_ok=True)
    for abandoned in out.glob(f"{_UNFINISHED}*"):
        rmtree(abandoned)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=out) as unfinished:
        made = Path(unfinished)
        yield made
        for name in parts:
            if (out / name).exists():
                (out / name).rename(made / f"old-{name}")
        for name in reversed(parts):
            (made / name).rename(out / name)
