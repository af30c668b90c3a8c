"""Wounds that the demo's patients had earlier, so that its outcomes have something to count."""

from datetime import timedelta
from typing import NamedTuple

from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.records import visits, wound_states, wounds
from woundtrack.records.access import Actor
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import VisitDetails, WoundDetails, WoundState, new_id


class _Past(NamedTuple):
    patient_number: int
    wound_type: WoundType
    site: str
    days_ago: int
    lengths_cm: dict[int, float]
    """By ruler, on each day since the first visit."""
    days_open: int
    state: WoundState = WoundState.HEALED


_FOOT, _VENOUS, _PRESSURE = WoundType.DIABETIC_FOOT, WoundType.VENOUS, WoundType.PRESSURE
_PAST = (
    _Past(2, _FOOT, "Left great toe", 290, {0: 2.0, 28: 2.2}, 47, WoundState.AMPUTATED),
    _Past(2, _FOOT, "Right heel", 170, {0: 2.4, 27: 1.3}, 66),
    _Past(3, _PRESSURE, "Left heel", 230, {0: 3.0, 21: 2.4}, 30, WoundState.TRANSFERRED),
    _Past(3, _PRESSURE, "Right elbow", 140, {0: 1.8, 14: 1.1}, 38),
    _Past(4, _FOOT, "Left forefoot", 200, {0: 1.6, 30: 0.7}, 52),
    _Past(10, _VENOUS, "Right lower leg", 260, {0: 5.0, 42: 3.6}, 118),
    _Past(12, _VENOUS, "Left inner ankle", 280, {0: 3.8, 29: 2.4}, 74),
    _Past(12, _VENOUS, "Left lower leg", 160, {0: 4.4, 28: 3.9}, 101),
)
_WIDTH_SHARE = 0.6


def enter_past_wounds(clinic: Clinic, nurse: Actor, patient_id: str, number: int) -> None:
    for past in (one for one in _PAST if one.patient_number == number):
        start = clinic.today() - timedelta(past.days_ago)
        details = WoundDetails(wound_type=past.wound_type, site=past.site)
        wound = wounds.add_wound(clinic, nurse, new_id(), patient_id, details)
        for day, length in past.lengths_cm.items():
            ruled = Findings(length_cm=length, width_cm=round(_WIDTH_SHARE * length, 1))
            visit = visits.begin_visit(clinic, nurse, new_id(), wound.id)
            filled = VisitDetails(day=start + timedelta(day), findings=ruled)
            visits.confirm_visit(clinic, nurse, visit.id, filled, visit.version)
        wound_states.end_wound(
            clinic, nurse, wound.id, past.state, start + timedelta(past.days_open)
        )
