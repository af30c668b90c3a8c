"""Commands for training model sets."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors
from woundtrack.cli.datasets import a_line_a_fault
from woundtrack.core.errors import InputError

commands = typer.Typer()

Data = Annotated[Path, typer.Argument(help="The folder that the recipe's data sets are in.")]
RecipeName = Annotated[
    str,
    typer.Option(metavar="FILE", help="A file, or a bundled one, such as shipped or study."),
]
Work = Annotated[
    Path, typer.Option(metavar="DIR", help="For checkpoints, so that a stopped run goes on.")
]
Devices = Annotated[
    int, typer.Option(min=1, help="For a study recipe: how many GPUs, or else CPU processes.")
]


@commands.command()
def train(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the model set.")],
    recipe: RecipeName = "shipped",
    work: Work = Path("runs"),
    devices: Devices = 1,
) -> None:
    """Train a model set. Needs the research extra."""
    with a_line_a_fault():
        need_research_extra()
        from woundtrack.research.training.recipe import find_recipe, read_recipe, read_toml
        from woundtrack.research.training.study.recipe import StudyRecipe, is_study

        if is_study(path := find_recipe(recipe)):
            from woundtrack.research.training.study.school import School
            from woundtrack.research.training.study.train import train as train_study

            train_study(School(data, read_toml(path, StudyRecipe), work, devices), out)
        elif devices > 1:
            raise InputError("only a study recipe trains on several devices")
        else:
            from woundtrack.research.training.train import train as run

            run(data, read_recipe(path), out, work)
    typer.echo(f"Wrote {out}. Use it with --models {out}.")


@commands.command()
def ablate(
    data: Data,
    recipe: RecipeName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write each run's scores.")],
    split: Annotated[str, typer.Option(help="Which rows of index.csv to score.")] = "val",
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model set to compare with, if not the shipped one."),
    ] = None,
    work: Work = Path("runs"),
    devices: Devices = 1,
) -> None:
    """Train and score every row of a study recipe's ablation. Needs the research extra."""
    with a_line_a_fault():
        need_research_extra()
        from woundtrack.core.pipeline import open_models
        from woundtrack.research.training.recipe import find_recipe, read_toml
        from woundtrack.research.training.study.ablation import Ablation
        from woundtrack.research.training.study.recipe import StudyRecipe, is_study
        from woundtrack.research.training.study.school import School

        if not is_study(path := find_recipe(recipe)):
            raise InputError(f'{recipe}: not a study recipe, since it lacks protocol = "study"')
        school = School(data, read_toml(path, StudyRecipe), work, devices)
        Ablation(school, split, out).run(open_models(against))
    typer.echo(f"For the tables: woundtrack tabulate {out}")


@commands.command()
def tabulate(scores: Annotated[Path, typer.Argument(help="The folder that ablate wrote.")]) -> None:
    """Print an ablation's scores as Markdown tables."""
    from woundtrack.research.training.study.tables import tables

    with one_line_errors():
        typer.echo(tables(scores))


def need_research_extra() -> None:
    if not find_spec("lightning"):
        raise InputError('training needs the research extra: pip install ".[research]"')
