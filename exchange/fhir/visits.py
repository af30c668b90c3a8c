"""A visit's resources as it stands, and the withdrawal of those that no longer do."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from woundtrack.core.healing.series import Phase
from woundtrack.exchange.confirmed import Traced, confirmers, tracings_of
from woundtrack.exchange.fhir.elements import HL7, IN_ERROR, Json, concept, reference, stable_id
from woundtrack.exchange.fhir.observations import Node, assessment
from woundtrack.exchange.fhir.subjects import condition_id, patient_id
from woundtrack.records.errors import MissingFileError
from woundtrack.records.exports import StoredPhoto
from woundtrack.records.inputs import VisitDetails
from woundtrack.records.views import Visit, Wound

_EXAM = concept("", f"{HL7}/observation-category", "exam")
_IMAGE = concept("", f"{HL7}/media-type", "image")


def visit_resources(
    wound: Wound, visit: Visit, push: int | None, photos: Mapping[str, StoredPhoto], amended: bool
) -> Iterator[Json]:
    """Of a visit that counts. A photo that is not among `photos` stays behind."""
    assert visit.details.day
    assert visit.confirmed_at
    day, tracings = visit.details.day.isoformat(), tracings_of(visit)
    about: Json = {"subject": _subject(wound), "bodySite": concept(wound.details.name)}
    sent, lost = set(), False
    for traced in tracings:
        if traced.photo and (stored := photos.get(traced.photo.id)):
            try:
                data = b64encode(stored.jpeg()).decode()
            except MissingFileError:
                lost = True
                continue
            sent.add(traced.photo.id)
            title = f"Wound photo{traced.suffix}"
            content = {"contentType": "image/jpeg", "data": data, "title": title}
            said = {"type": _IMAGE, "createdDateTime": day, "content": content}
            yield _media(traced.photo.id, "completed") | about | said
    about |= {
        "category": [_EXAM],
        "focus": [reference(condition_id(wound.id))],
        "effectiveDateTime": day,
        "issued": visit.confirmed_at.isoformat(),
        "performer": [{"display": name} for name in confirmers(visit)],
    }
    root = assessment(visit.details, tracings, push)
    for node in root.walk():
        links = {"hasMember": [reference(_id(visit, member)) for member in node.members]}
        if node.photo_id and node.photo_id in sent:
            links["derivedFrom"] = [reference(_media_id(node.photo_id))]
        if lost and node is root:
            links["note"] = [{"text": "A photo’s file is missing, so it is not in this bundle."}]
        yield (
            _observation(visit, node, "amended" if amended else "final") | about | node.says | links
        )


def withdrawals(
    wound: Wound, visit: Visit, earlier: Iterable[VisitDetails], stands: bool
) -> Iterator[Json]:
    """For all that the visit ever gave and does not give now. They hold no value and no date."""
    now = tracings_of(visit) if stands else []
    outlines = [
        Traced(Phase.ROUTINE, revision.result.tracing, photo)
        for photo in (*visit.photos, *visit.voided_photos)
        for revision in photo.revisions
        if revision.confirmed
    ]
    trees = [assessment(VisitDetails(), outlines)]
    for details in earlier:
        then = replace(visit, details=details, void_reason=None, photos=())
        trees.append(assessment(details, tracings_of(then)))
    gone = {node.slot: node for tree in trees for node in tree.walk()}
    for node in assessment(visit.details, now).walk() if stands else ():
        gone.pop(node.slot, None)
    about = {"subject": _subject(wound)}
    for _, node in sorted(gone.items()):
        yield _observation(visit, node, IN_ERROR) | about
    shown, showing = ({one.photo.id for one in some if one.photo} for some in (outlines, now))
    for photo_id in sorted(shown - showing):
        yield _media(photo_id, IN_ERROR) | about | {"content": {"title": "Withdrawn"}}


def _subject(wound: Wound) -> Json:
    return reference(patient_id(wound.patient_id))


def _id(visit: Visit, node: Node) -> str:
    """Not of the wound or the patient, so that a visit that was moved takes its own place."""
    return stable_id("visit", visit.id, node.slot)


def _media_id(photo_id: str) -> str:
    return stable_id("photo", photo_id)


def _observation(visit: Visit, node: Node, status: str) -> Json:
    resource = {"resourceType": "Observation", "id": _id(visit, node)}
    return resource | {"status": status, "code": node.code}


def _media(photo_id: str, status: str) -> Json:
    return {"resourceType": "Media", "id": _media_id(photo_id), "status": status}
