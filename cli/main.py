"""One command with subcommands."""

import io
import sys
from typing import Annotated

import typer

from woundtrack.cli import (
    agreement,
    caseload,
    datasets,
    evaluation,
    exports,
    imports,
    photos,
    research,
    server,
    tuning,
    upkeep,
    users,
)

app = typer.Typer(
    help="Outline, measure and track chronic wounds from photos. Not a medical device.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals could hold patient data.
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"woundtrack {version('woundtrack')}")
        raise typer.Exit


@app.callback()
def _start(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    # Windows gives redirected output a code page that lacks most of the world's letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


for module in (
    server,
    photos,
    caseload,
    imports,
    exports,
    users,
    upkeep,
    datasets,
    research,
    tuning,
    evaluation,
    agreement,
):
    app.add_typer(module.commands)
