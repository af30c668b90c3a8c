from dataclasses import replace
from datetime import date
from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.records.builders import (
    NURSE,
    OTHER_NURSE,
    SCALE,
    TODAY,
    add_visit,
    add_wound,
    areas,
    assessment,
    chart,
    confirm,
    jpeg,
    squares,
    upload,
)
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box
from woundtrack.core.labels import LabelMap
from woundtrack.records import history, photos, revisions, visits
from woundtrack.records.errors import ConflictError, MissingFileError
from woundtrack.records.inputs import Correction, PhotoRole, VisitDetails, new_id


def square(side, **more):
    return Correction(squares(side), SCALE, **more)


@pytest.mark.parametrize(("year", "day"), [(2026, date(2026, 3, 4)), (2031, None), (1970, None)])
def test_copies_are_small_upright_and_free_of_exif(clinic, wound, year, day):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{year}:03:04 10:00:00"
    original = jpeg((2000, 500), exif=exif)
    visit = photos.add_photo(clinic, NURSE, new_id(), new_id(), wound.id, original, None)
    photo = visit.main_photo
    assert (photo.size, visit.suggested_day) == ((500, 2000), day)
    assert photos.read_photo(clinic, NURSE, photo.id, "original") == original
    for name, size in (("display", (400, 1600)), ("thumbnail", (80, 320))):
        image = Image.open(BytesIO(photos.read_photo(clinic, NURSE, photo.id, name)))
        assert (image.size, dict(image.getexif())) == (size, {})


def test_a_photo_is_filed_once_and_found_elsewhere(clinic, wound):
    content = jpeg()
    first = upload(clinic, wound, 20, content=content)
    assert upload(clinic, wound, 20, content=content, visit_id=first.id) == first
    second = upload(clinic, add_wound(clinic), 20, content=content)
    assert len(photos.filed_elsewhere(clinic, NURSE, content)) == 2
    (filing,) = photos.filed_elsewhere(clinic, NURSE, second.main_photo.id)
    assert (filing.visit_id, filing.wound.id) == (first.id, wound.id)
    history.void(clinic, NURSE, "photo", first.main_photo.id, "Wrong patient")
    assert photos.filed_elsewhere(clinic, NURSE, second.main_photo.id) == ()


def test_a_retake_and_a_debridement_settle_the_roles(clinic, wound):
    visit = upload(clinic, wound, 10)
    upload(clinic, wound, 20, visit_id=visit.id)
    visit = upload(clinic, wound, 30, visit_id=visit.id, role=PhotoRole.AFTER_DEBRIDEMENT)
    assert [p.role for p in visit.photos] == ["extra", "before_debridement", "after_debridement"]
    confirm(clinic, visit)
    assert areas(clinic, wound) == [4, 9]
    assert chart(clinic, wound).progress.debridements == (TODAY,)
    photos.set_role(clinic, NURSE, visit.photos[1].id, PhotoRole.MEASURED)
    assert areas(clinic, wound) == [4]


def test_no_wound_found_is_not_healed(clinic, wound):
    confirm(clinic, upload(clinic, wound))
    assert (areas(clinic, wound), chart(clinic, wound).wound.state) == ([None], "open")


def test_saving_without_a_stroke_adds_nothing(clinic, wound):
    photo = upload(clinic, wound, 20).main_photo
    loaded = revisions.load_correction(clinic, NURSE, photo.id)
    whole = LabelMap(photo.size, Box.covering(photo.size), loaded.labels.to_array())
    saved = revisions.save_revision(clinic, NURSE, photo.id, replace(loaded, labels=whole), 0)
    assert saved == photo.latest
    assert saved.result.measurement == assessment(20).measurement


def test_a_correction_counts_once_confirmed_and_the_models_result_stays(clinic, wound):
    visit = add_visit(clinic, wound, TODAY, 20)
    photo_id = visit.main_photo.id
    saved = revisions.save_revision(clinic, OTHER_NURSE, photo_id, square(30, head_degrees=90), 1)
    assert (saved.number, saved.result.model_version, saved.result.warnings) == (2, "model-1", ())
    assert (areas(clinic, wound), len(chart(clinic, wound).awaiting)) == ([4], 1)
    model = confirm(clinic, visit).main_photo.revisions[0]
    assert (areas(clinic, wound), model.result.warnings) == ([9], ("glare",))
    kept = revisions.load_correction(clinic, NURSE, photo_id, 0).labels
    assert np.array_equal(kept.to_array(), squares(20).to_array())


