"""The demo's fictional patients, and how each one's wounds fare."""

from dataclasses import dataclass
from datetime import date

from woundtrack.core.healing.findings import Findings, WoundType
from woundtrack.records.inputs import (
    BodyPosition,
    BodyView,
    PatientDetails,
    Sex,
    Side,
    Stage,
    VisitDetails,
    WoundDetails,
    validated,
)
from woundtrack.synthetic.spec import BodyPart, TissueMix


@dataclass(frozen=True)
class Look:
    """A wound as a photo shows it."""

    size_cm: float
    mix: TissueMix


@dataclass(frozen=True)
class Seen:
    """One visit."""

    days_ago: int
    findings: Findings
    looks: tuple[Look, ...] = ()
    """One for each of the story's wounds, the largest first. With none, there is no photo."""
    after_debridement: Look | None = None
    marker: bool = True
    wraps_around: bool = False
    draft: bool = False
    stage: Stage | None = None


@dataclass(frozen=True)
class Story:
    patient: PatientDetails
    wounds: tuple[WoundDetails, ...]
    body: BodyPart
    visits: tuple[Seen, ...]
    healed: bool = False


def _patient(number: int, name: str, year: int, sex: Sex, ward: str) -> PatientDetails:
    given_name, family_name = name.split()
    return PatientDetails(
        given_name=given_name,
        family_name=family_name,
        born_on=date(year, number, 2 * number + 1),
        record_number=f"DEMO-{number:03}",
        ward=ward,
        sex=sex,
        phototype=(number - 1) % 6 + 1,
        notes="A fictional patient. The photos are drawn by a program.",
    )


def _wound(
    kind: WoundType, site: str, side: Side, view: BodyView, x: float, y: float
) -> WoundDetails:
    position = BodyPosition(view=view, x=x, y=y)
    return WoundDetails(wound_type=kind, site=site, side=side, position=position)


def _look(size_cm: float, *mix: float) -> tuple[Look]:
    """The mix is granulation, slough, eschar and other wound bed."""
    return (Look(size_cm, TissueMix(*mix)),)


def _found(exudate: str, pain: int, **more: object) -> Findings:
    usual = {"exudate": exudate, "pain": pain, "infection_signs": ()}
    return validated(VisitDetails, findings=usual | more).findings


def _ruled(length_cm: float, width_cm: float, exudate: str, tissue: str) -> Findings:
    return _found(exudate, 2, length_cm=length_cm, width_cm=width_cm, worst_tissue=tissue)


