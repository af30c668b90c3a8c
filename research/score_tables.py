"""Scores and comparisons in words, the same in a terminal and on a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from woundtrack.core.wording import TISSUE_NAMES, UNKNOWN
from woundtrack.research.comparison import WILCOXON, Comparison, Difference
from woundtrack.research.scores import GOOD_DICE, MEAN

_REGIONS = {
    "wound": "Wound",
    **{tissue.name.lower(): name for tissue, name in TISSUE_NAMES.items()},
    MEAN: "Tissue mean",
}
_SCORES = {
    "dice_pooled": "Dice pooled",
    "dice_per_photo": "Dice per photo",
    "iou_pooled": "IoU pooled",
    "iou_per_photo": "IoU per photo",
    "share_error": "Share error",
}
_UNITS = {"photo": "photos", "group": "groups (patients)"}


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A cell's second line is its interval."""
    notes: Sequence[str]


def describe_run(metrics: Mapping[str, Any]) -> str:
    departures = {
        "true outline given": metrics["outline_given"],
        "true boxes": metrics["true_boxes"],
        "no intersection": not metrics["intersect"],
        "model-labelled truth": metrics.get("model_labelled"),
    }
    what = f"{metrics['model_version']} on {' + '.join(metrics['datasets'])}, {metrics['split']}"
    return ", ".join([what, *filter(departures.get, departures)])


def score_table(summary: Mapping[str, Any]) -> Table:
    regions = {name: summary[key] for key, name in _REGIONS.items() if key in summary}
    keys = [key for key in _SCORES if any(key in scores for scores in regions.values())]
    rows = [
        [name, *(_estimate(scores, key) for key in keys), _missed(scores), _invented(scores)]
        for name, scores in regions.items()
    ]
    unit, count = summary["resampled"]["unit"], summary["resampled"]["count"]
    notes = [
        f"Photos: {summary['photos']}. "
        + (
            f"Under each score is its 95% interval, from resampling {count} {_UNITS[unit]}."
            if count > 1
            else f"One {unit} gives no interval."
        )
    ]
    if MEAN in summary:
        tissues = ", ".join(summary[MEAN]["tissues"]) or "none"
        notes.append(f"Mean Dice and IoU are over the tissues in the truth: {tissues}.")
    if check := summary.get("check"):
        notes.append(
            f"Outlines under Dice {GOOD_DICE}: {check['poor']}, of which {check['caught']} were "
            f"flagged for checking. Flagged in all: {check['flagged']}."
        )
    return Table(["", *map(_SCORES.__getitem__, keys), "Missed", "Invented"], rows, notes)


def subgroup_table(column: str, summaries: Mapping[str, Mapping[str, Any]]) -> Table:
    keys = [key for key in _REGIONS if any(key in summary for summary in summaries.values())]
    rows = [
        [value, str(own["photos"]), *(_estimate(own.get(k, {}), "dice_per_photo") for k in keys)]
        for value, own in summaries.items()
    ]
    return Table([column, "Photos", *map(_REGIONS.__getitem__, keys)], rows, ["Dice per photo."])


def comparison_table(comparison: Comparison) -> Table:
    headings = ["", "Pairs", "First", "Second", "Second − first", "Shapiro p", "Test", "p (Holm)"]
    rows = [[measure.label, *_cells(one)] for measure, one in comparison.differences.items()]
    notes = [
        f"Photos in both runs: {comparison.photos}. Under each difference is its 95% interval."
    ]
    if comparison.unit == "group":
        notes.append("A pair is the mean of one group (patient), whose photos are not independent.")
    if any(one.test == WILCOXON for one in comparison.differences.values()):
        notes.append("Wilcoxon tests ranks, so it may disagree with the mean and its interval.")
    if any(comparison.unpaired):
        first, second = comparison.unpaired
        notes.append(
            f"Left out: {first} photos only in the first, and {second} only in the second."
        )
    return Table(headings, rows, notes)


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |"
        for row in (headings, ["---"] * len(headings), *rows)
    )


def score_text(score: float | None) -> str:
    """NaN, like None, is undefined."""
    return UNKNOWN if score is None or score != score else f"{score:z.3f}"


def _cells(one: Difference) -> list[str]:
    interval = "\n{:+.3f} to {:+.3f}".format(*one.interval) if one.interval else ""
    p = _p(one.p) + (f"\n({_p(one.p_holm)})" if one.p is not None else "")
    means = map(score_text, (one.first, one.second))
    return [
        str(one.pairs),
        *means,
        f"{one.difference:+.3f}{interval}",
        _p(one.shapiro_p),
        one.test,
        p,
    ]


def _p(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else score_text(p)


def _estimate(scores: Mapping[str, Any], key: str) -> str:
    interval = scores.get(f"{key}_interval")
    return score_text(scores.get(key)) + ("\n{:.2f}–{:.2f}".format(*interval) if interval else "")


def _missed(scores: Mapping[str, Any]) -> str:
    return f"{scores['missed']} of {scores['photos']}" if "missed" in scores else UNKNOWN


def _invented(scores: Mapping[str, Any]) -> str:
    return str(scores.get("invented", UNKNOWN))
