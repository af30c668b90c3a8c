"""An ablation's reports as Markdown. It needs no torch, and shows an unfinished one too."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from woundtrack.core.errors import InputError
from woundtrack.research.score_tables import markdown_table, score_text
from woundtrack.research.scores import MEAN, THREE
from woundtrack.research.training.study.reports import Report, read_report

NAMES = {"retinanet": "RetinaNet", "segformer": "SegFormer-B0", "deeplab": "DeepLabV3+"}
TISSUES = [tissue.name.lower() for tissue in THREE]
# By `true_boxes` and `intersect`.
SETUPS = {
    (False, True): "mean",
    (False, False): "mean, no intersection",
    (True, True): "mean, true boxes",
    (True, False): "mean, true boxes, no intersection",
}


def tables(folder: Path) -> str:
    reports = {path.stem: read_report(path) for path in sorted(folder.glob("*.json"))}
    if not reports:
        raise InputError(f"{folder}: it holds no run's scores")
    try:
        origins = {(one["recipe"], one["split"]): name for name, one in reports.items()}
        if len(origins) > 1:
            first, second, *_ = origins.values()
            raise InputError(
                f"{folder}: {first}.json and {second}.json are of different recipes or splits."
                " Run ablate again into an empty folder. It will reuse what it has trained."
            )
        [(_, split)] = origins
        return "\n\n".join(filter(None, _sections(reports, split)))
    except KeyError as error:
        raise InputError(
            f"{folder}: a file there lacks {error}, so ablate did not write it"
        ) from error


def _sections(reports: dict[str, Report], split: str) -> Iterator[str]:
    def named(start: str) -> list[Report]:
        return [report for name, report in reports.items() if name.startswith(start)]

    yield _networks(named("network-"))
    for detector in named("detector"):
        yield _table(
            f"Detection on `{split}`: average precision at IoU 0.75",
            ["set", "photos", "wound", "pasted marker", "mAP"],
            (
                [
                    name,
                    one["photos"],
                    *(score_text(one[key]) for key in ("wound", "marker", "mean")),
                ]
                for name, one in detector["sets"].items()
            ),
        )
    rows = sorted(named("row-"), key=lambda row: (row["architecture"], len(row["pretraining"])))
    for name in dict.fromkeys(result["set"] for row in rows for result in row["results"]):
        yield _ablation(rows, name, split)
    yield _pipelines(named("pipeline-study") + named("pipeline-other"), split)


def _networks(networks: Sequence[Report]) -> str:
    return _table(
        "The runs, scored on the photos that stopped them: mAP for boxes, and otherwise mean Dice",
        ["network", "learns", "started from", "setting", "photos", "steps", "minutes", "score"],
        (
            [
                NAMES[one["architecture"]],
                one["task"] + f" of {' + '.join(one['sets'])}" * (one["task"] == "wound"),
                ", then ".join(filter(None, [one["started_from"], " + ".join(one["pretraining"])])),
                "{side} px, batch {batch}, rate {learning_rate:g}".format_map(one),
                one["photos"],
                one["steps"],
                f"{one['seconds'] / 60:.1f}",
                score_text(one["scores"]["mean"]),
            ]
            for one in networks
        ),
    )


def _ablation(rows: Sequence[Report], name: str, split: str) -> str:
    lines = []
    for row in rows:
        results = {
            (one["true_boxes"], one["intersect"]): one
            for one in row["results"]
            if one["set"] == name
        }
        usual = results[False, True]
        lines.append(
            [
                NAMES[row["architecture"]],
                " + ".join(row["pretraining"]) or "none",
                *(_score(usual, tissue) for tissue in TISSUES),
                *(_dice_and_interval(results[setup], MEAN) for setup in SETUPS),
            ]
        )
    return _table(
        f"Ablation on {name} `{split}`, {usual['photos']} photos: pooled Dice",
        ["tissue network", "wound pre-training", *TISSUES, *SETUPS.values()],
        lines,
    )


def _pipelines(pipelines: Sequence[Report], split: str) -> str:
    lines = [
        [
            one["set"],
            one["photos"],
            pipeline["model_version"].rpartition("-")[0],
            _dice_and_interval(one, "wound"),
            _score(one, "wound", "dice_per_photo"),
            one["wound"]["missed"],
            *(_score(one, tissue) for tissue in TISSUES),
            _score(one, MEAN, "share_error"),
        ]
        for pipeline in pipelines
        for one in pipeline["results"]
    ]
    return _table(
        f"Whole pipelines on `{split}`: pooled Dice",
        [
            "set",
            "photos",
            "model set",
            "wound",
            "wound, per photo",
            "missed",
            *TISSUES,
            "share error",
        ],
        sorted(lines, key=lambda line: line[0]),
    )


def _score(result: Report, region: str, name: str = "dice_pooled") -> str:
    return score_text(result.get(region, {}).get(name))


def _dice_and_interval(result: Report, region: str) -> str:
    interval = result.get(region, {}).get("dice_pooled_interval")
    return _score(result, region) + (" ({:.2f}–{:.2f})".format(*interval) if interval else "")


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Nothing, where there is no row."""
    rows = list(rows)
    return f"### {title}\n\n{markdown_table(headings, rows)}" if rows else ""