def test_the_second_outline_conflicts_and_overwrites_nothing(clinic, wound):
    photo_id = upload(clinic, wound, 20).main_photo.id
    first = revisions.save_revision(clinic, NURSE, photo_id, square(30), 0)
    assert revisions.save_revision(clinic, NURSE, photo_id, square(30), 0) == first
    with pytest.raises(ConflictError, match="Nurse A") as conflict:
        revisions.save_revision(clinic, OTHER_NURSE, photo_id, square(40), 0)
    assert chart(clinic, wound).awaiting[0].main_photo.latest == first
    saved = revisions.save_revision(
        clinic, OTHER_NURSE, photo_id, square(40), conflict.value.version
    )
    assert saved.result.tracing.area_cm2 == pytest.approx(16)


def test_nobody_confirms_an_outline_that_they_have_not_seen(clinic, wound):
    visit = upload(clinic, wound, 20)
    revisions.save_revision(clinic, OTHER_NURSE, visit.main_photo.id, square(30), 0)
    details = VisitDetails(day=TODAY)
    with pytest.raises(ConflictError, match="Nurse B"):
        visits.confirm_visit(clinic, NURSE, visit.id, details, 1, visit.revision_numbers)
    assert areas(clinic, wound) == []


def test_an_outline_of_another_photo_is_refused(clinic, wound):
    photo_id = upload(clinic, wound, 20).main_photo.id
    other = Correction(LabelMap.from_array(np.ones((9, 9), np.uint8)), SCALE)
    with pytest.raises(InputError, match="another size"):
        revisions.save_revision(clinic, NURSE, photo_id, other, 0)


def test_a_damaged_file_is_reported_and_the_rest_works(clinic, wound):
    photo_id = add_visit(clinic, wound, TODAY, 20).main_photo.id
    assert list(photos.read_thumbnails(clinic, NURSE, [photo_id])) == [photo_id]
    for checksum in list(clinic.files.checksums()):
        clinic.files._write(checksum, b"damaged")
    with pytest.raises(MissingFileError):
        photos.read_photo(clinic, NURSE, photo_id)
    assert (photos.read_thumbnails(clinic, NURSE, [photo_id]), areas(clinic, wound)) == ({}, [4])


@pytest.mark.parametrize("role", [PhotoRole.MEASURED, PhotoRole.AFTER_DEBRIDEMENT])
def test_voiding_a_photo_added_by_mistake_leaves_the_visit_as_it_was(clinic, wound, role):
    visit = add_visit(clinic, wound, TODAY, 20)
    before = chart(clinic, wound).course
    mistake = upload(clinic, wound, 30, visit_id=visit.id, role=role).main_photo
    history.void(clinic, NURSE, "photo", mistake.id, "Another patient's")
    assert chart(clinic, wound).course == before


def test_a_confirmed_area_stands_until_its_retake_is_confirmed(clinic, wound):
    visit = add_visit(clinic, wound, TODAY, 20)
    for side in (30, 40):
        retaken = upload(clinic, wound, side, visit_id=visit.id)
        assert areas(clinic, wound) == [4]
    assert chart(clinic, wound).last_photo.id == visit.main_photo.id
    confirm(clinic, retaken)
    assert areas(clinic, wound) == [16]
    dropped = upload(clinic, wound, 50, visit_id=visit.id).main_photo
    assert areas(clinic, wound) == [16]
    visit = photos.set_role(clinic, NURSE, dropped.id, PhotoRole.EXTRA)
    assert (areas(clinic, wound), visit.main_photo.id) == ([16], retaken.main_photo.id)
    photos.set_role(clinic, NURSE, visit.main_photo.id, PhotoRole.EXTRA)
    assert areas(clinic, wound) == []


@pytest.mark.parametrize("role", [PhotoRole.MEASURED, PhotoRole.AFTER_DEBRIDEMENT])
def test_both_areas_of_a_debridement_stand_until_a_retake_is_confirmed(clinic, wound, role):
    visit = upload(clinic, wound, 20)
    confirm(clinic, upload(clinic, wound, 30, visit_id=visit.id, role=PhotoRole.AFTER_DEBRIDEMENT))
    upload(clinic, wound, 40, visit_id=visit.id, role=role)
    assert areas(clinic, wound) == [4, 9]