_HEALING = Story(
    _patient(1, "Ada Example", 1948, Sex.FEMALE, "Leg ulcer clinic"),
    (_wound(WoundType.VENOUS, "Lower leg", Side.LEFT, BodyView.FRONT, 0.6, 0.83),),
    "limb",
    (
        Seen(35, _found("heavy", 5, dressing="Alginate under compression"), _look(5.6, 45, 55)),
        Seen(28, _found("moderate", 4), _look(5.1, 62, 38)),
        Seen(17, _found("moderate", 3), _look(4.3, 80, 20)),
        Seen(7, _found("light", 2, dressing="Foam under compression"), _look(3.6, 92, 8)),
        Seen(0, _found("light", 1, edge=("epithelialising",)), _look(2.9, 100)),
    ),
)
_STALLING = Story(
    _patient(2, "Ben Sample", 1957, Sex.MALE, "Foot clinic"),
    (_wound(WoundType.DIABETIC_FOOT, "Forefoot", Side.RIGHT, BodyView.SOLES, 0.26, 0.36),),
    "foot",
    (
        Seen(31, _found("light", 1, depth_cm=0.4, edge=("callused",)), _look(3.0, 70, 30)),
        Seen(24, _found("light", 1, depth_cm=0.4), _look(2.9, 72, 28)),
        Seen(17, _found("light", 1, depth_cm=0.4), _look(2.86, 70, 30)),
        Seen(3, _found("light", 1, notes="Not wearing the offloading boot."), _look(2.84, 68, 32)),
    ),
)
_WORSENING = Story(
    _patient(3, "Cleo Specimen", 1936, Sex.FEMALE, "Ward 1"),
    (_wound(WoundType.PRESSURE, "Sacrum", Side.MIDLINE, BodyView.BACK, 0.5, 0.46),),
    "torso",
    (
        Seen(
            22, _found("light", 3, worst_tissue="granulation"), _look(3.4, 100), stage=Stage.STAGE_2
        ),
        Seen(15, _found("light", 3, worst_tissue="slough"), _look(3.8, 75, 25)),
        Seen(
            8, _found("moderate", 3, worst_tissue="slough"), _look(4.5, 55, 45), stage=Stage.STAGE_3
        ),
        Seen(1, _found("moderate", 3, worst_tissue="eschar"), _look(5.4, 25, 45, 30)),
    ),
)
_INFECTED = Story(
    _patient(4, "Dev Placeholder", 1969, Sex.MALE, "Ward 2"),
    (_wound(WoundType.SURGICAL, "Abdomen", Side.MIDLINE, BodyView.FRONT, 0.5, 0.4),),
    "torso",
    (
        Seen(13, _found("light", 2, depth_cm=1.0), _look(5.0, 90, 10)),
        Seen(6, _found("light", 2, depth_cm=0.8), _look(4.6, 90, 10)),
        Seen(
            0,
            _found("heavy", 6, infection_signs=("redness", "warmth", "pus"), notes="Swab sent."),
            _look(4.7, 55, 45),
        ),
    ),
)
_DEBRIDED = Story(
    _patient(5, "Élodie Fictive", 1941, Sex.FEMALE, "Ward 1"),
    (_wound(WoundType.PRESSURE, "Heel", Side.LEFT, BodyView.BACK, 0.41, 0.96),),
    "foot",
    (
        Seen(
            26,
            _found("moderate", 4, worst_tissue="eschar"),
            _look(3.6, 10, 25, 65),
            stage=Stage.UNSTAGEABLE,
        ),
        Seen(
            19,
            _found("moderate", 4, worst_tissue="slough", debrided=True),
            _look(3.7, 8, 27, 65),
            after_debridement=Look(4.5, TissueMix(80, 20)),
            stage=Stage.STAGE_3,
        ),
        Seen(12, _found("moderate", 3, worst_tissue="slough"), _look(4.2, 88, 12)),
        Seen(5, _found("light", 2, worst_tissue="granulation"), _look(3.7, 100)),
    ),
)
_MARKER_MISSING = Story(
    _patient(6, "Femi Mockup", 1953, Sex.MALE, "Leg ulcer clinic"),
    (_wound(WoundType.VENOUS, "Inner ankle", Side.RIGHT, BodyView.FRONT, 0.43, 0.91),),
    "limb",
    (
        Seen(23, _ruled(4.2, 2.3, "moderate", "slough"), _look(4.4, 55, 45)),
        Seen(16, _ruled(3.9, 2.2, "moderate", "slough"), _look(4.1, 65, 35)),
        Seen(9, _ruled(3.5, 2.0, "light", "slough"), _look(3.7, 78, 22), marker=False),
        Seen(2, _ruled(3.1, 1.7, "light", "slough"), _look(3.3, 88, 12)),
    ),
)
_RULER_ONLY = Story(
    _patient(7, "Greta Madeup", 1932, Sex.FEMALE, "Home visits"),
    (_wound(WoundType.PRESSURE, "Hip", Side.RIGHT, BodyView.FRONT, 0.34, 0.5),),
    "torso",
    (
        Seen(32, _ruled(3.5, 2.8, "moderate", "slough"), stage=Stage.STAGE_3),
        Seen(25, _ruled(3.2, 2.4, "moderate", "slough")),
        Seen(18, _ruled(2.7, 2.1, "light", "slough")),
        Seen(11, _ruled(2.2, 1.7, "light", "granulation")),
        Seen(4, _ruled(1.7, 1.2, "none", "granulation")),
    ),
)
_TWO_ON_ONE_FOOT = Story(
    _patient(8, "Hugo Pretend", 1961, Sex.MALE, "Foot clinic"),
    (
        _wound(WoundType.DIABETIC_FOOT, "Forefoot", Side.LEFT, BodyView.SOLES, 0.74, 0.36),
        _wound(WoundType.DIABETIC_FOOT, "Midfoot", Side.LEFT, BodyView.SOLES, 0.76, 0.6),
    ),
    "foot",
    (
        Seen(20, _found("light", 0), _look(3.2, 60, 40) + _look(1.9, 85, 15)),
        Seen(13, _found("light", 0), _look(2.9, 72, 28) + _look(1.6, 92, 8)),
        Seen(6, _found("light", 0), _look(2.6, 84, 16) + _look(1.3, 100)),
    ),
)
_DRAFT = Story(
    _patient(9, "Imani Invented", 1984, Sex.FEMALE, "Ward 2"),
    (_wound(WoundType.TRAUMATIC, "Forearm", Side.RIGHT, BodyView.FRONT, 0.21, 0.44),),
    "limb",
    (
        Seen(7, _found("moderate", 4), _look(4.2, 80, 20)),
        Seen(0, Findings(), _look(3.7, 92, 8), draft=True),
    ),
)
_OVERDUE = Story(
    _patient(10, "José Imaginário", 1944, Sex.MALE, "Home visits"),
    (_wound(WoundType.ARTERIAL, "Outer ankle", Side.LEFT, BodyView.FRONT, 0.62, 0.91),),
    "limb",
    (
        Seen(19, _found("light", 6, exposed_tendon=True), _look(3.3, 25, 35, 10, 30)),
        Seen(12, _found("light", 6, exposed_tendon=True), _look(3.3, 30, 32, 10, 28)),
    ),
)
_HEALED = Story(
    _patient(11, "Kaito Testcase", 1991, Sex.MALE, "Ward 2"),
    (_wound(WoundType.TRAUMATIC, "Knee", Side.LEFT, BodyView.FRONT, 0.6, 0.71),),
    "limb",
    (
        Seen(24, _found("light", 3), _look(3.0, 90, 10)),
        Seen(14, _found("light", 1), _look(1.7, 100)),
        Seen(4, _found("none", 0, worst_tissue="closed")),
    ),
    healed=True,
)
_WRAPPING = Story(
    _patient(12, "Lena Notreal", 1950, Sex.FEMALE, "Leg ulcer clinic"),
    (_wound(WoundType.VENOUS, "Lower leg", Side.RIGHT, BodyView.FRONT, 0.4, 0.83),),
    "limb",
    (
        Seen(18, _found("heavy", 4), _look(7.6, 50, 50)),
        Seen(11, _found("heavy", 4), _look(6.4, 55, 45), wraps_around=True),
        Seen(4, _found("moderate", 4), _look(7.1, 65, 35)),
    ),
)

STORIES = (
    _HEALING,
    _STALLING,
    _WORSENING,
    _INFECTED,
    _DEBRIDED,
    _MARKER_MISSING,
    _RULER_ONLY,
    _TWO_ON_ONE_FOOT,
    _DRAFT,
    _OVERDUE,
    _HEALED,
    _WRAPPING,
)
