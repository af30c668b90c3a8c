"""Commands that back up, restore and check a clinic."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import complain, one_line_errors, printable
from woundtrack.cli.server import DataOption
from woundtrack.core.errors import InputError

commands = typer.Typer()


@commands.command()
def backup(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The archive to write, a tar file.")],
    data: DataOption = None,
) -> None:
    """Write the whole clinic to one archive, while it works."""
    from woundtrack.records.access import system_actor
    from woundtrack.records.backup import back_up
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        made = back_up(open_clinic(data, create=False), system_actor(), out.expanduser())
    typer.echo(f"Wrote the records and {_files(made.file_count)} to {printable(out)}.")
    _fail_on(made.damage, "The clinic is damaged, so keep your earlier backups.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="An archive that backup wrote.")],
    data: DataOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the records there, keeping a copy.")
    ] = False,
    files_only: Annotated[
        bool, typer.Option("--files-only", help="Only put back missing and damaged photos.")
    ] = False,
) -> None:
    """Check an archive, and bring it into an empty clinic."""
    from woundtrack.records import restore as restoring
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        if files_only and replace:
            raise InputError("Give --files-only or --replace, not both.")
        if files_only:
            count = restoring.restore_files(open_clinic(data, create=False), system_actor(), file)
            typer.echo(f"Put back {_files(count)}. Run woundtrack verify.")
            return
        done = restoring.restore(file, data, system_actor(), replace)
    typer.echo(f"Restored the clinic as it was at {done.made_at:%Y-%m-%d %H:%M} UTC.")
    typer.echo("Accounts disabled and patients erased since are back. Disable or erase them again.")
    for path in done.kept:
        typer.echo(f"What was there before is kept in {printable(path)}.")
    if done.lost_count:
        complain(f"The backup lacked {_files(done.lost_count)}. Run woundtrack verify.")
        raise typer.Exit(1)


@commands.command()
def verify(
    data: DataOption = None,
    tidy: Annotated[
        bool, typer.Option("--tidy", help="Remove stored files that no record names.")
    ] = False,
) -> None:
    """Check the database and every stored file, and name any damage."""
    from woundtrack.records import verify as verifying
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        clinic = open_clinic(data, create=False)
        verdict = verifying.verify(clinic)
        advice = f"The clinic is damaged. {verifying.REPAIR} For the rest, see docs/backup.md."
        _fail_on(verdict.damage, advice)
        typer.echo(f"No damage in {verdict.row_count:,} rows and {_files(verdict.file_count)}.")
        if verdict.strays and tidy:
            verifying.remove_strays(clinic, system_actor(), verdict)
            typer.echo(f"Removed {_files(len(verdict.strays))} that no record names.")
        elif verdict.strays:
            typer.echo(f"--tidy would remove {_files(len(verdict.strays))} that no record names.")


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count:,} files"


def _fail_on(damage: Sequence[str], advice: str) -> None:
    if damage:
        for line in (*damage, advice):
            complain(line)
        raise typer.Exit(1)
