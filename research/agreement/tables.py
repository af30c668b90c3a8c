"""Agreement in words, the same in a terminal and on a page."""

from collections.abc import Mapping
from typing import Any

from woundtrack.core.wording import UNKNOWN
from woundtrack.research.agreement.votes import Region
from woundtrack.research.score_tables import Table, score_text

Summary = Mapping[str, Any]


def agreement_tables(summary: Summary) -> dict[str, Table]:
    """By title."""
    regions = {one.label: summary[one.key] for one in Region if one.key in summary}
    return {
        "Overlap": _overlap(regions),
        "Tissue shares": _shares(summary),
        "Each rater against the consensus": _against_consensus(summary, regions),
        "Each pair": _pairs(regions),
    }


def _overlap(regions: Mapping[str, Summary]) -> Table:
    rows = [
        [name, *map(score_text, (one["pairwise_iou"], one["all_rater_iou"])), f"{one['photos']:,}"]
        for name, one in regions.items()
    ]
    note = "Means over photos. Where neither of two raters marked it, there is no IoU."
    return Table(["", "Pairwise IoU", "All-rater IoU", "Photos"], rows, [note, *_why(regions)])


def _shares(summary: Summary) -> Table:
    iccs = {Region[key.upper()].label: one for key, one in summary["icc_details"].items()}
    rows = [
        [name, score_text(one["value"]), _interval(one), f"{one['photos']:,}"]
        for name, one in iccs.items()
    ]
    whole = "all labelled tissue" if summary["all_labels"] else "granulation, slough and eschar"
    photos = ", on photos where every rater marked the tissue" * summary["only_marked"]
    notes = [f"Shares of {whole}{photos}.", *_why(iccs)]
    return Table(["", "ICC(3,1)", "95% interval", "Photos"], rows, notes)


def _against_consensus(summary: Summary, regions: Mapping[str, Summary]) -> Table:
    iccs = {name: one["consensus_icc"] for name, one in regions.items()}
    rows = [
        [rater, *(score_text(one["consensus_iou"][rater]) for one in regions.values())]
        for rater in summary["raters"]
    ]
    rows.append(["ICC(3,1) of these", *(score_text(one["value"]) for one in iccs.values())])
    for end, name in enumerate(("Lower 95% limit", "Upper 95% limit")):
        ends = (one["interval"] and one["interval"][end] for one in iccs.values())
        rows.append([name, *map(score_text, ends)])
    note = (
        f"Mean IoU. The consensus is refined on {summary['refined_photos']:,} photos, and on the "
        "rest is the majority, in which each rater has a vote."
    )
    if len(summary["raters"]) % 2 == 0:
        note += " An even split is not wound, which favours those who draw it smaller."
    return Table(["", *regions], rows, [note, *_why(iccs)])


def _pairs(regions: Mapping[str, Summary]) -> Table:
    rows = [
        [" and ".join(pair[0]["raters"]), *(score_text(one["iou"]) for one in pair)]
        for pair in zip(*(one["pairs"] for one in regions.values()), strict=True)
    ]
    return Table(["", *regions], rows, ["Mean IoU."])


def _interval(icc: Summary) -> str:
    return " to ".join(map(score_text, icc["interval"])) if icc["interval"] else UNKNOWN


def _why(figures: Mapping[str, Summary]) -> list[str]:
    names: dict[str, list[str]] = {}
    for name, one in figures.items():
        if one["reason"]:
            names.setdefault(one["reason"], []).append(name.lower())
    return [f"None for {', '.join(own)}: {reason}." for reason, own in names.items()]
