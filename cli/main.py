"""One command with subcommands."""

import io
import sys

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


@app.callback()
def _start() -> None:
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
