"""Commands that fill the inbox and total the outcomes."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import complain, one_line_errors, printable, with_progress
from woundtrack.cli.server import DataOption
from woundtrack.core.errors import InputError

commands = typer.Typer()


def _month(name: str, words: str) -> object:
    return typer.Option(name, formats=["%Y-%m"], metavar="YYYY-MM", help=words)


@commands.command()
def inbox(
    paths: Annotated[list[Path], typer.Argument(metavar="PHOTO_OR_FOLDER...")],
    data: DataOption = None,
) -> None:
    """Put photos in the inbox, to assign and confirm on the dashboard."""
    from woundtrack.cli.batch import find_photos
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.inbox import InboxFullError, list_waiting, receive_photo
    from woundtrack.records.model_sets import active_models

    added = failed = 0
    with one_line_errors():
        clinic, actor = open_clinic(data, create=False), system_actor()
        models = active_models(clinic)
        for source in with_progress(list(find_photos(paths)), "Adding"):
            try:
                if source.is_dir():
                    raise InputError(f"{source}: the folder holds no photos")
                receipt = receive_photo(clinic, actor, source, str(source), models)
            except InputError as error:
                complain(error)
                failed += 1
                if isinstance(error, InboxFullError):
                    break
            else:
                added += receipt.is_new
                if not receipt.is_new:
                    typer.echo(printable(f"{source}: {receipt.words}"))
        waiting = list_waiting(clinic, actor)
    undated = sum(photo.day is None for photo in waiting)
    typer.echo(
        f"Added {added:,}. Waiting in the inbox: {len(waiting):,}, {undated:,} with no date."
    )
    raise typer.Exit(1 if failed else 0)


@commands.command()
def outcomes(
    first: Annotated[datetime | None, _month("--from", "The first month to count.")] = None,
    last: Annotated[datetime | None, _month("--to", "The last month to count.")] = None,
    wound_type: Annotated[
        str | None, typer.Option("--type", help="One wound type, such as venous or diabetic_foot.")
    ] = None,
    data: DataOption = None,
) -> None:
    """Print the clinic's outcomes. They name no patient."""
    from woundtrack.cli.outcome_printout import print_outcomes
    from woundtrack.core.healing.findings import WoundType
    from woundtrack.core.healing.outcomes import Period
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.outcomes import get_outcomes

    with one_line_errors():
        name = "_".join((wound_type or "").lower().replace("-", " ").split())
        if name and name not in list(WoundType):
            raise InputError(f"--type is one of {', '.join(WoundType)}")
        if first and last and first > last:
            raise InputError(f"--from {first:%Y-%m} is after --to {last:%Y-%m}.")
        period = Period((first or datetime.min).date(), (last or datetime.max).date())
        clinic, kind = open_clinic(data, create=False), WoundType(name) if name else None
        print_outcomes(get_outcomes(clinic, system_actor(), period, kind))
