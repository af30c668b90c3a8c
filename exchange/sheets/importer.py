"""Importing a sheet: a preview, and then all of it or nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence

from woundtrack.core.errors import InputError
from woundtrack.core.photo import open_photo
from woundtrack.core.pipeline import analyze
from woundtrack.exchange.sheets.entries import Notes, gather
from woundtrack.exchange.sheets.photos import Photos, find_photos
from woundtrack.exchange.sheets.plans import PatientPlan
from woundtrack.exchange.sheets.report import Answers, Report, quoted
from woundtrack.exchange.sheets.sheet import read_sheet
from woundtrack.records import importing
from woundtrack.records.access import Actor, Right
from woundtrack.records.additions import Additions, Held, Outset
from woundtrack.records.clinic import Clinic
from woundtrack.records.files import checksum_of
from woundtrack.records.matching import record_key
from woundtrack.records.model_sets import active_models
from woundtrack.records.photos import PreparedPhoto, prepare_photo

Progress = Callable[[Sequence[str]], Iterable[str]]

_CHANGED = "{} changed during the import, so nothing was imported. Try again."


class SheetImport:
    """Reads the file once. Raises InputError for a fault of the whole file."""

    def __init__(
        self,
        clinic: Clinic,
        actor: Actor,
        content: bytes,
        photos: Photos,
        answers: Answers,
        with_visits: bool = True,
    ) -> None:
        actor.require(Right.CASELOAD)
        self._clinic, self._actor, self._photos = clinic, actor, photos
        self._sheet = sheet = read_sheet(content, answers, clinic.today(), with_visits)
        # What follows from a misread heading or an open question would only mislead.
        unsound = sheet.report.questions or sheet.has_faulty_heading
        self._patients = {} if unsound else gather(sheet)
        self._photo_names = find_photos(Notes(sheet, sheet.report), self._patients, photos)

    def preview(self) -> Report:
        """Changes nothing."""
        self._outset = importing.begin_import(self._clinic, self._actor)
        plans = {
            key: self._plan(key, held)
            for key, held in importing.read_held(self._clinic, self._actor, list(self._patients))
        }
        self._plans = {key: plans.get(key) or self._plan(key, None) for key in self._patients}
        self._check_ids()
        self._check_namesakes()
        return self._report()

    def run(self, progress: Progress = iter) -> Report:
        """Imports nothing if its report is `blocked`. `progress` follows the photos."""
        if (report := self.preview()).blocked or not report.new:
            return report
        planned = {k: p.additions for k, p in self._plans.items() if p.additions and p.report.new}
        needed = dict.fromkeys(one for plan in planned.values() for one in plan.photos.values())
        photos = {checksum: self._measured(checksum) for checksum in progress(list(needed))}

        def plan_again(outset: Outset, key: str, held: Held | None) -> Additions:
            self._outset = outset
            plan = self._plans[key] = self._plan(key, held, self._taken)
            new = plan.additions
            if plan.report.blocked or not new or not photos.keys() >= set(new.photos.values()):
                raise InputError(_CHANGED.format(f"Record {plan.entry.values['record_number']}"))
            return new

        importing.land(self._clinic, self._outset, planned, photos, plan_again)
        return self._report()

    def _plan(self, key: str, held: Held | None, taken: Collection[str] = ()) -> PatientPlan:
        return PatientPlan(self._sheet, self._outset, self._patients[key], held, taken)

    def _check_ids(self) -> None:
        ids = {
            key: [row.id for row in plan.additions.rows]
            for key, plan in self._plans.items()
            if plan.additions
        }
        every = [one for own in ids.values() for one in own]
        self._taken = importing.ids_in_use(self._clinic, self._actor, every)
        seen: set[str] = set()
        for key, own in ids.items():
            if not self._taken.isdisjoint(own):
                self._plans[key] = self._plan(key, self._plans[key].held, self._taken)
            plan = self._plans[key]
            if len(set(own)) < len(own) or not seen.isdisjoint(own):
                words = "A Wound ID or Visit ID of this patient is also that of another record."
                plan.notes.error(plan.entry, "record_number", words)
            seen.update(own)

    def _check_namesakes(self) -> None:
        """A spreadsheet that has dropped a number's zeros would otherwise add its patient again."""
        new = [
            (plan, plan.additions.patient.details)
            for plan in self._plans.values()
            if plan.additions and plan.additions.is_new
        ]
        here = importing.namesakes(self._clinic, self._actor, (details for _, details in new))
        known = {importing.person_key(one): one for one in here}
        for plan, details in new:
            if (other := known.setdefault(importing.person_key(details), details)) is details:
                continue
            words = f"Record {quoted(other.record_number)} has the same name and date of birth."
            if len({record_key(one.record_number).lstrip("0") for one in (details, other)}) == 1:
                advice = "A spreadsheet may have dropped the zeros. Format the column as text."
                plan.notes.error(plan.entry, "record_number", f"{words} {advice}")
            else:
                plan.notes.notice(plan.entry, "record_number", f"{words} They are kept apart.")

    def _report(self) -> Report:
        report = Report()
        for part in (self._sheet.report, *(plan.report for plan in self._plans.values())):
            report.take_in(part)
        report.errors, report.notices = sorted({*report.errors}), sorted({*report.notices})
        report.additions.sort(key=lambda one: one[0])
        return report

    def _measured(self, checksum: str) -> PreparedPhoto:
        name = self._photo_names[checksum]
        if checksum_of(content := self._photos(name)) != checksum:
            raise InputError(_CHANGED.format(quoted(name)))
        photo = open_photo(content, name)
        assessment = analyze(photo, models=active_models(self._clinic))
        return prepare_photo(self._clinic.files, content, assessment, photo)
