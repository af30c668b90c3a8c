"""The Pressure Ulcer Scale for Healing, version 3.0."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from woundtrack.core.healing.course import Observation
from woundtrack.core.healing.findings import WorstTissue
from woundtrack.core.healing.series import Method

# The largest length × width, in tenths of a cm², that scores 1, 2, ... 9 points.
_SIZE_LIMITS = (2, 6, 10, 20, 30, 40, 80, 120, 240)


@dataclass(frozen=True)
class Push:
    """Points for each part, unknown where it was not assessed."""

    visit_id: str
    day: date
    size: int | None
    exudate: int | None
    tissue: int | None
    size_method: Method | None

    @property
    def total(self) -> int | None:
        if self.size is None or self.exudate is None or self.tissue is None:
            return None
        return self.size + self.exudate + self.tissue


def size_points(length_cm: float, width_cm: float) -> int:
    """For an open wound, so never 0."""
    tenths = 10 * Decimal(str(length_cm)) * Decimal(str(width_cm))
    return 1 + bisect_left(_SIZE_LIMITS, int(tenths.to_integral_value(ROUND_HALF_UP)))


def push_score(seen: Observation) -> Push:
    exudate, tissue = seen.findings.exudate, seen.findings.worst_tissue
    size, method = _size(seen)
    return Push(
        seen.visit_id,
        seen.day,
        size,
        None if exudate is None else exudate.rank,
        None if tissue is None else tissue.rank,
        method,
    )


def _size(seen: Observation) -> tuple[int | None, Method | None]:
    findings, tracing = seen.findings, seen.last_tracing
    if findings.worst_tissue is WorstTissue.CLOSED:
        is_open = tracing and tracing.outlined and tracing.area_cm2 != 0
        return None if is_open else 0, None  # An outline says that it is not closed.
    if findings.length_cm is not None and findings.width_cm is not None:
        return size_points(findings.length_cm, findings.width_cm), Method.RULER
    sizes = tracing.sizes if tracing and tracing.head_confirmed and not tracing.at_least else None
    if sizes and sizes.length_cm and sizes.width_cm:
        return size_points(sizes.length_cm, sizes.width_cm), Method.TRACED
    return None, None
