from dataclasses import replace

import pytest

from tests.records.builders import (
    NURSE,
    SCALE,
    add_patient,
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
from woundtrack.records import history, photos, revisions
from woundtrack.records.inputs import Correction, new_id
from woundtrack.records.regions import choose_regions, filed_regions


@pytest.fixture
def three_wounds(clinic):
    patient = add_patient(clinic)
    return [add_wound(clinic, patient, site=site) for site in ("heel", "toe", "shin")]


def test_regions_go_to_their_own_wounds_once(clinic):
    patient = add_patient(clinic)
    heel, toe = add_wound(clinic, patient), add_wound(clinic, patient)
    photo_id = upload(clinic, heel, 10, 30, 20).main_photo.id
    with pytest.raises(InputError, match="same patient"):
        choose_regions(clinic, NURSE, photo_id, [0], 0, {1: add_wound(clinic).id})
    filed = choose_regions(clinic, NURSE, photo_id, [0, 2], 0, {1: toe.id})
    assert choose_regions(clinic, NURSE, photo_id, [0, 2], 0, {1: toe.id}) == filed
    for visit in filed:
        assert len(confirm(clinic, visit).main_photo.revisions[0].result.measurement.wounds) == 3
    assert (areas(clinic, heel), areas(clinic, toe)) == ([10], [4])


def test_regions_are_picked_from_the_last_outline_that_was_drawn(clinic, wound):
    photo = upload(clinic, wound, 30, 20, 10).main_photo
    assert photo.unsorted_count == 3
    photo = choose_regions(clinic, NURSE, photo.id, [1], 0)[0].main_photo
    assert (photo.region_source.number, photo.kept_regions, photo.unsorted_count) == (0, [1], 0)
    revisions.save_revision(clinic, NURSE, photo.id, Correction(squares(40, 20), SCALE), 1)
    photo = choose_regions(clinic, NURSE, photo.id, [0], 2)[0].main_photo
    assert (photo.region_source.number, photo.kept_regions) == (2, [0])


def test_a_scale_or_a_direction_leaves_the_choice_open_and_outlasts_it(clinic, wound):
    ids = new_id(), new_id(), wound.id
    visit = photos.add_photo(clinic, NURSE, *ids, jpeg(), assessment(30, 20, scale=None))
    photo_id, scaled = visit.main_photo.id, Correction(squares(30, 20), SCALE)

    def photo():
        return chart(clinic, wound).all_visits[0].main_photo

    revisions.save_revision(clinic, NURSE, photo_id, scaled, 0)
    assert photo().unsorted_count == 2
    choose_regions(clinic, NURSE, photo_id, [0], 1)
    revisions.save_revision(
        clinic, NURSE, photo_id, replace(scaled, labels=squares(30), head_degrees=90), 2
    )
    assert (photo().unsorted_count, photo().region_source.number, photo().kept_regions) == (
        0,
        1,
        [0],
    )
    choose_regions(clinic, NURSE, photo_id, [0, 1], 3, source=1)
    assert (photo().unsorted_count, photo().latest.result.head_degrees) == (0, 90)


def test_a_filed_region_counts_nowhere_else(clinic, three_wounds):
    heel, toe, shin = three_wounds
    photo_id = upload(clinic, heel, 30, 20).main_photo.id
    home, filed = choose_regions(clinic, NURSE, photo_id, [0], 0, {1: toe.id})
    for visit, elsewhere in ((home, {1: filed.id}), (filed, {0: home.id})):
        found = filed_regions(clinic, NURSE, visit.main_photo.id, 0)
        assert {index: filing.visit_id for index, filing in found.items()} == elsewhere
    for keep, others in (([0, 1], {}), ([0], {1: shin.id})):
        with pytest.raises(InputError, match="already counts under Toe"):
            choose_regions(clinic, NURSE, photo_id, keep, 1, others, source=0)

    confirm(clinic, filed)
    revisions.save_revision(clinic, NURSE, photo_id, Correction(squares(30, 22), SCALE), 1)
    with pytest.raises(InputError, match="already counts under Toe"):
        confirm(clinic, home)
    history.void(clinic, NURSE, "visit", filed.id, "It is all one wound")
    confirm(clinic, home)
    with pytest.raises(InputError, match="already counts under Heel"):
        history.restore(clinic, NURSE, "visit", filed.id)
    assert (areas(clinic, heel), areas(clinic, toe)) == ([13.84], [])


def test_one_photo_uploaded_for_two_wounds_is_shared_out(clinic, three_wounds):
    content, (heel, toe, _) = jpeg(), three_wounds
    first, second = (upload(clinic, one, 30, 20, content=content) for one in (heel, toe))
    confirm(clinic, choose_regions(clinic, NURSE, first.main_photo.id, [0], 0)[0])
    with pytest.raises(InputError, match="already counts under Heel"):
        confirm(clinic, second)
    confirm(clinic, choose_regions(clinic, NURSE, second.main_photo.id, [1], 0)[0])
    assert (areas(clinic, heel), areas(clinic, toe)) == ([9], [4])


def test_a_region_filed_later_joins_the_one_filed_before(clinic, three_wounds):
    heel, toe, _ = three_wounds
    photo_id = upload(clinic, heel, 30, 20, 10).main_photo.id
    choose_regions(clinic, NURSE, photo_id, [0], 0, {1: toe.id})
    confirm(clinic, choose_regions(clinic, NURSE, photo_id, [0], 1, {2: toe.id}, source=0)[1])
    assert areas(clinic, toe) == [5]
