"""Commands that bring a caseload in from a spreadsheet."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from woundtrack.cli.console import complain, one_line_errors, printable, with_progress
from woundtrack.cli.server import DataOption
from woundtrack.core.errors import InputError

if TYPE_CHECKING:
    from woundtrack.records.clinic import Clinic

commands = typer.Typer()
imports = typer.Typer(help="Bring in patients, wounds and past visits.", no_args_is_help=True)
commands.add_typer(imports, name="import")


class Kind(StrEnum):
    PATIENTS = "patients"
    VISITS = "visits"


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class Century(StrEnum):
    LAST = "1900"
    THIS = "2000"


@imports.command("patients", help="Import patients and their wounds from CSV or Excel.")
@imports.command("visits", help="Import past visits, with any new patients and wounds.")
def import_sheet(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False)],
    data: DataOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be added, and add nothing.")
    ] = False,
    dates: Annotated[DateOrder | None, typer.Option(help="How to read 03/04/2026.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="How to read 1,234.")] = None,
    birth_century: Annotated[Century | None, typer.Option(help="Of a birth in '15.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1252.")] = None,
) -> None:
    from woundtrack.exchange.sheets.grid import MAX_MEGABYTES
    from woundtrack.exchange.sheets.importer import SheetImport
    from woundtrack.exchange.sheets.photos import beside
    from woundtrack.exchange.sheets.report import Answers, counted
    from woundtrack.records.access import system_actor

    answers = Answers(dates, decimal, birth_century, sheet, encoding)
    with one_line_errors():
        with file.open("rb") as source:
            content = source.read(MAX_MEGABYTES * 10**6 + 1)
        with_visits = context.info_name == Kind.VISITS
        with _clinic_for(data, dry_run) as (clinic, whereabouts):
            job = SheetImport(clinic, system_actor(), content, beside(file), answers, with_visits)
            report = job.preview() if dry_run else job.run(lambda one: with_progress(one, "Photos"))
    for row, words in report.additions if dry_run and not report.blocked else ():
        typer.echo(printable(f"Row {row}: {words}"))
    for notice in report.notices:
        typer.echo(f"note: {printable(notice)}", err=True)
    for error in report.errors:
        complain(error)
    for name, question in report.questions.items():
        option = f"--{name.replace('_', '-')}"
        ways = (
            f"{option} {answer}" + (f" for {words}" if words != answer else "")
            for answer, words in question.choices.items()
        )
        complain(f"{question} Give {', or '.join(ways)}.")
    if report.blocked:
        typer.echo("Nothing was imported.", err=True)
        raise typer.Exit(1)
    done = "Would add" if dry_run else "Added"
    typer.echo(f"{done} {counted(report.new)}. Already here: {counted(report.present)}.")
    typer.echo(printable(whereabouts))  # A mistyped --data makes one.
    if report.new["photo"] and not dry_run:
        typer.echo("Each photo's outline awaits confirmation in the dashboard.")


@contextmanager
def _clinic_for(data: Path | None, dry_run: bool) -> "Iterator[tuple[Clinic, str]]":
    """With words for where it is. Where there is none, a dry run borrows an empty one."""
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.errors import NoClinicError
    from woundtrack.records.folder import DataFolder
    from woundtrack.records.storage import LOCAL, Storage

    folder = DataFolder.at(data).path
    try:
        clinic = open_clinic(folder, create=not dry_run)
    except NoClinicError:
        if Storage().database_url:  # It may hold patients, whom an empty clinic would call new.
            raise
    else:
        yield clinic, f"The clinic is in {folder}."
        return
    with TemporaryDirectory() as scratch:
        empty = open_clinic(scratch, storage=LOCAL)
        try:
            yield empty, f"There is no clinic in {folder}. Importing would make one."
        finally:
            empty.engine.dispose()


@imports.command("template")
def write_template(
    kind: Kind,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .xlsx or .csv file.")],
) -> None:
    """Write an empty sheet to fill in."""
    from woundtrack.exchange.sheets.templates import template

    with one_line_errors():
        if out.suffix.lower() not in (".csv", ".xlsx"):
            raise InputError("Name a file that ends in .xlsx or .csv.")
        with out.open("xb") as file:  # An existing one may be filled in.
            file.write(template(kind is Kind.VISITS, excel=out.suffix.lower() == ".xlsx"))
    typer.echo(f"Wrote {printable(out)}.")
