"""Run by test_oversized.py: gives oversized input to the product, under a memory cap.

Prints each refusal and the processor time that it took, as a line of JSON.
"""

import json
import resource
import struct
import sys
import time
import zlib
from functools import partial
from io import BytesIO
from pathlib import Path

CAP_BYTES = 2 * 10**9
resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))


def png(side):
    """Of a blank square, in colour with transparency. Honest, and tiny for its pixels."""
    packer, row = zlib.compressobj(), bytes(1 + 4 * side)
    first, next_row = (packer.compress(row) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + first + next_row * (side - 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def jpeg_claiming(side):
    from PIL import Image

    content = BytesIO()
    Image.new("RGB", (257, 257)).save(content, "JPEG")
    return content.getvalue().replace(
        b"\x08\x01\x01\x01\x01", struct.pack(">BHH", 8, side, side), 1
    )


def files(folder):
    with (folder / "huge.jpg").open("wb") as file:
        file.write(b"\xff\xd8\xff")
        file.truncate(2 * CAP_BYTES)
    return {"4 GB": folder / "huge.jpg", "PNG": png(30_000), "JPEG": jpeg_claiming(65_000)}


def photos(folder):
    from woundtrack.core.pipeline import analyze

    for name, source in files(folder).items():
        yield name, partial(analyze, source)


def masks(folder):
    from woundtrack.core.pipeline import analyze

    for name, source in files(folder).items():
        yield name, partial(analyze, png(100), outline=source)


def editor(_):
    import numpy as np

    from woundtrack.core.errors import InputError
    from woundtrack.core.labels import LabelMap
    from woundtrack.core.photo import Photo
    from woundtrack.dashboard.editor.backend import Backend
    from woundtrack.dashboard.editor.payload import MAX_ROW_NUMBERS, Envelope
    from woundtrack.dashboard.editor.tracing import Tracing

    photo = Photo.from_pixels(np.zeros((3000, 4000, 3), np.uint8))
    start = Tracing(LabelMap.empty(photo.size))
    backend = Backend(photo, start, start, "key", None, len, lambda _, outline: outline)

    def save(**edit):
        edit = {"rows": {}, "scale": None, "head_degrees": None} | edit
        body = {"kind": "save", "start": start.fingerprint, "edit": edit}
        reply, _ = backend.answer(Envelope(target=backend.target, id="1", body=body))
        if "error" in reply:
            raise InputError(reply["error"])

    dots = [number for x in range(0, 3998, 2) for number in (x, 1, x + 1, 0)]
    yield "one long row", partial(save, rows={"0": [0] * 60_000_000})
    yield "many rows", partial(save, rows={str(y): dots for y in range(3000)})
    yield "rows of words", partial(save, rows={"0": ["x"] * (MAX_ROW_NUMBERS - 1)})
    yield "long footprint", partial(save, scale={"footprint": [[1, 1]] * 5_000_000})
    yield "specks", partial(save, rows={str(y): dots for y in range(0, 200, 2)})
    yield "comb", partial(save, rows={str(y): dots for y in range(200)} | {"0": [0, 1, 3998, 0]})


def drafts(folder):
    from woundtrack.core.errors import InputError
    from woundtrack.core.geometry import Size
    from woundtrack.dashboard.editor.draft import read_draft
    from woundtrack.records.access import system_actor
    from woundtrack.records.clinic import open_clinic
    from woundtrack.records.drafts import save_draft

    def read(stored):
        if read_draft(stored, "target", Size(4000, 3000)) is None:
            raise InputError("too large to be a draft")

    save = partial(save_draft, open_clinic(folder / "clinic"), system_actor(), "note")
    yield "200 MB of text", partial(save, {"notes": "x" * 200_000_000})
    yield "200 MB of bytes", partial(save, bytes(200_000_000))
    packer = zlib.compressobj()
    first, more = (packer.compress(b" " * 10**6) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    yield "4 GB once unpacked", partial(read, first + more * 4000)


def main(folder):
    from woundtrack.core.errors import InputError

    for kind in (photos, masks, editor, drafts):
        for name, attempt in kind(folder):
            start, refusal = time.process_time(), None
            try:
                attempt()
            except InputError as error:
                refusal = str(error)
            print(json.dumps([f"{kind.__name__}: {name}", refusal, time.process_time() - start]))
    try:
        bytearray(CAP_BYTES)
    except MemoryError:
        return
    sys.exit("the cap does not hold")


main(Path(sys.argv[1]))
