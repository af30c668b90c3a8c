"""Each patient's part in the clinic's outcomes, kept ready so that totals need no visit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date

from sqlmodel import Session, col, select

from woundtrack.core.healing.corrections import Corrections, correction_between
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.healing.outcomes import month_of
from woundtrack.records.episodes import Lineage
from woundtrack.records.outcome_tables import CorrectionRow, OutcomeRow
from woundtrack.records.photo_views import FiledPhoto
from woundtrack.records.tables import PhotoRow
from woundtrack.records.views import Visit, WoundChart


def outcome_rows(
    session: Session, patient_id: str, charts: Sequence[WoundChart]
) -> Iterator[OutcomeRow | CorrectionRow]:
    charts = [one for one in charts if not (one.wound.void_reason or one.patient.void_reason)]
    yield OutcomeRow(patient_id=patient_id, episodes=tuple(Lineage(charts).episodes()))
    yield from (
        CorrectionRow(
            patient_id=patient_id,
            model_version=version,
            wound_type=kind,
            month=month,
            **asdict(sums),
        )
        for (version, kind, month), sums in _corrections(session, charts).items()
    )


def _corrections(
    session: Session, charts: Sequence[WoundChart]
) -> dict[tuple[str, WoundType, date], Corrections]:
    """A photo that shows several wounds counts once, with the regions that each of them kept."""
    filed = {
        photo.id: (chart.wound, visit, photo)
        for chart in charts
        for visit in chart.all_visits
        for photo in _outlined_by_model(visit)
    }
    if not filed:
        return {}
    files = select(PhotoRow.id, PhotoRow.original_file).where(col(PhotoRow.id).in_(filed))
    file_of = dict(session.exec(files).all())
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    for photo_id, (wound, _, _) in filed.items():
        copies[file_of[photo_id]].setdefault(wound.id, photo_id)

    totals: dict[tuple[str, WoundType, date], Corrections] = defaultdict(Corrections)
    for by_wound in copies.values():
        same = [filed[photo_id] for photo_id in by_wound.values()]
        confirmed = [
            photo.confirmed for _, visit, photo in same if visit.counts and photo.confirmed
        ]
        wound, visit, photo = same[0]
        model, day = photo.revisions[0], visit.details.day
        if len(confirmed) == len(same) and day and (version := model.result.model_version):
            kept = [region for revision in confirmed for region in revision.regions]
            key = version, wound.details.wound_type, month_of(day)
            totals[key] += correction_between(model.regions, kept)
    return totals


def _outlined_by_model(visit: Visit) -> list[FiledPhoto]:
    photos = visit.counted_photos if visit.confirmed_at else visit.measured_photos
    return [] if visit.void_reason else [one for one in photos if one.latest.result.model_version]
