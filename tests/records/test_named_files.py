import pytest
from sqlmodel import delete, select

from tests.records.builders import NURSE, add_wound, chart, confirm, jpeg, upload
from woundtrack.core.errors import InputError
from woundtrack.records import photos
from woundtrack.records.clinic import open_clinic
from woundtrack.records.errors import FilesDownError, FilesLeftError
from woundtrack.records.files import checksum_of
from woundtrack.records.tables import PhotoRow, RevisionRow
from woundtrack.records.transaction import audited


def delete_photo(clinic, visit):
    with audited(clinic, NURSE, "test") as tx:
        row = tx.session.get(PhotoRow, visit.photos[0].id)
        tx.discard_files([row.original_file])
        tx.session.exec(delete(RevisionRow).where(RevisionRow.photo_id == row.id))
        tx.session.delete(row)


def test_a_shared_file_goes_with_its_last_row(clinic, wound):
    content = jpeg()
    first, second = (upload(clinic, one, 20, content=content) for one in (wound, add_wound(clinic)))
    delete_photo(clinic, first)
    assert clinic.files.get(checksum_of(content)) == content
    delete_photo(clinic, second)
    assert not clinic.files.has(checksum_of(content))


def test_a_save_whose_file_is_removed_before_its_row_is_refused(clinic, wound, monkeypatch):
    content = jpeg()
    erased = upload(clinic, add_wound(clinic), 20, content=content)

    def erase_first(*arguments):
        delete_photo(clinic, erased)
        return audited(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(photos, "audited", erase_first)
        with pytest.raises(InputError, match="Save it again"):
            upload(clinic, wound, 20, content=content)
    assert not chart(clinic, wound).visits
    photo = upload(clinic, wound, 20, content=content).photos[0]
    assert photos.read_photo(clinic, NURSE, photo.id, "original") == content


def test_an_interrupted_removal_is_finished_at_the_next_opening(clinic, wound, monkeypatch):
    def down(_):
        raise FilesDownError("no answer")

    content = jpeg()
    visit = upload(clinic, wound, 20, content=content)
    monkeypatch.setattr(clinic.files, "remove", down)
    with pytest.raises(FilesLeftError):
        delete_photo(clinic, visit)
    assert clinic.files.has(checksum_of(content))
    assert not open_clinic(clinic.data_dir).files.has(checksum_of(content))


def test_a_lost_file_does_not_stop_a_confirmation(clinic, wound):
    visit = upload(clinic, wound, 20)
    with audited(clinic, NURSE, "test") as tx:
        clinic.files.remove(tx.session.exec(select(RevisionRow.labels_file)).one())
    assert confirm(clinic, visit).confirmed_at
