"""What an import adds to one patient. It is checked by the usual rules, but needs no lock."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from woundtrack.core.healing.outcomes import Ending
from woundtrack.records.access import Actor
from woundtrack.records.charts import charts_of, view_of, visit_order
from woundtrack.records.closures import Closures, past_states
from woundtrack.records.dates import check_day, check_within_wound, start_of
from woundtrack.records.errors import InvalidError
from woundtrack.records.inputs import (
    ClinicSettings,
    PatientDetails,
    PatientState,
    VisitDetails,
    WoundDetails,
    WoundState,
    new_id,
)
from woundtrack.records.matching import record_key
from woundtrack.records.patients import check_care_can_end, fill_index
from woundtrack.records.tables import Filed, PatientRow, VisitRow, WoundRow
from woundtrack.records.views import Patient, Visit, Wound, WoundChart
from woundtrack.records.visits import check_complete, has_content
from woundtrack.records.wound_states import set_ending
from woundtrack.records.wounds import check_in_care, new_wound


@dataclass(frozen=True)
class Outset:
    """How the clinic stood when an import began."""

    actor: Actor
    now: datetime
    today: date
    settings: ClinicSettings


@dataclass(frozen=True)
class Held:
    """What the clinic holds of a patient, voided wounds and visits too."""

    patient: PatientRow
    wounds: Sequence[WoundRow] = ()
    visits: Sequence[Visit] = ()
    originals: Mapping[str, str] = field(default_factory=dict)
    """Each photo's checksum, by its id."""
    closures: Closures = field(default_factory=dict)
    mark: object = None
    """Differs after any write to the patient."""


class Additions:
    """Each step raises InputError for what the rules refuse."""

    def __init__(self, outset: Outset, held: Held, is_new: bool = False) -> None:
        self.outset, self.held, self.is_new = outset, held, is_new
        self.now, self.today, self.patient = outset.now, outset.today, held.patient
        self.wounds: list[WoundRow] = []
        self.visits: list[VisitRow] = []
        self.photos: dict[str, str] = {}
        """Each visit's checksum, by the visit's id."""
        self._closures: dict[str, tuple[Ending, ...]] = {}
        self._days: dict[str, list[date]] = defaultdict(list)

    @classmethod
    def of_new_patient(cls, outset: Outset, details: PatientDetails) -> "Additions":
        new = cls(outset, Held(PatientRow(id=new_id(), details=details)), is_new=True)
        check_day(new, "born_on", details.born_on)
        fill_index(new.patient, record_key(details.record_number))
        return new

    def patient_of(self, row: Filed) -> PatientRow:
        return self.patient

    @property
    def rows(self) -> list[Filed]:
        return [*[self.patient] * self.is_new, *self.wounds, *self.visits]

    @property
    def history(self) -> list[Filed]:
        """Each new row's states, the oldest first."""
        past = (old for row in self.wounds for old in past_states(row, self._closures[row.id]))
        return [*past, *self.rows]

    def add_wound(
        self, wound_id: str, details: WoundDetails, opened_on: date, closures: tuple[Ending, ...]
    ) -> WoundRow:
        row = new_wound(self, wound_id, self.patient, details, opened_on)
        check_day(self, "opened_on", opened_on)
        for one in closures:
            earliest = start_of(self, row) | {"the wound last reopened": row.reopened_on}
            check_day(self, "closures", one.day, earliest)
            check_day(self, "closures", one.reopened_on)
            if not one.reopened_on or one.reopened_on <= one.day:
                raise InvalidError({"closures": "A wound reopens after the day that it closed."})
            row.reopened_on = one.reopened_on
        row.added_at, self._closures[row.id] = self._in_turn(), closures
        self.wounds.append(row)
        return row

    def add_visit(
        self, visit_id: str, wound: WoundRow, details: VisitDetails, baseline: bool, photo: str
    ) -> None:
        """One that has only a photo is a draft, since nobody has seen the model's outline."""
        check_within_wound(self, details.day, wound)
        check_complete(details, bool(photo))
        name, confirmed = self.outset.actor.name, has_content(details)
        self.visits.append(
            VisitRow(
                id=visit_id,
                wound_id=wound.id,
                details=details,
                new_baseline=baseline,
                begun_by=name,
                begun_at=self._in_turn(),
                confirmed_by=name if confirmed else None,
                confirmed_at=self.now if confirmed else None,
            )
        )
        self._days[wound.id] += filter(None, [details.day])
        if photo:
            self.photos[visit_id] = photo

    def end_wound(self, row: WoundRow, state: WoundState, day: date) -> None:
        set_ending(self, row, state, day, self._days[row.id])

    def leave_open(self) -> None:
        check_in_care(self.patient)

    def end_care(self, state: PatientState, day: date) -> None:
        days = [day for row in self.wounds for day in (row.details.onset, *self._days[row.id])]
        check_care_can_end(self, self.patient, day, [day for day in days if day])
        for row in self.wounds:
            if row.state is WoundState.OPEN:
                self.end_wound(row, WoundState(state.value), day)
        self.patient.state, self.patient.ended_on = state, day

    def charts(self) -> list[WoundChart]:
        """As they will be, but for the new photos."""
        wounds = [view_of(Wound, row) for row in (*self.held.wounds, *self.wounds)]
        new = (view_of(Visit, row, photos=(), voided_photos=()) for row in self.visits)
        visits = sorted((*self.held.visits, *new), key=visit_order)
        person, settings = view_of(Patient, self.patient), self.outset.settings
        closures = {**self.held.closures, **self._closures}
        return charts_of(person, wounds, wounds, closures, visits, settings, self.today)

    def _in_turn(self) -> datetime:
        """Keeps the sheet's order, and comes before any end, which is stamped `now`."""
        return self.now - timedelta(seconds=1, microseconds=-len(self.wounds) - len(self.visits))
