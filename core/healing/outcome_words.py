"""Outcomes as people read them, the same on the page and in a terminal."""

from collections import Counter
from dataclasses import dataclass

from woundtrack.core.healing.corrections import NOTABLE_AREA_PCT, Corrections
from woundtrack.core.healing.headlines import Headline
from woundtrack.core.healing.outcomes import Fate, Outcomes, Verdict
from woundtrack.core.wording import UNKNOWN, percent

_ALWAYS_SHOWN = (Fate.STILL_OPEN, Fate.AMPUTATED, Fate.DIED, Fate.TRANSFERRED)


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]


def fate_rows(outcomes: Outcomes) -> dict[str, Counter[Fate]]:
    rows = {kind.label: fates for kind, fates in outcomes.twelve_weeks.items()}
    if len(rows) > 1:
        rows["All of these"] = sum(rows.values(), Counter())
    return rows | ({"Palliative": outcomes.palliative} if outcomes.palliative else {})


def followed(fates: Counter[Fate]) -> int:
    return fates.total() - fates[Fate.TOO_RECENT]


def outcome_headlines(outcomes: Outcomes) -> list[Headline]:
    fates = sum(outcomes.twelve_weeks.values(), Counter[Fate]())
    verdicts = sum(outcomes.four_weeks.values(), Counter[Verdict]())
    edits, months = sum(outcomes.corrections.values(), Corrections()), outcomes.months
    return [
        Headline(
            "Wounds opened",
            f"{sum(one.opened for one in months):,}",
            f"{sum(one.healed for one in months):,} healed and "
            f"{sum(one.ended_otherwise for one in months):,} ended otherwise",
        ),
        Headline(
            "Healed by 12 weeks",
            _share(fates[Fate.HEALED], followed(fates)),
            f"{fates[Fate.TOO_RECENT]:,} too recent to count",
        ),
        Headline(
            "Met the four-week target",
            _met(verdicts),
            f"{verdicts[Verdict.NOT_JUDGED]:,} not judged, "
            f"{verdicts[Verdict.TOO_RECENT]:,} too recent",
        ),
        Headline("Photos edited", _share(edits.edited, edits.photos), "Of those a model outlined"),
    ]


def months_table(outcomes: Outcomes) -> Table:
    note = "A wound opens at its first confirmed visit."
    if outcomes.recurrences:
        note += f" Opened again after closing: {outcomes.recurrences:,}."
    if outcomes.unseen:
        note += f" Not counted, since they have no confirmed visit: {outcomes.unseen:,}."
    rows = [
        [f"{one.month:%b %Y}", f"{one.opened:,}", f"{one.healed:,}", f"{one.ended_otherwise:,}"]
        for one in outcomes.months
    ]
    headings = ["Month", "Opened", "Healed", "Ended otherwise"]
    return Table("Opened and healed by month", note, headings, rows)


def twelve_weeks_table(outcomes: Outcomes) -> Table:
    rows = fate_rows(outcomes)
    met_with = {*_ALWAYS_SHOWN, *(fate for fates in rows.values() for fate in fates)}
    others = [fate for fate in Fate if fate in met_with and fate is not Fate.HEALED]
    return Table(
        "Healed by 12 weeks",
        "Where each wound stood 12 weeks after its first visit. Every ending stays in the count. "
        "A wound first seen under 12 weeks ago is too recent, even if it has healed.",
        ["Wound type", "Healed", *(fate.label for fate in others)],
        [
            [
                name,
                _share(fates[Fate.HEALED], followed(fates)),
                *(f"{fates[f]:,}" if followed(fates) or fates[f] else UNKNOWN for f in others),
            ]
            for name, fates in rows.items()
        ],
    )


def four_weeks_table(outcomes: Outcomes) -> Table:
    others = [verdict for verdict in Verdict if verdict is not Verdict.MET]
    return Table(
        "The four-week target",
        "From each wound’s first whole area. One with no area to judge in days 21 to 35 is not "
        "judged, and one that has not reached day 35 is too recent.",
        ["Wound type", "Target", "Met, of those judged", *(one.label for one in others)],
        [
            [
                kind.label,
                f"{outcomes.rules.target_pct(kind, palliative=False):g}% smaller",
                _met(verdicts),
                *(f"{verdicts[one]:,}" for one in others),
            ]
            for kind, verdicts in outcomes.four_weeks.items()
        ],
    )


def corrections_table(outcomes: Outcomes) -> Table:
    return Table(
        "Corrections to the model",
        "The confirmed outline against the model’s. Changes are means over the edited photos, "
        "in either direction. A change in area is out of the larger of the two.",
        [
            *("Model", "Edited", "Change in area"),
            *(f"Over {NOTABLE_AREA_PCT}% {way}" for way in ("larger", "smaller")),
            *("Granulation", "Slough", "Eschar"),
        ],
        [[version, *_changes(edits)] for version, edits in outcomes.corrections.items()],
    )


def _changes(edits: Corrections) -> list[str]:
    count = edits.tissue_compared
    sums = edits.granulation_points, edits.slough_points, edits.eschar_points
    return [
        _share(edits.edited, edits.photos),
        f"{edits.area_pct / edits.edited:.1f}% (n = {edits.edited:,})" if edits.edited else UNKNOWN,
        f"{edits.enlarged:,}",
        f"{edits.reduced:,}",
        *(f"{total / count:.1f} points (n = {count:,})" if count else UNKNOWN for total in sums),
    ]


def _met(verdicts: Counter[Verdict]) -> str:
    return _share(verdicts[Verdict.MET], verdicts[Verdict.MET] + verdicts[Verdict.NOT_MET])


def _share(count: int, total: int) -> str:
    return f"{percent(100 * count / total)} ({count:,} of {total:,})" if total else UNKNOWN
