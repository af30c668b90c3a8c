"""A patient's wounds as episodes, followed through merges, splits and reopenings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from woundtrack.core.healing.outcomes import Ending, Episode, Fate, ending_of_parts
from woundtrack.records.inputs import WoundState
from woundtrack.records.views import WoundChart


@dataclass(frozen=True)
class _Spell:
    """One wound between two reopenings."""

    chart: WoundChart
    reopened_on: date | None
    closure: Ending | None
    """None for the last, whose end is the wound's state."""

    def holds(self, day: date) -> bool:
        last = self.closure.day if self.closure else date.max
        return (self.reopened_on or date.min) <= day <= last


class Lineage:
    """Of one patient's wounds, none voided."""

    def __init__(self, charts: Sequence[WoundChart]) -> None:
        self._wounds = {chart.wound.id: chart.wound for chart in charts}
        self._spells: dict[str, list[_Spell]] = {}
        for chart in charts:
            starts = (None, *(end.reopened_on for end in chart.closures))
            pairs = zip(starts, (*chart.closures, None), strict=True)
            self._spells[chart.wound.id] = [_Spell(chart, *pair) for pair in pairs]

    def episodes(self) -> Iterator[Episode]:
        """The parts of a split wound go on with its episode."""
        for spells in self._spells.values():
            whole = self._wounds.get(spells[0].chart.wound.split_from or "")
            is_part = whole is not None and whole.state is WoundState.SPLIT
            yield from map(self._episode, spells[is_part:])

    def _episode(self, spell: _Spell) -> Episode:
        wound, progress = spell.chart.wound, spell.chart.progress
        first_seen = self._first_seen(spell)
        merges = [one.ended_on for one in self._wounds.values() if one.merged_into == wound.id]
        # From a merge on, sizes are of another wound.
        cut = min((d for d in merges if d and first_seen and d > first_seen), default=date.max)
        return Episode(
            wound.details.wound_type,
            first_seen or spell.reopened_on or wound.opened_on,
            self._ending(spell, frozenset()),
            wound.details.palliative,
            is_recurrence=spell.reopened_on is not None,
            is_seen=first_seen is not None,
        ).sized_by(
            *(
                [point for point in series.points if spell.holds(point.day) and point.day < cut]
                for series in (progress.traced, progress.ruler)
            )
        )

    def _first_seen(self, spell: _Spell) -> date | None:
        own = [seen.day for seen in spell.chart.course.observations if spell.holds(seen.day)]
        of_parts = map(self._first_seen, self._parts(spell))
        return min((day for day in (*own, *of_parts) if day), default=None)

    def _parts(self, spell: _Spell) -> list[_Spell]:
        whole = spell.chart.wound
        if spell.closure or whole.state is not WoundState.SPLIT:
            return []
        parts = (one for one in self._wounds.values() if one.split_from == whole.id)
        return [self._spells[part.id][0] for part in parts]

    def _ending(self, spell: _Spell, passed: frozenset[str]) -> Ending | None:
        """`passed` ends the circle of a part that merged back into a whole that split again."""
        wound = spell.chart.wound
        if spell.closure or not wound.ended_on:
            return spell.closure
        if wound.state not in (WoundState.MERGED, WoundState.SPLIT):
            return Ending(Fate(wound.state.value), wound.ended_on)
        into = self._spells.get(wound.merged_into or "", [])
        since = [one for one in into if not one.closure or one.closure.day >= wound.ended_on]
        passed |= {wound.id}
        heirs = [one for one in since[:1] or self._parts(spell) if not self._leads_to(one, passed)]
        if not heirs:  # What it became is voided, so nobody knows how it fared.
            return Ending(Fate.LOST_TO_FOLLOW_UP, wound.ended_on)
        return ending_of_parts([self._ending(heir, passed) for heir in heirs])

    @staticmethod
    def _leads_to(heir: _Spell, passed: frozenset[str]) -> bool:
        wound = heir.chart.wound
        return not heir.closure and (wound.id in passed or wound.merged_into in passed)
