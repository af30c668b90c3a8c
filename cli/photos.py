"""Commands for photos and markers. Each imports its work when it runs, so `--help` is instant."""

import math
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors
from woundtrack.core.palette import Palette

commands = typer.Typer()

ModelsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A model set to use in place of the shipped one.")
]


def _numbers(text: str | None, count: int, option: str) -> list[float] | None:
    if text is None:
        return None
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != count:
        raise typer.BadParameter(f"give {count} numbers with commas between", param_hint=option)
    return numbers


@commands.command()
def analyze(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO_OR_FOLDER...", readable=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    outline: Annotated[
        Path | None,
        typer.Option(
            metavar="MASK",
            help="A mask in place of the model's outline (non-zero is wound), or a folder of "
            "STEM.png masks.",
        ),
    ] = None,
    models: ModelsOption = None,
    ruler: Annotated[
        str | None,
        typer.Option(metavar="X,Y,X,Y,CM", help="Scale from two points and their distance."),
    ] = None,
    rectangle: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y,...,CM,CM", help="Scale from a rectangle's four corners and two sides."
        ),
    ] = None,
    head: Annotated[
        float, typer.Option(metavar="DEGREES", help="Where the head lies, clockwise from the top.")
    ] = 0,
    palette: Annotated[
        Palette, typer.Option(envvar="WOUNDTRACK_PALETTE", help="The overlay's colours.")
    ] = Palette.CLINICAL,
) -> None:
    """Outline and measure the wounds in photos."""
    if ruler and rectangle:
        raise typer.BadParameter("give --ruler or --rectangle, not both")
    if not math.isfinite(head):
        raise typer.BadParameter("give an angle", param_hint="--head")
    points = _numbers(ruler, 5, "--ruler"), _numbers(rectangle, 10, "--rectangle")

    from woundtrack.cli.batch import Request, find_photos, run_batch
    from woundtrack.cli.results import ResultFolder
    from woundtrack.core.pipeline import open_models

    with one_line_errors():
        request = Request(open_models(models), outline, head, *points, palette)
        sources = list(find_photos(photos))
        request.check_fits(sources)
        failures = run_batch(sources, request, ResultFolder(out))
    raise typer.Exit(1 if failures else 0)


@commands.command()
def marker(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A .pdf sheet to print, or a .png of one card.")
    ],
) -> None:
    """Make the card that gives photos their scale."""
    from woundtrack.core.card_sheet import write_card

    with one_line_errors():
        write_card(out)
    typer.echo(f"Wrote {out}. Print it at 100% and check the bar with a ruler.")
