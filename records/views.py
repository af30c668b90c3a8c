"""What reads return: frozen values, tied to no database connection."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from woundtrack.core.healing.concerns import Concern
from woundtrack.core.healing.course import Course, Observation, TracedFigures
from woundtrack.core.healing.outcomes import Ending
from woundtrack.core.healing.progress import Progress
from woundtrack.core.wording import format_day
from woundtrack.records.inputs import (
    PatientDetails,
    PatientState,
    PhotoRole,
    Stage,
    VisitDetails,
    WoundDetails,
    WoundState,
)
from woundtrack.records.photo_views import FiledPhoto, are_rivals


@dataclass(frozen=True)
class Patient:
    id: str
    version: int
    """Of `details`, here and below. A save names it as `based_on`."""
    details: PatientDetails
    state: PatientState
    ended_on: date | None
    void_reason: str | None


@dataclass(frozen=True)
class Staging:
    stage: Stage
    day: date
    by: str


@dataclass(frozen=True)
class Wound:
    id: str
    patient_id: str
    version: int
    details: WoundDetails
    state: WoundState
    opened_on: date
    """When it was added here, or last reopened."""
    ended_on: date | None
    ended_at: datetime | None
    """When its end was recorded."""
    reopened_on: date | None
    """When it last broke down after healing."""
    merged_into: str | None
    split_from: str | None
    stagings: tuple[Staging, ...]
    """The oldest first."""
    void_reason: str | None

    @property
    def ending(self) -> str:
        """Such as "Healed on 3 Jan 2026". Nothing while it is open."""
        of_patient = self.state in (WoundState.DISCHARGED, WoundState.DIED)
        what = f"Patient {self.state}" if of_patient else self.state.label
        return f"{what} on {format_day(self.ended_on)}" if self.ended_on else ""


@dataclass(frozen=True)
class Visit:
    id: str
    wound_id: str
    version: int
    details: VisitDetails
    new_baseline: bool
    begun_by: str
    begun_at: datetime
    confirmed_by: str | None
    confirmed_at: datetime | None
    void_reason: str | None
    photos: tuple[FiledPhoto, ...]
    voided_photos: tuple[FiledPhoto, ...]

    def photo(self, role: PhotoRole) -> FiledPhoto | None:
        return next((photo for photo in self.photos if photo.role is role), None)

    @property
    def measured_photos(self) -> tuple[FiledPhoto, ...]:
        """The measured one, or those before and after debridement, in that order."""
        found = (self.photo(role) for role in PhotoRole if role is not PhotoRole.EXTRA)
        return tuple(photo for photo in found if photo)

    @property
    def counted_photos(self) -> tuple[FiledPhoto, ...]:
        """Those that trends use. One keeps its role here until its retake is confirmed."""
        counted = [photo for photo in self.measured_photos if photo.confirmed]
        for photo in reversed(self.photos):
            role = photo.displaced_from
            if role and photo.confirmed and not any(are_rivals(role, one.role) for one in counted):
                counted.append(replace(photo, role=role))
        return tuple(sorted(counted, key=lambda photo: photo.role.rank))

    @property
    def imported_tracings(self) -> dict[PhotoRole, TracedFigures]:
        """Those that trends use. Each stands until a photo is confirmed in its place."""
        if not (imported := self.details.imported):
            return {}
        taken = {photo.role for photo in self.counted_photos}
        standing = {}
        if imported.before_debridement and PhotoRole.BEFORE_DEBRIDEMENT not in taken:
            standing[PhotoRole.BEFORE_DEBRIDEMENT] = imported.before_debridement
        if imported.tracing and taken <= {PhotoRole.BEFORE_DEBRIDEMENT}:
            standing[PhotoRole.MEASURED] = imported.tracing
        return {role: TracedFigures.of_imported(given) for role, given in standing.items()}

    @property
    def main_photo(self) -> FiledPhoto | None:
        """The measured photo that shows the wound as the visit left it."""
        return self.measured_photos[-1] if self.measured_photos else None

    @property
    def suggested_day(self) -> date | None:
        """For the date field: its own, or else its photo's. With neither, ask."""
        days = (photo.taken_on for photo in (*self.measured_photos, *self.photos))
        return self.details.day or next((day for day in days if day), None)

    @property
    def counts(self) -> bool:
        """Whether trends use it."""
        return self.confirmed_at is not None and self.void_reason is None

    @property
    def awaiting_confirmation(self) -> bool:
        """A draft, or a confirmed visit with a newer outline or photo."""
        unconfirmed = any(not photo.latest.confirmed for photo in self.measured_photos)
        return self.void_reason is None and (self.confirmed_at is None or unconfirmed)

    @property
    def revision_numbers(self) -> dict[str, int]:
        """For `confirm_visit`, so that nobody confirms an outline that they have not seen."""
        return {photo.id: photo.latest.number for photo in self.measured_photos}

    @property
    def observation(self) -> Observation | None:
        """As the healing arithmetic sees it, if it counts."""
        if not (self.counts and self.details.day):
            return None
        tracings = self.imported_tracings | {
            photo.role: photo.confirmed.result.tracing
            for photo in self.counted_photos
            if photo.confirmed
        }
        findings = self.details.findings
        after = tracings.get(PhotoRole.AFTER_DEBRIDEMENT)
        if after:
            findings = findings.model_copy(update={"debrided": True})
        return Observation(
            self.id,
            self.details.day,
            findings,
            after or tracings.get(PhotoRole.MEASURED),
            tracings.get(PhotoRole.BEFORE_DEBRIDEMENT),
            self.new_baseline,
        )


