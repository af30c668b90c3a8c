"""Rating the photos of a research data set, blind to the other raters."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, func
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap
from woundtrack.records.access import Actor, Right
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import NotFoundError
from woundtrack.records.files import FileStore
from woundtrack.records.label_files import get_labels, put_labels, storable
from woundtrack.records.rating_tables import Kind, RatingRow, RoundRow, SeenRow
from woundtrack.records.transaction import Transaction, audited

NOT_BLIND = "You have seen the other raters’ labels of this photo, so you can no longer rate it."


@dataclass(frozen=True)
class Round:
    id: str
    number: int
    dataset: str
    checksums: Mapping[str, str]
    model_version: str | None
    is_open: bool
    rated: Mapping[str, int]
    """How many photos each rater has done, in the order they began. Only researchers get others."""


@dataclass(frozen=True)
class StoredLabels:
    """Equal when their labels are, and read only on demand."""

    size: Size
    box: Box
    checksum: str
    files: FileStore = field(compare=False, repr=False)

    def labels(self) -> LabelMap:
        return get_labels(self.files, self.checksum, self.size, self.box)


@dataclass(frozen=True)
class OwnRatings:
    round: Round
    by_photo: Mapping[str, StoredLabels]
    seen: frozenset[str]
    """Photos that they can no longer rate."""


@dataclass(frozen=True)
class Ratings:
    round: Round
    by_rater: Mapping[str, Mapping[str, StoredLabels]]
    refined: Mapping[str, StoredLabels]
    withheld: frozenset[str]
    """Photos left out of both, since the asker is a rater who has yet to rate them."""


def open_round(
    clinic: Clinic,
    actor: Actor,
    round_id: str,
    dataset: str,
    checksums: Mapping[str, str],
    model_version: str | None,
) -> None:
    with audited(clinic, actor, "open a round of rating", Right.RESEARCH) as tx:
        if not checksums:
            raise InputError("There is no photo to rate.")
        if tx.session.get(RoundRow, round_id) is None:
            row = RoundRow(
                id=round_id,
                number=tx.session.exec(select(func.count(col(RoundRow.id)))).one() + 1,
                dataset=dataset,
                checksums=dict(checksums),
                model_version=model_version,
                is_open=True,
                opened_by=actor.name,
                opened_at=tx.now,
            )
            tx.session.add(row)


def set_round_open(clinic: Clinic, actor: Actor, round_id: str, is_open: bool) -> None:
    action = f"{'reopen' if is_open else 'close'} a round of rating"
    with audited(clinic, actor, action, Right.RESEARCH) as tx:
        _round(tx, round_id).is_open = is_open


def list_rounds(clinic: Clinic, actor: Actor) -> list[Round]:
    """The newest first. Only a researcher gets the closed ones."""
    with audited(clinic, actor, "list rounds of rating", Right.OWN_WORK) as tx:
        rows = tx.session.exec(select(RoundRow).order_by(col(RoundRow.number).desc())).all()
        return [_view(tx, row) for row in rows if row.is_open or actor.may(Right.RESEARCH)]


def own_ratings(clinic: Clinic, actor: Actor, round_id: str) -> OwnRatings:
    with audited(clinic, actor, "view own ratings", Right.OWN_WORK) as tx:
        row = _open_round(tx, round_id)
        return OwnRatings(_view(tx, row), _own(tx, row), _seen(tx, row))


def save_rating(
    clinic: Clinic, actor: Actor, round_id: str, photo_name: str, labels: LabelMap
) -> None:
    """Empty labels say that the photo shows no wound."""
    with audited(clinic, actor, "save a rating", Right.OWN_WORK) as tx:
        row = _open_round(tx, round_id)
        if tx.session.get(SeenRow, (row.id, actor.name, photo_name)):
            raise InputError(NOT_BLIND)
        _append(tx, row, photo_name, Kind.RATING, labels)


def list_ratings(clinic: Clinic, actor: Actor, round_id: str) -> Ratings:
    """Each rater's latest. Call `note_seen` before showing more of a photo than its IoU."""
    with audited(clinic, actor, "view ratings", Right.RESEARCH) as tx:
        row = _round(tx, round_id)
        by_rater: dict[str, dict[str, StoredLabels]] = {}
        refined, withheld = {}, _withheld(tx, row)
        for name, kind, rater, stored in _stored(tx, row):
            if name in withheld:
                continue
            if kind is Kind.RATING:
                by_rater.setdefault(rater, {})[name] = stored
            elif kind is Kind.REFINED:
                refined[name] = stored
            else:
                refined.pop(name, None)
        return Ratings(_view(tx, row), by_rater, refined, withheld)


