import stat
from dataclasses import replace
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.records import builders as make
from tests.research.sets import woundtrack
from woundtrack.core.assessment import Assessment
from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.core.measurement import measure
from woundtrack.core.photo import Photo
from woundtrack.exchange import dataset
from woundtrack.exchange.dataset import export_dataset
from woundtrack.exchange.wound_crops import wound_crops
from woundtrack.records import history, photos, regions, revisions
from woundtrack.records.audit import AuditQuery, read_audit
from woundtrack.records.errors import DiskFullError, FilesDownError, NotAllowedError
from woundtrack.records.files import checksum_of
from woundtrack.records.inputs import Correction, PhotoRole, new_id
from woundtrack.research.dataset_check import check_dataset
from woundtrack.research.datasets import read_cases
from woundtrack.research.masks import UNKNOWN
from woundtrack.synthetic import SceneSpec, render

SKIN, RED = (205, 160, 130), (160, 30, 40)


def labels_at(*boxes):
    values = np.zeros((300, 400), np.uint8)
    for left, top, width, height in boxes:
        values[top : top + height, left : left + width] = Tissue.GRANULATION
    return LabelMap.from_array(values)


def picture(labels, skin=SKIN):
    return np.where(labels.to_array()[..., None] > 0, RED, skin).astype(np.uint8)


def upload(clinic, wound, labels, skin=SKIN, **options):
    """Stored on its side, with a name in its metadata."""
    exif, content = Image.Exif(), BytesIO()
    exif.update({0x0112: 6, 0x013B: "Secret", 0x0132: "2026:03:31 09:00:00"})
    stored = Image.fromarray(np.rot90(picture(labels, skin)))
    stored.save(content, "JPEG", exif=exif, comment=f"Secret {new_id()}", quality=95)
    found = Assessment(labels, measure(labels, None), None, (), "model-1", None)
    ids = new_id(), options.pop("visit_id", new_id()), wound.id
    return photos.add_photo(clinic, make.NURSE, *ids, content.getvalue(), found, **options)


def correct(clinic, visit, labels, confirm=False):
    photo = visit.main_photo
    change = photo.id, Correction(labels, None), photo.latest.number, confirm
    revisions.save_revision(clinic, make.NURSE, *change)


def exported(clinic, out):
    """Each crop's truth and `edited`, by its wound's area."""
    export_dataset(clinic, make.ADMINISTRATOR, out)
    assert check_dataset(out).faults == []
    truths = [(case.truth(), case.columns["edited"]) for case in read_cases(out)]
    by_area = {int(np.isin(one[0], list(Tissue)).sum()): one for one in truths}
    assert len(by_area) == len(truths)
    return by_area


def test_the_set_is_sound_private_and_says_nothing_of_who_or_when(clinic, tmp_path):
    secrets, out = {"Secret", "2026:", "2026-", "Nurse"}, tmp_path / "set"
    for number in range(4):
        patient = make.add_patient(clinic, family_name="Secret")
        wound = make.add_wound(clinic, patient)
        for day in range(2):
            labels = labels_at((30, 40, 40 + 10 * day, 50))
            visit = upload(clinic, wound, labels, np.subtract(SKIN, 25 * number))
            make.confirm(clinic, visit, make.ago(day))
            secrets |= {one.id[:8] for one in (patient, wound, visit, visit.main_photo)}
    said = woundtrack("export", "dataset", "--out", out, "--data", clinic.data_dir)

    assert "Patients: 4. Crops: 8 (6 train, 2 test, 0 edited)" in said
    assert check_dataset(out).faults == []
    cases = read_cases(out)
    assert [case.id for case in cases] == sorted(case.id for case in cases)
    assert list(cases[0].columns) == ["id", "split", "group", "edited"]
    assert len({(case.group, case.split) for case in cases}) == 4
    for case in cases:
        with Image.open(case.image) as image:
            assert not image.getexif()
            is_red = np.abs(np.asarray(image) - np.array(RED)).max(2) < 25
        assert max(is_red.shape) == 80
        assert (is_red == (case.truth() == Tissue.GRANULATION)).mean() > 0.97
    paths = [out, *out.rglob("*")]
    assert {(stat.S_IMODE(p.stat().st_mode) & 0o077, p.stat().st_mtime) for p in paths} == {
        (0, dataset.FILE_TIME)
    }
    content = b"".join(bytes(p.relative_to(out)) + p.read_bytes() for p in paths if p.is_file())
    assert [secret for secret in secrets if secret.encode() in content] == []
    lines = read_audit(clinic, make.ADMINISTRATOR, AuditQuery(patient_id=patient.id)).lines
    assert "export dataset" in [line.action for line in lines]


def test_only_the_confirmed_outline_of_a_counted_photo_leaves(clinic, wound, tmp_path):
    def square(side):
        return labels_at((100, 100, side, side))

    upload(clinic, wound, square(20))
    voided = make.confirm(clinic, upload(clinic, wound, square(21)))
    history.void(clinic, make.NURSE, "visit", voided.id, "A slip")
    gone = make.add_wound(clinic)
    make.confirm(clinic, upload(clinic, gone, square(22)))
    history.void(clinic, make.NURSE, "wound", gone.id, "A slip")
    redrawn = make.confirm(clinic, upload(clinic, wound, square(30)), make.ago(1))
    correct(clinic, redrawn, square(31))
    upload(clinic, wound, square(32), visit_id=redrawn.id, role=PhotoRole.EXTRA)
    edited = make.confirm(clinic, upload(clinic, wound, square(40)), make.ago(2))
    correct(clinic, edited, square(35), confirm=True)

    crops = exported(clinic, tmp_path / "set")
    assert {area: edited for area, (_, edited) in crops.items()} == {30**2: "no", 35**2: "yes"}
    assert (crops[35**2][0][10:45, 45:50] == 0).all(), "what a person trimmed off is skin"


