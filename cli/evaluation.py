"""Commands that score model sets, compare runs, and hand both to the dashboard."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from woundtrack.cli.console import one_line_errors, print_table, printable, with_progress
from woundtrack.cli.datasets import a_line_a_fault
from woundtrack.cli.photos import ModelsOption
from woundtrack.cli.server import DataOption

commands = typer.Typer()
workspace = typer.Typer(help="What the dashboard's research pages offer.", no_args_is_help=True)
commands.add_typer(workspace, name="workspace")

RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A folder from evaluate.")]


@commands.command()
def evaluate(
    datasets: Annotated[
        list[Path], typer.Argument(metavar="DATASET...", help="Several are pooled into one run.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the run.")],
    split: Annotated[str, typer.Option(help="Which rows of index.csv to score.")] = "test",
    models: ModelsOption = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Also score each value of it. May be repeated."),
    ] = None,
    outline_given: Annotated[
        bool, typer.Option("--outline-given", help="Score tissue inside the true outline.")
    ] = False,
    true_boxes: Annotated[
        bool, typer.Option("--true-boxes", help="Crop around the true wounds, not those detected.")
    ] = False,
    no_intersection: Annotated[
        bool, typer.Option("--no-intersection", help="Score tissue without the wound mask.")
    ] = False,
    model_labelled: Annotated[
        bool, typer.Option("--model-labelled", help="Score on research/labels, to compare models.")
    ] = False,
) -> None:
    """Score a model set against labelled photos."""
    from woundtrack.core.pipeline import open_models
    from woundtrack.research import evaluation
    from woundtrack.research.score_tables import describe_run, score_table, subgroup_table

    with a_line_a_fault():
        setup = evaluation.Setup(outline_given, true_boxes, not no_intersection)
        metrics = evaluation.evaluate(
            evaluation.cases_to_score(datasets, split, model_labelled),
            open_models(models),
            out,
            setup,
            by=[*[evaluation.SET] * (len(datasets) > 1), *(by or ())],
            about={"model_labelled": model_labelled},
            progress=with_progress,
        ).metrics
    typer.echo(printable(describe_run(metrics)))
    print_table(score_table(metrics))
    for column, summaries in metrics["by"].items():
        print_table(subgroup_table(column, summaries))
    for note in metrics["notes"]:
        typer.echo(f"note: {printable(note)}")
    typer.echo(f"Wrote {printable(out)}.")


@commands.command()
def compare(
    first: RunArgument,
    second: RunArgument,
    each_photo: Annotated[
        bool, typer.Option("--each-photo", help="Treat one patient's photos as independent.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as JSON.")] = None,
) -> None:
    """Test whether two runs differ: Shapiro-Wilk, then a paired t-test or Wilcoxon."""
    from woundtrack.research.comparison import compare_runs
    from woundtrack.research.runs import read_run
    from woundtrack.research.score_tables import comparison_table, describe_run

    with one_line_errors():
        runs = read_run(first), read_run(second)
        comparison = compare_runs(*runs, each_photo)
        if out:
            scores = {measure.key: asdict(one) for measure, one in comparison.differences.items()}
            out.write_text(json.dumps(vars(comparison) | {"differences": scores}, indent=2) + "\n")
    for which, run in zip(("First", "Second"), runs, strict=True):
        typer.echo(f"{which}: {printable(describe_run(run.metrics))}")
    print_table(comparison_table(comparison))


@workspace.command()
def add(
    folder: Annotated[Path, typer.Argument(help="A data set, or a run from evaluate.")],
    name: Annotated[str | None, typer.Option(help="By default, the folder's.")] = None,
    data: DataOption = None,
) -> None:
    """Copy a data set or a run to where the dashboard's research pages find it."""
    from woundtrack.records.clinic import open_clinic
    from woundtrack.research.workspace import Workspace
    from woundtrack.research.workspace_entries import add_to_workspace

    with one_line_errors():
        copy = add_to_workspace(Workspace(open_clinic(data).data_dir), folder, name)
    typer.echo(f"Copied it to {printable(copy)}. Delete that folder to take it out again.")
