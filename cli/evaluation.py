"""Commands for scoring model sets."""

import json
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors, with_progress
from woundtrack.cli.photos import ModelsOption
from woundtrack.core.errors import InputError

commands = typer.Typer()


@commands.command()
def evaluate(
    dataset: Annotated[Path, typer.Argument(help="A folder with index.csv, images and masks.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write metrics.json.")],
    split: Annotated[str, typer.Option(help="Which rows of index.csv to score.")] = "test",
    models: ModelsOption = None,
    outline_given: Annotated[
        bool, typer.Option("--outline-given", help="Score tissue inside the true outline.")
    ] = False,
    model_labelled: Annotated[
        bool, typer.Option("--model-labelled", help="Score on research/labels, to compare models.")
    ] = False,
) -> None:
    """Score a model set against labelled photos."""
    from woundtrack.core.pipeline import open_models
    from woundtrack.research.datasets import read_cases
    from woundtrack.research.evaluation import assess_cases, score_run

    with one_line_errors():
        cases, model_set = read_cases(dataset, split, model_labelled), open_models(models)
        if not cases:
            raise InputError(f"{dataset}: no photo is in the {split} split")
        out.mkdir(parents=True, exist_ok=True)
        results = assess_cases(
            with_progress(cases, "Scoring"), model_set, outline_given=outline_given
        )
        scores = score_run(results)
        if outline_given:
            del scores["wound"], scores["check"]
        how = {"split": split, "outline_given": outline_given, "model_labelled": model_labelled}
        text = json.dumps({"model_version": model_set.version, **how, **scores}, indent=2)
        (out / "metrics.json").write_text(text + "\n")
    typer.echo(text)
