"""Commands that give a clinic a model set of its own."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors, print_table, printable
from woundtrack.cli.datasets import a_line_a_fault
from woundtrack.cli.exports import export
from woundtrack.cli.photos import ModelsOption
from woundtrack.cli.research import Work, need_research_extra
from woundtrack.cli.server import DataOption
from woundtrack.core.errors import InputError

commands = typer.Typer()


@export.command()
def dataset(
    out: Annotated[Path, typer.Option(metavar="PATH", help="A new folder for the data set.")],
    data: DataOption = None,
) -> None:
    """Confirmed outlines with crops of their photos, and no names or dates, to tune a model on."""
    from woundtrack.exchange.dataset import export_dataset
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        done = export_dataset(open_clinic(data, create=False), system_actor(), out.expanduser())
    typer.echo(
        f"Wrote {printable(out)}. Patients: {done.patients:,}. Crops: {done.splits.total():,} "
        f"({done.splits['train']:,} train, {done.splits['test']:,} test, {done.edited:,} edited)."
    )
    if done.without_wound:
        typer.echo(f"Photos left out, since no wound is outlined: {done.without_wound:,}.")
    if done.missing:
        typer.echo(f"Photos left out, since a file is lost: {done.missing:,}. `verify` names them.")
    if not done.splits["test"]:
        typer.echo("There are too few patients to hold any out, so a tuned set cannot be judged.")
    typer.echo("Look through its images before it leaves the clinic: a tattoo would still show.")


@commands.command()
def tune(
    dataset: Annotated[Path, typer.Argument(help="A data set, such as `export dataset` writes.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the set here, and not among the clinic's."),
    ] = None,
    data: DataOption = None,
    name: Annotated[
        str | None, typer.Option(help="The new set's name, if not that of --out or tuned-DATE.")
    ] = None,
    models: ModelsOption = None,
    split: Annotated[str, typer.Option(help="The held-out rows to report on.")] = "test",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same set.")] = 0,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the views.")] = 6,
    views: Annotated[
        int | None, typer.Option(min=1, help="How many training views, if not 24 a photo.")
    ] = None,
    work: Work = Path("runs"),
) -> None:
    """Tune a model set on your own photos, and compare old and new. Needs the research extra."""
    if out and data:
        raise typer.BadParameter("give either it or --data", param_hint="--out")
    with a_line_a_fault():
        need_research_extra()
        name = name or (out.resolve().name if out else f"tuned-{date.today()}")
        folder = out.expanduser() if out else _among_the_clinics(data, name)

        from woundtrack.models.model_set import SHIPPED
        from woundtrack.research.training.tune import Options
        from woundtrack.research.training.tune import tune as run

        options = Options(name, split.lower(), seed, epochs, views)
        report = run(dataset, models or SHIPPED, folder, work, options)
    print_table(report.table)
    typer.echo(f"\n{report.verdict}\n\nWrote {printable(folder)}.")
    if not out:
        typer.echo("Nothing changes until an administrator switches to it, under Administration.")


def _among_the_clinics(data: Path | None, name: str) -> Path:
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.model_sets import SHIPPED_NAME, model_sets_dir

    if name.casefold() == SHIPPED_NAME:
        raise InputError(f"the name {SHIPPED_NAME} is taken")
    folder = model_sets_dir(open_clinic(data, create=False)) / name
    if folder.exists():
        raise InputError(f"the clinic already has a set called {name}. Give another --name.")
    return folder
