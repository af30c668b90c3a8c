"""One patient's rows, set against what the clinic holds."""

from collections.abc import Collection, Iterable
from datetime import date

from woundtrack.core.healing.findings import Form
from woundtrack.core.wording import format_day
from woundtrack.exchange.sheets.columns import Part
from woundtrack.exchange.sheets.entries import Entry, Notes, PatientEntry, WoundEntry, place_of
from woundtrack.exchange.sheets.matches import (
    Difference,
    Matcher,
    differences,
    may_share_site,
    visit_id,
    wound_id,
)
from woundtrack.exchange.sheets.report import Report, quoted
from woundtrack.exchange.sheets.sheet import Sheet
from woundtrack.exchange.sheets.values import Values, text_of
from woundtrack.records.additions import Additions, Held, Outset
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import (
    PatientDetails,
    PatientState,
    WoundDetails,
    WoundState,
    validated,
)
from woundtrack.records.matching import record_key, words_of
from woundtrack.records.tables import WoundRow
from woundtrack.records.views import Staging
from woundtrack.records.wounds import NOT_LOWERED, add_staging

_IDENTITY = ("record_number", "family_name", "given_name", "born_on")


class PatientPlan:
    """`taken` are ids that belong to other patients' wounds and visits."""

    def __init__(
        self,
        sheet: Sheet,
        outset: Outset,
        entry: PatientEntry,
        held: Held | None,
        taken: Collection[str] = (),
    ) -> None:
        self.entry, self.held, self.report, self._taken = entry, held, Report(), taken
        self.notes = Notes(sheet, self.report)
        self.additions: Additions | None = None
        with self.notes.checking(entry):
            self.additions = self._known(outset, held) if held else self._new(outset)
        if self.additions:
            self._plan_wounds(self.additions)
        if self.additions and not held:
            with self.notes.checking(entry, "ended_on"):
                if day := _ending(entry.values, PatientState.IN_CARE):
                    self.additions.end_care(entry.values["state"], day)

    def _new(self, outset: Outset) -> Additions:
        if missing := [
            name for name in ("family_name", "born_on") if name not in self.entry.values
        ]:
            words = "No patient here has this record number, and a new one needs this."
            raise InvalidError(dict.fromkeys(missing, words))
        details = validated(PatientDetails, **_fields(PatientDetails, self.entry))
        additions = Additions.of_new_patient(outset, details)
        self._add("patient", self.entry, f"{details.name}, born {format_day(details.born_on)}")
        return additions

    def _known(self, outset: Outset, held: Held) -> Additions:
        given, details = self.entry.values, held.patient.details
        words = (
            f"This record number is that of {details.name}, born {format_day(details.born_on)}. "
            "Correct the sheet or the record."
        )
        for name in _IDENTITY[1:]:
            ours, theirs = (words_of(text_of(one.get(name))) for one in (vars(details), given))
            if ours and theirs and "".join(ours) != "".join(theirs):
                raise InvalidError({name: words})
        self.report.present["patient"] += 1
        found = differences(self.entry, vars(held.patient) | vars(details))
        self._differs(self.entry, (one for one in found if one[1] not in _IDENTITY or not one[3]))
        return Additions(outset, held)

    def _plan_wounds(self, additions: Additions) -> None:
        matcher, entries = Matcher(additions.held), self.entry.wounds.values()
        rows, new = matcher.wounds_by_id(entries), []
        for entry in (one for one in entries if one not in rows):
            with self.notes.checking(entry):
                if row := matcher.wound_like(entry, {row.id for row in rows.values()}):
                    rows[entry] = row
                else:
                    rows[entry] = self._new_wound(additions, entry)
                    new.append(entry)
        ids = {entry.label: row.id for entry, row in rows.items()}
        ids |= {row.id: row.id for row in additions.held.wounds}
        for entry, row in rows.items():
            if row.void_reason:
                self.notes.notice(entry, "", "This wound is voided here, so its rows are left out.")
                continue
            self._plan_visits(additions, matcher, entry, row)
            if entry in new:
                self._stage(additions, entry, row)
                with self.notes.checking(entry, "ended_on"):
                    _tie(entry.values, row, ids, additions.wounds)
                    if day := _ending(entry.values, WoundState.OPEN):
                        additions.end_wound(row, entry.values["state"], day)
                    else:
                        additions.leave_open()
            else:
                self._compare_wound(additions.held, entry, row)

    def _new_wound(self, additions: Additions, entry: WoundEntry) -> WoundRow:
        values, new_id = entry.values, wound_id(additions.patient.id, entry)
        if new_id in self._taken:
            raise InvalidError({"id": "This is the Wound ID of another patient's wound."})
        if missing := [name for name in ("site", "wound_type") if name not in values]:
            words = "This patient has no such wound here, and a new one needs this."
            raise InvalidError(dict.fromkeys(missing, words))
        details = validated(WoundDetails, **_fields(WoundDetails, entry))
        ends = (values.get("ended_on"), self.entry.values.get("ended_on"), additions.today)
        opened_on = values.get("opened_on") or min(filter(None, (*entry.days, *ends)))
        row = additions.add_wound(new_id, details, opened_on, values.get("closures", ()))
        self._add("wound", entry, f"{details.name}, {details.wound_type.label.lower()}")
        return row

    def _compare_wound(self, held: Held, entry: WoundEntry, row: WoundRow) -> None:
        self.report.present["wound"] += 1
        recorded = vars(row) | vars(row.details) | {"closures": held.closures.get(row.id, ())}
        found = differences(entry, recorded)
        if place_of(entry.values) == place_of(recorded):
            found = (one for one in found if one[1] not in ("site", "side"))
        self._differs(entry, found)
        for source, stage, _ in entry.stages:
            if stage not in (staged.stage for staged in row.stagings):
                difference = (Part.WOUND, "stagings", stage, row.stagings or None)
                self._differs(Entry(Part.WOUND, source), [difference])

    def _stage(self, additions: Additions, entry: WoundEntry, row: WoundRow) -> None:
        """One with no date is of its row's visit, and counts only where it changes."""
        dated = [
            (
                day or source.parts.get(Part.VISIT, {}).get("day") or row.opened_on,
                source,
                stage,
                day,
            )
            for source, stage, day in entry.stages
        ]
        for day, source, stage, given_day in sorted(dated, key=lambda one: one[0]):
            if given_day or not (row.stagings and row.stagings[-1].stage is stage):
                try:
                    add_staging(additions, row, Staging(stage, day, additions.outset.actor.name))
                except InvalidError as error:
                    words = NOT_LOWERED if NOT_LOWERED in str(error) else str(error)
                    self.notes.error(Entry(Part.WOUND, source), "stagings", words)

    def _plan_visits(
        self, additions: Additions, matcher: Matcher, wound: WoundEntry, row: WoundRow
    ) -> None:
        found = matcher.visits(row, wound.visits) if additions.held.visits else {}
        for entry in wound.visits:
            visit, new_id = found.get(entry), visit_id(row, entry)
            if visit and visit.void_reason:
                self.notes.notice(entry, "", "This visit is voided here, so it is left out.")
            elif (visit and visit.wound_id != row.id) or (not visit and new_id in self._taken):
                self.notes.notice(
                    entry, "", "This visit is under another wound here, and stays so."
                )
            elif visit:
                self.report.present["visit"] += 1
                self._differs(entry, matcher.visit_differences(entry, visit))
            elif "site" in wound.values and not may_share_site(wound, row):
                words = f"The wound with this Wound ID is at another site here: {row.details.name}."
                self.notes.error(Entry(Part.WOUND, entry.first), "site", words)
            else:
                with self.notes.checking(entry):
                    baseline = entry.values.get("new_baseline", False)
                    additions.add_visit(new_id, row, entry.details, baseline, entry.checksum)
                    day = format_day(entry.values["day"])
                    self._add("visit", entry, f"{row.details.name}, {day}")
                    if entry.checksum:
                        self._add("photo", entry, entry.values["photo"])

    def _add(self, kind: str, entry: Entry, words: str) -> None:
        self.report.new[kind] += 1
        described = f"{self.entry.values['record_number']}, new {kind}: {words}"
        self.report.additions.append((entry.first.number, described))

    def _differs(self, entry: Entry, found: Iterable[Difference]) -> None:
        for part, name, given, recorded in found:
            kept = quoted(text_of(recorded)) if text_of(recorded) else "a blank"
            words = f"The record here keeps {kept}, and not {quoted(text_of(given))}."
            self.notes.notice(Entry(part, entry.first, sources=entry.sources), name, words)


