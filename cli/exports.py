"""Commands that hand results on."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors, printable
from woundtrack.cli.server import DataOption
from woundtrack.exchange.formats import Format, Paper, Request

commands = typer.Typer()
export = typer.Typer(help="Write confirmed results to files.", no_args_is_help=True)
commands.add_typer(export, name="export")

OutOption = Annotated[
    Path, typer.Option(metavar="PATH", help="The file to write, or a folder for one a patient.")
]
PatientOption = Annotated[
    str | None, typer.Option(metavar="RECORD", help="Only the patient with this record number.")
]
WoundOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="With --patient, only this wound: its name, or its number on the patient's page.",
    ),
]


@export.command()
def csv(
    out: OutOption,
    data: DataOption = None,
    patient: PatientOption = None,
    wound: WoundOption = None,
) -> None:
    """One row a visit. A PATH that ends in .xlsx gives Excel."""
    kind = Format.EXCEL if out.suffix.lower() == Format.EXCEL.suffix else Format.CSV
    _export(Request(kind), out, data, patient, wound)


@export.command()
def pdf(
    out: OutOption,
    data: DataOption = None,
    patient: PatientOption = None,
    wound: WoundOption = None,
    paper: Annotated[
        Paper, typer.Option(case_sensitive=False, help="The size of the pages.")
    ] = Paper.A4,
) -> None:
    """Reports to print: in one file if PATH ends in .pdf, or else one a patient in that folder."""
    _export(Request(Format.PDF, paper), out, data, patient, wound)


@export.command()
def fhir(
    out: OutOption,
    data: DataOption = None,
    patient: PatientOption = None,
    wound: WoundOption = None,
    photos: Annotated[bool, typer.Option(help="Put the measured photos in the bundle.")] = True,
) -> None:
    """A FHIR R4 transaction bundle, which is safe to send twice."""
    _export(Request(Format.FHIR, photos=photos), out, data, patient, wound)


@export.command()
def note(
    out: OutOption,
    data: DataOption = None,
    patient: PatientOption = None,
    wound: WoundOption = None,
    day: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="That day's visits, not the latest."
        ),
    ] = None,
) -> None:
    """Each wound's latest visit in plain text, to paste into another record system."""
    _export(Request(Format.NOTE, day=day.date() if day else None), out, data, patient, wound)


def _export(
    request: Request, out: Path, data: Path | None, patient: str | None, wound: str | None
) -> None:
    if wound is not None and patient is None:
        raise typer.BadParameter("give --patient too", param_hint="--wound")

    from woundtrack.exchange.destinations import save_export
    from woundtrack.exchange.subjects import find_subject
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic

    with one_line_errors():
        clinic, actor = open_clinic(data, create=False), system_actor()
        subject = None if patient is None else find_subject(clinic, actor, patient, wound)
        count = save_export(clinic, actor, request, subject, out.expanduser())
    typer.echo(f"Wrote {count:,} {'file' if count == 1 else 'files'}: {printable(out)}")
