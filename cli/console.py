"""How commands talk to the person who ran them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import typer

from woundtrack.core.errors import InputError

T = TypeVar("T")


def printable(text: object) -> str:
    """One line with no control characters, whatever a file is called."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def complain(error: object) -> None:
    typer.echo(f"error: {printable(error)}", err=True)


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        complain(error)
        raise typer.Exit(1) from error


def with_progress(items: Sequence[T], description: str) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not console.is_terminal
    )
