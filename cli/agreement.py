"""The command that compares raters."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors, print_table, printable, with_progress

commands = typer.Typer()


@commands.command()
def agreement(
    folder: Annotated[Path, typer.Argument(help="Label Studio JSON exports, one a rater.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    all_labels: Annotated[
        bool, typer.Option("--all-labels", help="Take shares of all labels, not the three tissues.")
    ] = False,
    only_marked: Annotated[
        bool,
        typer.Option(
            "--only-marked", help="For a tissue's ICC, count only photos where all marked it."
        ),
    ] = False,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=MEANING", help="Such as callus=outside. May be repeated."),
    ] = None,
) -> None:
    """Measure how far raters agree on outlines, tissues and tissue shares."""
    from woundtrack.research.agreement.exports import read_exports
    from woundtrack.research.agreement.figures import ShareRule
    from woundtrack.research.agreement.report import write_report
    from woundtrack.research.agreement.tables import agreement_tables

    with one_line_errors():
        panel, rule = read_exports(folder, label or ()), ShareRule(all_labels, only_marked)
        summary = write_report(panel, rule, out, partial(with_progress, description="Comparing"))
    typer.echo(f"Raters: {len(panel.raters)}. Photos rated by all: {len(panel.photos):,}.")
    for title, table in agreement_tables(summary).items():
        if table.rows:
            typer.echo(f"\n{title}")
            print_table(table)
    for note in summary["notes"]:
        typer.echo(f"note: {printable(note)}")
    typer.echo(f"Wrote {printable(out)}.")
