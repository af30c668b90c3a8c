"""Commands for training model sets."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors
from woundtrack.core.errors import InputError

commands = typer.Typer()


@commands.command()
def train(
    data: Annotated[Path, typer.Argument(help="A folder of data sets.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the model set.")],
    recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, the shipped set's recipe.")
    ] = None,
    work: Annotated[
        Path, typer.Option(metavar="DIR", help="For checkpoints, so that a stopped run goes on.")
    ] = Path("runs"),
) -> None:
    """Train a model set. Needs the research extra."""
    with one_line_errors():
        if not find_spec("lightning"):
            raise InputError('training needs the research extra: pip install ".[research]"')
        from woundtrack.research.training.recipe import SHIPPED_RECIPE, read_recipe
        from woundtrack.research.training.train import train as run

        run(data, read_recipe(recipe or SHIPPED_RECIPE), out, work)
    typer.echo(f"Wrote {out}. Use it with --models {out}.")
