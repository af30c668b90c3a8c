import json
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image

from tests.exchange.outputs import AREA, ASSESSMENT, DEPTH, coded, exported, fhir, of_type, redraw
from tests.records import builders as make
from tests.records.builders import NURSE, TODAY, ago
from woundtrack.core.errors import InputError
from woundtrack.core.healing.findings import Findings
from woundtrack.core.labels import Tissue
from woundtrack.exchange.fhir.subjects import SYSTEM_SETTING
from woundtrack.exchange.formats import Format
from woundtrack.records import history, patients, visits
from woundtrack.records.inputs import PatientState, PhotoRole, VisitDetails


class Receiver:
    """Keeps the last PUT of each id, as a server does."""

    def __init__(self):
        self.held = {}

    def take(self, resources):
        self.held |= {resource["id"]: resource for resource in resources}
        return self

    @property
    def standing(self):
        return [one for one in self.held.values() if "entered-in-error" not in json.dumps(one)]

    def values(self, code):
        return sorted(one["valueQuantity"]["value"] for one in coded(self.standing, code))


def test_a_visit_has_the_guides_codes_and_a_photo_without_exif(clinic, wound):
    exif = Image.Exif()
    exif[0x010F] = "Telltale"
    visit = make.upload(clinic, wound, 30, content=make.jpeg(exif=exif))
    found = {"exudate": "light", "odour": "faint", "edge": ["rolled"], "notes": "a\x00<b>"}
    make.confirm(clinic, visit, length_cm=3.5, width_cm=3.25, depth_cm=0, pain=0, **found)
    sent = fhir(clinic)

    sizes = {
        (code, one["method"]["text"][:6]): (amount["value"], amount["code"])
        for code in ("39126-8", "39125-0", DEPTH, AREA)
        for one in coded(sent, code)
        if (amount := one["valueQuantity"])["system"] == "http://unitsofmeasure.org"
    }
    assert sizes == {
        ("39126-8", "Traced"): (3, "cm"),
        ("39125-0", "Traced"): (3, "cm"),
        (AREA, "Traced"): (9, "cm2"),
        ("39126-8", "Ruler"): (3.5, "cm"),
        ("39125-0", "Ruler"): (3.25, "cm"),
        (DEPTH, "Ruler"): (0, "cm"),
    }
    words = [coded(sent, code)[0] for code in ("39116-9", "72288-4", "72304-9")]
    assert [one["valueCodeableConcept"]["text"] for one in words] == ["Light", "Faint", "Rolled"]
    (root,), (media,) = coded(sent, ASSESSMENT), of_type(sent, "Media")
    assert [part["valueString"] for part in root["component"]] == ["0", "a <b>"]
    assert (root["effectiveDateTime"], root["performer"]) == (f"{TODAY}", [{"display": "Nurse A"}])
    photo = b64decode(media["content"]["data"])
    assert Image.open(BytesIO(photo)).size == (160, 120)
    assert b"Telltale" not in photo
    assert not of_type(fhir(clinic, photos=False), "Media")


def test_a_share_is_of_the_whole_bed_and_other_wound_bed_is_named(clinic, wound):
    visit = make.upload(clinic, wound, 40)
    redraw(clinic, visit, 40, {Tissue.OTHER: 20, Tissue.SLOUGH: 5})
    make.confirm(clinic, visit)
    shares = {
        one["valueCodeableConcept"]["text"]: [c["valueQuantity"]["value"] for c in one["component"]]
        for one in coded(fhir(clinic), "72371-8")
    }
    assert shares == {"Granulation": [38, 75, 6], "Slough": [12, 25, 2], "Other wound bed": [50, 8]}


def test_each_tissue_has_its_snomed_code_and_a_share_in_percent(clinic, wound):
    visit = make.upload(clinic, wound, 40)
    redraw(clinic, visit, 40, {Tissue.ESCHAR: 20, Tissue.SLOUGH: 4})
    make.confirm(clinic, visit)
    sent, shares = fhir(clinic), {}
    for one in coded(sent, "72371-8"):
        [tissue], [part] = one["valueCodeableConcept"]["coding"], coded(one["component"], "72370-0")
        assert (tissue["system"], part["valueQuantity"]["code"]) == ("http://snomed.info/sct", "%")
        shares[tissue["code"]] = part["valueQuantity"]["value"]
    assert shares == {"225541009": 40, "449746002": 10, "421306004": 50}
    assert [len(coded(sent, panel)[0]["hasMember"]) for panel in ("72287-6", "89254-7")] == [3, 3]


def test_a_partial_area_is_at_least_and_an_unknown_one_has_no_value(clinic, wound):
    for day, how in ((ago(7), {"wraps_around": True}), (TODAY, {"scale": None})):
        visit = make.upload(clinic, wound, 30)
        redraw(clinic, visit, 30, **how)
        make.confirm(clinic, visit, day)
    sent = fhir(clinic)
    partial, unknown = coded(sent, AREA)
    assert partial["valueQuantity"]["comparator"] == ">="
    assert [one["valueQuantity"]["comparator"] for one in coded(sent, "39126-8")] == [">="]
    assert "valueQuantity" not in unknown
    assert unknown["dataAbsentReason"]["text"] == "No scale"