@dataclass(frozen=True)
class WoundChart:
    """All that is known of one wound."""

    patient: Patient
    wound: Wound
    all_visits: tuple[Visit, ...]
    """The oldest first, drafts and voided ones too. Undated drafts come last."""
    course: Course
    progress: Progress
    concerns: tuple[Concern, ...]
    """As of today, the most worrying first. A wound that is not open has none."""
    due_on: date | None
    """Of the next review, while it is open."""
    closures: tuple[Ending, ...] = ()
    """Those that a reopening has followed, the oldest first."""

    @property
    def visits(self) -> tuple[Visit, ...]:
        """Those that trends use."""
        return tuple(visit for visit in self.all_visits if visit.counts)

    @property
    def awaiting(self) -> tuple[Visit, ...]:
        return tuple(visit for visit in self.all_visits if visit.awaiting_confirmation)

    @property
    def last_photo(self) -> FiledPhoto | None:
        """Of the last confirmed visit that has one."""
        counted = (visit.counted_photos for visit in reversed(self.visits))
        return next((photos[-1] for photos in counted if photos), None)

    def visit(self, visit_id: str) -> Visit | None:
        return next((visit for visit in self.all_visits if visit.id == visit_id), None)


@dataclass(frozen=True)
class PatientChart:
    patient: Patient
    wounds: tuple[WoundChart, ...]
    """Open ones first, then ended, then voided."""

    def other_open_wounds(self, wound_id: str) -> dict[str, str]:
        """Names by id, numbered as on the body map, since two wounds can share a site."""
        return {
            chart.wound.id: f"{number}. {chart.wound.details.name}"
            for number, chart in enumerate(self.wounds, start=1)
            if chart.due_on and chart.wound.id != wound_id
        }


@dataclass(frozen=True)
class VisitChart:
    chart: WoundChart
    visit: Visit


@dataclass(frozen=True)
class Filing:
    """Where a photo already is."""

    patient: Patient
    wound: Wound
    visit_id: str
    day: date | None


@dataclass(frozen=True)
class Change:
    """One step in the history of a patient, wound, visit or photo."""

    action: str
    note: str
    saved_by: str
    saved_at: datetime
    version: int
    details: PatientDetails | WoundDetails | VisitDetails | None
    """As that step left them. A photo has none."""