def note_seen(clinic: Clinic, actor: Actor, round_id: str, photo_names: Collection[str]) -> None:
    """From now on, the actor's ratings of these photos stay as they are."""
    with audited(clinic, actor, "view raters’ labels", Right.RESEARCH) as tx:
        row = _round(tx, round_id)
        _check_not_withheld(tx, row, photo_names)
        tx.session.add_all(
            SeenRow(round_id=row.id, actor=actor.name, photo_name=name)
            for name in set(photo_names) - _seen(tx, row)
        )


def save_consensus(
    clinic: Clinic, actor: Actor, round_id: str, photo_name: str, labels: LabelMap | None
) -> None:
    """None goes back to the majority."""
    with audited(clinic, actor, "refine a consensus", Right.RESEARCH) as tx:
        row = _round(tx, round_id)
        _check_not_withheld(tx, row, [photo_name])
        kind = Kind.REFINED if labels else Kind.MAJORITY
        _append(tx, row, photo_name, kind, labels or LabelMap.empty(Size(0, 0)))


def _round(tx: Transaction, round_id: str) -> RoundRow:
    if row := tx.session.get(RoundRow, round_id):
        return row
    raise NotFoundError("round")


def _open_round(tx: Transaction, round_id: str) -> RoundRow:
    if not (row := _round(tx, round_id)).is_open:
        raise InputError("This round is closed. A researcher can reopen it.")
    return row


def _view(tx: Transaction, row: RoundRow) -> Round:
    counts = (
        select(RatingRow.saved_by, func.count(col(RatingRow.photo_name).distinct()))
        .where(RatingRow.round_id == row.id, RatingRow.kind == Kind.RATING)
        .group_by(RatingRow.saved_by)
        .order_by(func.min(RatingRow.id))
    )
    rated = {
        rater: count
        for rater, count in tx.session.exec(counts)
        if rater == tx.actor.name or tx.actor.may(Right.RESEARCH)
    }
    return Round(
        row.id, row.number, row.dataset, row.checksums, row.model_version, row.is_open, rated
    )


def _stored(
    tx: Transaction, row: RoundRow, *conditions: ColumnElement[bool]
) -> list[tuple[str, Kind, str, StoredLabels]]:
    """The oldest first. As bare columns, since a round can hold thousands."""
    about = col(RatingRow.photo_name), col(RatingRow.kind), col(RatingRow.saved_by)
    query = (
        select_columns(*about, col(RatingRow.size), col(RatingRow.box), col(RatingRow.labels_file))
        .where(col(RatingRow.round_id) == row.id, *conditions)
        .order_by(col(RatingRow.id))
    )
    return [
        (name, kind, rater, StoredLabels(size, box, checksum, tx.files))
        for name, kind, rater, size, box, checksum in tx.session.connection().execute(query)
    ]


def _own(tx: Transaction, row: RoundRow) -> dict[str, StoredLabels]:
    is_own = col(RatingRow.saved_by) == tx.actor.name, col(RatingRow.kind) == Kind.RATING
    return {name: stored for name, _, _, stored in _stored(tx, row, *is_own)}


def _seen(tx: Transaction, row: RoundRow) -> frozenset[str]:
    is_own = SeenRow.round_id == row.id, SeenRow.actor == tx.actor.name
    return frozenset(tx.session.exec(select(SeenRow.photo_name).where(*is_own)))


def _withheld(tx: Transaction, row: RoundRow) -> frozenset[str]:
    if not (row.is_open and (own := _own(tx, row))):
        return frozenset()
    return frozenset(row.checksums.keys() - own.keys() - _seen(tx, row))


def _check_not_withheld(tx: Transaction, row: RoundRow, photo_names: Collection[str]) -> None:
    if not _withheld(tx, row).isdisjoint(photo_names):
        raise InputError("You are a rater in this round. Rate this photo first.")


def _append(tx: Transaction, row: RoundRow, photo_name: str, kind: Kind, labels: LabelMap) -> None:
    if photo_name not in row.checksums:
        raise NotFoundError("photo in this round")
    labels = storable(labels)
    tx.session.add(
        RatingRow(
            round_id=row.id,
            photo_name=photo_name,
            kind=kind,
            size=labels.photo_size,
            box=labels.box,
            labels_file=put_labels(tx.files, labels),
            saved_by=tx.actor.name,
            saved_at=tx.now,
        )
    )
