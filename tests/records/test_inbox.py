from concurrent.futures import ThreadPoolExecutor
from datetime import date, time

import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base

from tests.records.builders import (
    ADMINISTRATOR,
    NURSE,
    OTHER_NURSE,
    add_patient,
    add_visit,
    add_wound,
    ago,
    areas,
    assessment,
    chart,
    confirm,
    jpeg,
    upload,
)
from woundtrack.core.errors import InputError
from woundtrack.records import inbox
from woundtrack.records.access import Actor, Role
from woundtrack.records.erasure import erase_patient
from woundtrack.records.errors import InvalidError, NotAllowedError
from woundtrack.records.files import checksum_of
from woundtrack.records.inbox_filing import SameDay, assign_photos
from woundtrack.records.inbox_queue import Place, keep_extras, list_queue, place_in_queue, send_back
from woundtrack.records.inputs import WoundState
from woundtrack.records.outcomes import get_outcomes
from woundtrack.records.photos import read_photo
from woundtrack.records.regions import choose_regions
from woundtrack.records.wound_states import end_wound


@pytest.fixture(autouse=True)
def sides(monkeypatch):
    """Of the squares that the model finds. The command's and the page's tests run the real one."""
    sides = [20]
    monkeypatch.setattr(inbox, "analyze", lambda photo, models: assessment(*sides))
    return sides


def taken(day, clock="09:00:00", offset=""):
    exif = Image.Exif()
    exif[IFD.Exif] = {
        Base.DateTimeOriginal: f"{day:%Y:%m:%d} {clock}",
        Base.OffsetTimeOriginal: offset,
    }
    return jpeg(exif=exif)


def receive(clinic, content, name="IMG_0001.jpg"):
    return inbox.receive_photo(clinic, NURSE, content, name, None)


def waiting(clinic):
    return inbox.list_waiting(clinic, NURSE)


def drop(clinic, *contents):
    """The ids of all that then wait."""
    for content in contents:
        receive(clinic, content)
    return [photo.id for photo in waiting(clinic)]


def drafts(clinic, wound):
    return [visit for visit in chart(clinic, wound).all_visits if not visit.void_reason]


def roles(clinic, wound):
    return [[photo.role for photo in visit.photos] for visit in drafts(clinic, wound)]


def test_photos_wait_in_time_order_on_the_clinics_clock_with_the_undated_first(clinic):
    late_evening = taken(ago(3), "22:30:00", "-05:00")
    drop(clinic, taken(ago(2), "08:00:00"), late_evening, taken(ago(9)), taken(date(2000, 1, 1)))
    assert [(photo.day, photo.time) for photo in waiting(clinic)] == [
        (None, None),
        (ago(9), time(9)),
        (ago(2), time(3, 30)),
        (ago(2), time(8)),
    ]


def test_a_photo_dropped_again_adds_nothing_and_says_where_it_is(clinic):
    content = taken(ago(2))
    wound = add_wound(clinic, add_patient(clinic, record_number="007"))
    ids = drop(clinic, content)
    assert receive(clinic, content, "copy.jpg").words == "already in the inbox"
    assert drop(clinic) == ids
    assign_photos(clinic, NURSE, ids, wound.id)
    (visit,) = drafts(clinic, wound)
    assert areas(clinic, wound) == []
    confirm(clinic, visit, visit.details.day)
    assert (drop(clinic), list_queue(clinic, NURSE).total, areas(clinic, wound)) == ([], 0, [4])
    words = "already filed under Example (record 007), Ankle, 29 Mar 2026"
    assert receive(clinic, content).words == words
    assert read_photo(clinic, NURSE, visit.photos[0].id, "original") == content


def test_a_photo_that_is_filed_another_way_stops_waiting(clinic, wound):
    content = taken(ago(2))
    drop(clinic, content)
    upload(clinic, wound, 20, content=content)
    assert not waiting(clinic)


@pytest.mark.parametrize("content", [b"", b"a letter", jpeg()[:300]])
def test_a_bad_file_is_named(clinic, content):
    with pytest.raises(InputError, match=r"^scan\.jpg: "):
        receive(clinic, content, "scan.jpg")
    assert not waiting(clinic)


