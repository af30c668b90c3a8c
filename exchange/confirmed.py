"""What of a record may leave, and the words that every report uses for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from woundtrack.core.healing.course import Observation, TracedFigures
from woundtrack.core.healing.readings import (
    HEAD_ASSUMED,
    lengths_cm,
    regions_caveat,
    traced_area,
)
from woundtrack.core.healing.series import Method, Phase
from woundtrack.core.healing.timeline import phase_suffix
from woundtrack.core.wording import TISSUE_NAMES, amount, format_area, tissue_percents
from woundtrack.records.inputs import PhotoRole
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.views import PatientChart, Visit, WoundChart

FINDINGS = "Findings (anything not listed was not assessed)"
NO_FINDINGS = "No findings were recorded."

_SCALES = {
    "card": "Marker card",
    "square": "Square marker",
    "ruler": "Two points on a ruler",
    "rectangle": "Four corners of a known rectangle",
}


def standing_wounds(chart: PatientChart) -> list[WoundChart]:
    """Without voided ones, in the order of the patient's page."""
    kept = (one for one in chart.wounds if not (one.wound.void_reason or chart.patient.void_reason))
    return sorted(kept, key=lambda one: bool(one.wound.ended_on))


def confirmed_visits(chart: WoundChart) -> list[tuple[Visit, Observation]]:
    """The oldest first."""
    return [(visit, seen) for visit in chart.all_visits if (seen := visit.observation)]


@dataclass(frozen=True)
class Traced:
    """A confirmed outline's figures, with the photo that they are of if there is one."""

    phase: Phase
    tracing: TracedFigures
    photo: FiledPhoto | None

    @property
    def suffix(self) -> str:
        return phase_suffix(self.phase)

    @property
    def scale(self) -> str:
        """How its sizes were got."""
        method, figures = self.tracing.scale_method, self.tracing.figures
        if self.tracing.imported:
            return f"{_SCALES[method]} (imported)" if method else "Not known (imported)"
        return _SCALES[method] if method and (not figures or figures.dimensions) else "None"

    @property
    def rows(self) -> dict[str, str]:
        """Its figures by name, as the visit's page gives them."""
        tracing = self.tracing
        rows = {Method.TRACED.noun.capitalize(): traced_area(tracing)}
        for name, cm in lengths_cm(tracing.sizes).items() if tracing.sizes else ():
            rows[name] = amount(cm, "cm", at_least=tracing.at_least)
        if not tracing.bed_pct:
            return rows
        for tissue, share in tissue_percents(tracing.shares).items():
            cm2 = tracing.tissue_cm2
            area = f", {format_area(cm2[tissue], tracing.at_least)}" if cm2 and cm2[tissue] else ""
            rows[TISSUE_NAMES[tissue]] = share + area
        return rows

    @property
    def caveats(self) -> Iterator[str]:
        tracing, figures = self.tracing, self.tracing.figures
        if not tracing.outlined:
            yield "No wound is outlined, which does not mean that it has healed."
        if tracing.at_least:
            reasons = {
                "runs out of the photo": figures and figures.cut_by_frame,
                "lies partly under the marker": figures and figures.under_marker,
                "curves out of sight": tracing.wraps_around,
            }
            hidden = " and ".join(reason for reason, holds in reasons.items() if holds)
            yield f"The wound {hidden or 'was not all in view'}, so it may be larger."
        if tracing.sizes and tracing.sizes.length_cm is not None and not tracing.head_confirmed:
            yield HEAD_ASSUMED
        regions = len(self.photo.confirmed.regions) if self.photo and self.photo.confirmed else 1
        if tracing.sizes and regions > 1:
            yield regions_caveat(regions)


def tracings_of(visit: Visit) -> list[Traced]:
    """Before any debridement, then as the visit left the wound. None unless the visit counts."""
    if not (seen := visit.observation):
        return []
    photos = {photo.role is PhotoRole.BEFORE_DEBRIDEMENT: photo for photo in visit.counted_photos}
    last = Phase.AFTER_DEBRIDEMENT if seen.debrided else Phase.ROUTINE
    tracings = {Phase.BEFORE_DEBRIDEMENT: seen.before_debridement, last: seen.tracing}
    return [
        Traced(phase, tracing, photos.get(phase is Phase.BEFORE_DEBRIDEMENT))
        for phase, tracing in tracings.items()
        if tracing
    ]


def confirmers(visit: Visit) -> list[str]:
    """Who confirmed the visit, and anyone else who has confirmed its outline since."""
    outlines = (photo.confirmed.saved_by for photo in visit.counted_photos if photo.confirmed)
    names = [name for name in dict.fromkeys((visit.confirmed_by, *outlines)) if name]
    if (elsewhere := confirmer_elsewhere(visit)) is None:
        return names
    first = f"{elsewhere or 'someone not named'} (imported by {visit.begun_by})"
    return [first, *(name for name in names if name != visit.begun_by)]


def confirmer_elsewhere(visit: Visit) -> str | None:
    """As its sheet named them, if at all. Whoever ran an import did not see the wound."""
    imported = visit.details.imported
    return imported.confirmed_by if imported and not visit.counted_photos else None


def push_totals(chart: WoundChart) -> dict[str, int]:
    """By visit, for those that have one."""
    return {score.visit_id: score.total for score in chart.progress.push if score.total is not None}