def _fields(form: type[Form], entry: Entry) -> Values:
    return {name: value for name, value in entry.values.items() if name in form.model_fields}


def _ending(values: Values, going_on: PatientState | WoundState) -> date | None:
    ended = values.get("state", going_on) is not going_on
    if ended and "ended_on" not in values:
        raise InvalidError(
            {"ended_on": f"The status is {quoted(values['state'].label)}. Say when."}
        )
    if "ended_on" in values and not ended:
        raise InvalidError({"state": "There is a date on which it ended. Say how."})
    return values.get("ended_on")


def _tie(values: Values, row: WoundRow, ids: dict[str, str], new: list[WoundRow]) -> None:
    for name in ("merged_into", "split_from"):
        if name in values:
            if (other := ids.get(record_key(values[name]), row.id)) == row.id:
                raise InvalidError({name: "No other wound of this patient has this Wound ID."})
            setattr(row, name, other)
    wholes, whole = {one.id: one.split_from for one in new}, row.split_from
    while whole in wholes:
        if whole == row.id:
            raise InvalidError({"split_from": "A wound cannot be split from its own part."})
        whole = wholes.pop(whole)
    if row.merged_into and values.get("state") is not WoundState.MERGED:
        raise InvalidError({"state": "A wound that has merged into another has the status Merged."})