def test_both_sides_of_a_debridement_say_which_they_are(clinic, wound):
    visit = make.upload(clinic, wound, 20, role=PhotoRole.BEFORE_DEBRIDEMENT)
    visit = make.upload(clinic, wound, 30, visit_id=visit.id, role=PhotoRole.AFTER_DEBRIDEMENT)
    make.confirm(clinic, visit)
    areas = {
        one["code"]["text"]: one["valueQuantity"]["value"] for one in coded(fhir(clinic), AREA)
    }
    assert areas == {"Traced area, before debridement": 4, "Traced area, after debridement": 9}


def test_sending_twice_sends_the_same(clinic, wound):
    visit = make.add_visit(clinic, wound, ago(7), 30, depth_cm=1)
    visits.save_visit(clinic, NURSE, visit.id, VisitDetails(day=ago(6)), visit.version)
    history.void(clinic, NURSE, "visit", make.add_visit(clinic, wound, TODAY, 20).id, "Slip")
    first = exported(clinic, Format.FHIR)
    assert first == exported(clinic, Format.FHIR) == exported(clinic, Format.FHIR, wound.patient_id)
    assert b"entered-in-error" not in first


@pytest.mark.parametrize("kind", ["photo", "visit", "wound", "patient"])
def test_what_was_sent_and_then_voided_is_withdrawn_until_restored(clinic, wound, kind):
    visit = make.add_visit(clinic, wound, TODAY, 30, depth_cm=1)
    receiver = Receiver().take(fhir(clinic))
    before = list(receiver.held)
    ids = {"photo": visit.photos[0].id, "visit": visit.id, "wound": wound.id}
    history.void(clinic, NURSE, kind, voided := ids.get(kind, wound.patient_id), "Slip")

    receiver.take(fhir(clinic))
    assert list(receiver.held) == before
    assert (receiver.values(AREA), receiver.values(DEPTH)) == ([], [1] * (kind == "photo"))
    assert not of_type(receiver.standing, "Media")
    assert bool(of_type(receiver.standing, "Condition")) == (kind in ("photo", "visit"))
    assert of_type(receiver.standing, "Patient")[0]["active"] == (kind != "patient")

    history.restore(clinic, NURSE, kind, voided)
    assert len(receiver.take(fhir(clinic)).standing) == len(before)


def test_a_correction_replaces_what_was_sent_and_withdraws_what_it_drops(clinic, wound):
    visit = make.add_visit(clinic, wound, TODAY, 30, depth_cm=1)
    receiver = Receiver().take(fhir(clinic))
    redraw(clinic, visit, 20, {Tissue.SLOUGH: 20}, confirm=True)
    details = VisitDetails(day=TODAY, findings=Findings(pain=1))
    visits.save_visit(clinic, NURSE, visit.id, details, visit.version)

    standing = receiver.take(fhir(clinic)).standing
    assert (receiver.values(AREA), receiver.values(DEPTH)) == ([4], [])
    assert [one["valueCodeableConcept"]["text"] for one in coded(standing, "72371-8")] == ["Slough"]
    assert {one["status"] for one in of_type(standing, "Observation")} == {"amended"}

    make.confirm(clinic, make.upload(clinic, wound, 10, visit_id=visit.id))
    assert receiver.take(fhir(clinic)).values(AREA) == [1]
    assert len(of_type(receiver.standing, "Media")) == 1


def test_a_visit_that_was_moved_leaves_the_wrong_patient(clinic, wound):
    visit = make.add_visit(clinic, wound, TODAY, 30)
    receiver, right = Receiver().take(fhir(clinic)), make.add_wound(clinic)
    visits.move_visit(clinic, NURSE, visit.id, right.id, "Wrong patient")
    receiver.take(sent := fhir(clinic, right.patient_id))
    subjects = {one["subject"]["reference"] for one in of_type(receiver.standing, "Observation")}
    assert subjects == {f"urn:uuid:{sent[0]['id']}"}


def test_a_death_does_not_resolve_a_wound(clinic, wound):
    patients.end_care(clinic, NURSE, wound.patient_id, PatientState.DIED, TODAY)
    patient, condition = fhir(clinic)
    assert patient["deceasedDateTime"] == str(TODAY)
    assert condition["clinicalStatus"]["coding"][0]["code"] == "active"
    assert "abatementDateTime" not in condition


def test_a_record_number_has_the_system_that_the_receiver_names(clinic, wound, monkeypatch):
    monkeypatch.delenv(SYSTEM_SETTING, raising=False)
    assert "system" not in fhir(clinic)[0]["identifier"][0]
    monkeypatch.setenv(SYSTEM_SETTING, "urn:oid:2.999.1")
    assert fhir(clinic)[0]["identifier"][0]["system"] == "urn:oid:2.999.1"
    monkeypatch.setenv(SYSTEM_SETTING, "St Mary's")
    with pytest.raises(InputError, match="must be a URI"):
        fhir(clinic)


def test_an_empty_clinic_gives_a_valid_bundle(clinic):
    assert fhir(clinic) == []