@pytest.mark.parametrize("filed_elsewhere", [False, True])
def test_a_region_set_aside_is_unknown_and_far_wounds_are_apart(clinic, tmp_path, filed_elsewhere):
    patient = make.add_patient(clinic)
    wound, other = make.add_wound(clinic, patient), make.add_wound(clinic, patient, site="heel")
    labels = labels_at((30, 30, 100, 100), (320, 220, 40, 40), (138, 60, 14, 30))
    visit = upload(clinic, wound, labels)
    others = {2: other.id} if filed_elsewhere else {}
    visit, *_ = regions.choose_regions(clinic, make.NURSE, visit.main_photo.id, [0, 1], 0, others)
    make.confirm(clinic, visit)

    crops = exported(clinic, tmp_path / "set")
    assert {area: (truth.shape, edited) for area, (truth, edited) in crops.items()} == {
        100**2: ((160, 160), "no"),
        40**2: ((64, 64), "no"),
    }
    truth = crops[100**2][0]
    assert (truth[60:90, 138:152] == UNKNOWN).all()
    assert (truth[60:90, 5:30] == 0).all()


def test_a_wound_drawn_only_under_another_wound_is_unknown(clinic, tmp_path):
    patient = make.add_patient(clinic)
    wound, other = make.add_wound(clinic, patient), make.add_wound(clinic, patient, site="heel")
    visit = make.confirm(clinic, upload(clinic, wound, labels_at((30, 30, 100, 100))))
    original = photos.read_photo(clinic, make.NURSE, visit.main_photo.id, "original")
    copy = photos.add_photo(clinic, make.NURSE, new_id(), new_id(), other.id, original, None)
    correct(clinic, copy, labels_at((138, 60, 14, 30)))
    assert (exported(clinic, tmp_path / "set")[100**2][0][60:90, 138:152] == UNKNOWN).all()


@pytest.mark.parametrize("skin", [SKIN, (95, 62, 45)])
@pytest.mark.parametrize("paper", [(245, 245, 240), (250, 235, 110), (250, 225, 190), SKIN])
def test_a_written_label_beside_the_wound_is_painted_over(skin, paper):
    labels = labels_at((100, 60, 140, 120))
    pixels = picture(labels, skin)
    cv2.rectangle(pixels, (90, 183), (260, 230), paper, -1)
    cv2.putText(pixels, "J. Example 3/4", (100, 206), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (25,) * 3, 1)
    (crop,) = wound_crops(Photo.from_pixels(pixels), Correction(labels, None), labels, [])
    writing = crop.pixels[172:194].astype(int)
    assert np.abs(np.diff(writing, axis=1))[:, 42:182].max() < 100
    assert writing.max(2).min() > 80, "no ink is left"
    assert (crop.pixels[crop.labels == Tissue.GRANULATION] == RED).all()
    assert (crop.labels[5:42, 42:182] == 0).all()


def test_a_marker_is_painted_over_and_a_scale_caps_the_margin():
    scene = render(SceneSpec(size=(800, 600), marker="square", marker_gap_cm=0.3))
    labels = LabelMap.from_array(scene.labels)
    photo, drawn = Photo.from_pixels(scene.pixels), Correction(labels, None)
    (crop,) = wound_crops(photo, drawn, labels, [])
    for pixels, shows_marker in (
        (scene.pixels[labels.box.padded(40).slices()], 1),
        (crop.pixels, 0),
    ):
        assert (pixels[..., 0] + 30.0 < pixels[..., 1:].max(2)).any() == shows_marker
    (crop,) = wound_crops(photo, replace(drawn, scale=make.SCALE), labels, [])
    assert crop.labels.shape[::-1] == labels.box.padded(20).size


def test_a_lost_file_or_an_empty_outline_is_counted_and_stops_nothing(clinic, wound, tmp_path):
    make.confirm(clinic, upload(clinic, wound, labels_at()))
    make.add_visit(clinic, wound, make.ago(1), 20)
    content = make.jpeg()
    make.confirm(clinic, make.upload(clinic, wound, 30, content=content), make.ago(2))
    clinic.files.remove(checksum_of(content))
    done = export_dataset(clinic, make.ADMINISTRATOR, tmp_path / "set")
    assert (done.splits, done.without_wound, done.missing) == ({"train": 1}, 1, 1)


def test_a_refusal_or_a_failure_leaves_nothing(clinic, wound, tmp_path, monkeypatch):
    def refused(error, words=None, actor=make.ADMINISTRATOR, out=tmp_path / "set"):
        with pytest.raises(error, match=words):
            export_dataset(clinic, actor, out)
        assert list(tmp_path.iterdir()) == []

    def fail_with(error):
        def fail(*_):
            raise error

        return fail

    refused(InputError, "No confirmed visit")
    make.add_visit(clinic, wound, make.TODAY, 20)
    refused(NotAllowedError, actor=make.NURSE)
    refused(InputError, "not an empty folder", out=clinic.data_dir)
    refused(InputError, "clinic's own records", out=clinic.data_dir / "files/set")
    monkeypatch.setattr(dataset.shutil, "copyfile", fail_with(OSError(28, "full")))
    refused(DiskFullError)
    monkeypatch.setattr(dataset.LabelledPhoto, "original", fail_with(FilesDownError("off")))
    refused(FilesDownError)
