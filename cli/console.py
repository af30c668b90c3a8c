"""How commands talk to the person who ran them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import typer

from woundtrack.core.errors import InputError

if TYPE_CHECKING:
    from woundtrack.research.score_tables import Table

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
        if isinstance(error, OSError) and error.filename:
            complain(f"{error.filename2 or error.filename}: {error.strerror}")
        else:
            complain(error)
        raise typer.Exit(1) from error


def with_progress(items: Sequence[T], description: str) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not console.is_terminal
    )


def print_table(table: "Table") -> None:
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as Grid

    headings = ("\n".join(printable(heading).split(" ", 1)) for heading in table.headings)
    columns = [Column(heading, overflow="fold", no_wrap=True) for heading in headings]
    columns[0].no_wrap = False
    grid = Grid(*columns, box=None, collapse_padding=True, pad_edge=False)
    for row in table.rows:
        grid.add_row(*("\n".join(map(printable, cell.split("\n"))) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    # Any narrower, and digits would be cut off.
    console.width = max(console.width, 80)
    console.print("", grid, "", *table.notes, sep="\n")
