"""Commands that make, check and split data sets."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import complain, one_line_errors, printable, with_progress

commands = typer.Typer()
dataset = typer.Typer(help="Make, check and split sets of labelled photos.", no_args_is_help=True)
commands.add_typer(dataset, name="dataset")

DatasetArgument = Annotated[Path, typer.Argument(help="A folder with index.csv, images and masks.")]


class DrawnOn(StrEnum):
    UPRIGHT = "upright"
    STORED = "stored"


@contextmanager
def a_line_a_fault() -> Iterator[None]:
    from woundtrack.research.datasets import FaultsError

    with one_line_errors():
        try:
            yield
        except FaultsError as error:
            for fault in error.faults:
                complain(fault)
            typer.echo(error.outcome, err=True)
            raise typer.Exit(1) from error


@dataset.command("import")
def import_(
    photos: Annotated[Path, typer.Argument(help="A folder of photos, with any subfolders.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the data set.")],
    wound: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Masks where non-zero is wound.")
    ] = None,
    tissue: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Indexed or colour-coded masks.")
    ] = None,
    label_studio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A JSON export of polygons.")
    ] = None,
    coco: Annotated[
        Path | None, typer.Option(metavar="FILE", help="COCO polygons or run lengths.")
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=MEANING",
            help="Such as 2=slough, '#ff0000=granulation' or callus=outside. May be repeated.",
        ),
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(
            metavar="numbers|study|clinical", help="Masks in woundtrack's numbers or colours."
        ),
    ] = None,
    group: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="What names the patient: folder, or an export's field."),
    ] = None,
    rater: Annotated[str | None, typer.Option(help="Whose Label Studio annotations.")] = None,
    drawn_on: Annotated[
        DrawnOn | None, typer.Option(help="Whether the labelling tool followed EXIF rotation.")
    ] = None,
    unmarked_is_empty: Annotated[
        bool,
        typer.Option("--unmarked-is-empty", help="A COCO image with no annotation has no wound."),
    ] = False,
) -> None:
    """Make a data set from photos, and masks, Label Studio polygons or COCO."""
    from collections import Counter

    from woundtrack.research.importing.meanings import Meanings
    from woundtrack.research.importing.writer import Sources, import_dataset

    with a_line_a_fault():
        sources = Sources(
            *(photos, Meanings(label or (), key), wound, tissue, label_studio, coco),
            rater=rater,
            group=group,
            drawn_on=drawn_on.value if drawn_on else None,
            unmarked_is_empty=unmarked_is_empty,
        )
        rows = import_dataset(sources, out, partial(with_progress, description="Importing"))
    typer.echo(f"Wrote {printable(out)}: {_counted(Counter(row['split'] for row in rows))}.")
    if not all(row["group"] for row in rows):
        typer.echo("Name each photo's patient in the group column of index.csv before splitting.")


@dataset.command()
def check(folder: DatasetArgument) -> None:
    """Name every missing file, wrong size, unknown label, and photo or patient in two splits."""
    from woundtrack.research.dataset_check import check_dataset

    with one_line_errors():
        report = check_dataset(folder, partial(with_progress, description="Checking"))
    for kind, lines in (("note", report.notes), ("fault", report.faults)):
        for line in lines:
            typer.echo(f"{kind}: {printable(line)}")
    typer.echo(f"Photos: {_counted(report.splits) or 0}. Faults: {len(report.faults)}.")
    raise typer.Exit(1 if report.faults else 0)


@dataset.command()
def split(
    folder: DatasetArgument,
    test: Annotated[float, typer.Option(help="The share of photos to test on.")] = 0.25,
    val: Annotated[float, typer.Option(help="The share to choose settings on.")] = 0,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite an earlier split.")] = False,
) -> None:
    """Fill index.csv's split column, by patient and with the same mix of tissues on each side."""
    from woundtrack.research.datasets import read_cases
    from woundtrack.research.splits import split_dataset

    with one_line_errors():
        typer.echo(f"Photos: {_counted(split_dataset(folder, test, val, seed, replace))}.")
        if alone := sum(not case.columns["group"] for case in read_cases(folder)):
            typer.echo(f"{alone} have no group, so each counted as a patient of its own.")


def _counted(splits: Mapping[str, int]) -> str:
    return ", ".join(f"{n} {printable(split) or 'in no split'}" for split, n in splits.items())
