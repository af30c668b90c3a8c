"""A phone writes where it was into a photo. No copy that is shown or handed out says so."""

import re
from base64 import b64decode
from io import BytesIO

import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.records.builders import ADMINISTRATOR, add_wound, confirm, upload
from woundtrack.exchange.exports import exported_charts, write_export
from woundtrack.exchange.formats import Format, Request
from woundtrack.records.exports import Subject
from woundtrack.records.photos import read_photo

pillow_heif.register_heif_opener()

HOME = b"12 Secret Lane"


def phone_photo(kind="JPEG"):
    exif = Image.Exif()
    exif[Base.ImageDescription] = HOME.decode()
    exif[IFD.GPSInfo] = {GPS.GPSLatitude: (51.0, 30.0, 7.0)}
    options = {"exif": exif.tobytes(), "xmp": b"<x>" + HOME + b"</x>", "comment": HOME}
    Image.new("RGB", (160, 120), "tan").save(content := BytesIO(), kind, **options)
    return content.getvalue()


def is_bare(picture):
    return HOME not in picture and not Image.open(BytesIO(picture)).getexif()


def embedded_jpegs(content):
    return [b64decode(text) for text in re.findall(rb"/9j/(?:[\w+/]{4}){100,}", content)]


def visit_with(clinic, content):
    wound = add_wound(clinic)
    return wound, confirm(clinic, upload(clinic, wound, 40, content=content), clinic.today())


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "WEBP", "TIFF"])
def test_stored_copies(clinic, kind):
    _, visit = visit_with(clinic, phone_photo(kind))
    sizes = ("original", "display", "thumbnail")
    copies = (read_photo(clinic, ADMINISTRATOR, visit.main_photo.id, size) for size in sizes)
    assert list(map(is_bare, copies)) == [False, True, True]


@pytest.mark.parametrize("kind", [Format.PDF, Format.FHIR])
def test_exports(clinic, kind):
    wound, _ = visit_with(clinic, phone_photo())
    charts = exported_charts(clinic, ADMINISTRATOR, kind, Subject("wound", wound.id))
    write_export(clinic, ADMINISTRATOR, Request(kind), charts, out := BytesIO())
    pictures = embedded_jpegs(out.getvalue())
    if kind is Format.PDF:  # The streams as stored, since pypdf's own images are written anew.
        images = (image for page in PdfReader(out).pages for image in page.images)
        pictures = [image.indirect_reference.get_object().get_data() for image in images]
    assert pictures
    assert all(map(is_bare, pictures))


def test_pages(nurse, site, clinic):
    page, (wound, visit) = nurse.page, visit_with(clinic, phone_photo())
    frames, responses = [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda one: frames.append(one)))
    page.on("response", lambda one: one.url.startswith(f"{site}/media/") and responses.append(one))

    def check_pictures(shown):
        expect(page.locator(shown).first).to_be_visible()
        nurse.waits()
        page.wait_for_function("() => [...document.images].every((image) => image.complete)")
        pictures = [one.body() for one in responses] + embedded_jpegs(b" ".join(frames))
        assert pictures, page.url
        assert all(map(is_bare, pictures)), page.url
        assert not any(HOME in frame for frame in frames)
        frames.clear()
        responses.clear()

    for path, shown in {
        f"/wound?wound={wound.id}": ".wt-strip img",
        f"/visit?visit={visit.id}": ".stImage img",
        f"/correct?visit={visit.id}&photo={visit.main_photo.id}": "canvas",
    }.items():
        page.goto(site + path)
        check_pictures(shown)
    nurse.open("/analyse", "Analyse a photo")
    nurse.upload(phone_photo())
    check_pictures(".stImage img")