def test_a_full_inbox_refuses_until_photos_are_confirmed(clinic, wound, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_PHOTOS", 1)
    assign_photos(clinic, NURSE, drop(clinic, taken(ago(1))), wound.id)
    with pytest.raises(inbox.InboxFullError):
        receive(clinic, jpeg())
    confirm(clinic, *drafts(clinic, wound))
    assert receive(clinic, jpeg()).is_new


def test_a_photo_with_no_date_needs_one_and_then_nothing_is_half_filed(clinic, wound):
    undated, dated = drop(clinic, jpeg(), taken(ago(9)))
    with pytest.raises(InputError, match="has no date"):
        assign_photos(clinic, NURSE, [undated, dated], wound.id)
    with pytest.raises(InvalidError, match="future"):
        inbox.set_days(clinic, NURSE, {undated: ago(-1)})
    inbox.set_days(clinic, NURSE, {undated: ago(2), dated: ago(8)})
    assert [photo.time for photo in waiting(clinic)] == [None, None]
    assign_photos(clinic, NURSE, [undated, dated], wound.id)
    assert [visit.details.day for visit in drafts(clinic, wound)] == [ago(8), ago(2)]


@pytest.mark.parametrize(
    ("way", "expected"),
    [
        (None, [["extra", "extra", "measured"]]),
        (SameDay.SEPARATE_VISITS, [["measured"]] * 3),
        (
            SameDay.BEFORE_AND_AFTER_DEBRIDEMENT,
            [["after_debridement", "before_debridement", "extra"]],
        ),
    ],
)
def test_one_days_photos_make_one_visit_unless_asked(clinic, wound, way, expected):
    contents = [taken(ago(1), f"09:0{minute}:00") for minute in (9, 0, 5)]
    assign_photos(clinic, NURSE, drop(clinic, *contents), wound.id, way and {ago(1): way})
    assert list(map(sorted, roles(clinic, wound))) == expected
    if way is not SameDay.SEPARATE_VISITS:
        last = drafts(clinic, wound)[0].main_photo
        assert read_photo(clinic, NURSE, last.id, "original") == contents[0]


def test_a_photo_joins_the_visit_of_its_day_and_displaces_no_confirmed_area(clinic, wound):
    ruled = add_visit(clinic, wound, ago(8), length_cm=2, width_cm=1)
    traced = add_visit(clinic, wound, ago(1), 30)
    ids = drop(clinic, taken(ago(8)), taken(ago(1)))
    assert assign_photos(clinic, NURSE, ids, wound.id) == [ruled.id, traced.id]
    assert roles(clinic, wound) == [["measured"], ["measured", "extra"]]
    assert (areas(clinic, wound), list_queue(clinic, NURSE).total) == ([9], 2)
    with pytest.raises(InputError, match="awaits confirmation"):
        keep_extras(clinic, NURSE, ruled.id)
    keep_extras(clinic, NURSE, traced.id)
    send_back(clinic, NURSE, ruled.id)
    assert roles(clinic, wound) == [[], ["measured", "extra"]]
    assert (drop(clinic), list_queue(clinic, NURSE).total) == (ids[:1], 0)


def test_a_photo_outside_the_wounds_time_says_what_to_do(clinic):
    wound = add_wound(clinic, onset=ago(20))
    end_wound(clinic, NURSE, wound.id, WoundState.HEALED, ago(10))
    early, within, late = drop(clinic, *(taken(ago(days)) for days in (21, 10, 9)))
    with pytest.raises(InputError, match=r"onset, 11 Mar 2026.* correct the onset"):
        assign_photos(clinic, NURSE, [early, within], wound.id)
    with pytest.raises(InputError, match=r"ended, 21 Mar 2026.* reopen the wound"):
        assign_photos(clinic, NURSE, [within, late], wound.id)
    assert not drafts(clinic, wound)
    assign_photos(clinic, NURSE, [within], wound.id)
    confirm(clinic, *drafts(clinic, wound), ago(10))
    assert areas(clinic, wound) == [4]


def test_a_wrong_assignment_is_undone_with_the_copies_that_it_led_to(clinic, wound, sides):
    sides.append(10)
    wrong = add_patient(clinic)
    one, other = add_wound(clinic, wrong), add_wound(clinic, wrong)
    ids = drop(clinic, taken(ago(1)))
    (visit_id,) = assign_photos(clinic, NURSE, ids, one.id)
    choose_regions(clinic, NURSE, drafts(clinic, one)[0].photos[0].id, {0}, 0, {1: other.id})
    assert list_queue(clinic, NURSE).total == 2
    send_back(clinic, NURSE, visit_id)
    assert (drafts(clinic, one), drafts(clinic, other), drop(clinic)) == ([], [], ids)
    assign_photos(clinic, NURSE, ids, wound.id)
    visit = confirm(clinic, *drafts(clinic, wound))
    with pytest.raises(InputError, match="confirmed or sent back"):
        send_back(clinic, NURSE, visit.id)
    assert areas(clinic, wound) == [5]


def test_two_nurses_cannot_file_one_photo_twice(clinic):
    ids, wounds = drop(clinic, taken(ago(1))), [add_wound(clinic), add_wound(clinic)]
    with ThreadPoolExecutor() as pool:
        tries = [
            pool.submit(assign_photos, clinic, nurse, ids, wound.id)
            for nurse, wound in zip((NURSE, OTHER_NURSE), wounds, strict=True)
        ]
    (refusal,) = filter(None, (one.exception() for one in tries))
    assert "just been assigned" in str(refusal)
    assert sorted(len(drafts(clinic, wound)) for wound in wounds) == [0, 1]
    with pytest.raises(InputError, match="just been assigned"):
        inbox.discard_photos(clinic, NURSE, ids)


def test_each_nurse_is_led_through_their_own_visits_in_time_order(clinic, wound):
    ids = drop(clinic, *(taken(ago(days)) for days in (1, 2, 3, 4)))
    (theirs,) = assign_photos(clinic, OTHER_NURSE, ids[:1], wound.id)
    own = assign_photos(clinic, NURSE, ids[1:], wound.id)
    assert [one.filing.visit_id for one in list_queue(clinic, NURSE).first] == [*own, theirs]
    places = [place_in_queue(clinic, NURSE, one) for one in (*own, theirs, "other")]
    assert places == [Place(2, own[1]), Place(2, own[2]), Place(2, own[0]), Place(0, None), None]


def test_discarding_removes_the_files_that_nothing_else_needs(clinic, wound):
    stray, kept = jpeg(), taken(ago(1))
    first, second = drop(clinic, stray, kept)
    inbox.discard_photos(clinic, NURSE, [first])
    assert not clinic.files.has(checksum_of(stray))
    assert list(inbox.read_inbox_thumbnails(clinic, NURSE, [first, second])) == [second]
    assert receive(clinic, stray).is_new


def test_erasing_a_patient_takes_their_photos_but_not_one_that_was_sent_back(clinic):
    patient, theirs, mistaken = add_patient(clinic), taken(ago(2)), taken(ago(1))
    ids = drop(clinic, theirs, mistaken)
    visit_ids = assign_photos(clinic, NURSE, ids, add_wound(clinic, patient).id)
    send_back(clinic, NURSE, visit_ids[1])
    erase_patient(clinic, ADMINISTRATOR, patient.id, patient.details.record_number)
    assert drop(clinic) == ids[1:]
    assert [clinic.files.has(checksum_of(one)) for one in (theirs, mistaken)] == [False, True]
    assert get_outcomes(clinic, ADMINISTRATOR).unseen == 0


def test_a_researcher_gets_nothing(clinic, wound):
    ids, researcher = drop(clinic, taken(ago(1))), Actor("Researcher A", Role.RESEARCHER)
    for call, *arguments in (
        (inbox.receive_photo, jpeg(), "a.jpg", None),
        (inbox.list_waiting,),
        (inbox.read_inbox_thumbnails, ids),
        (inbox.discard_photos, ids),
        (assign_photos, ids, wound.id),
        (list_queue,),
    ):
        with pytest.raises(NotAllowedError):
            call(clinic, researcher, *arguments)
