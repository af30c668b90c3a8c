"""Tiny data sets, and the command line to run on them."""

import csv
import zlib

import numpy as np
from PIL import Image
from typer.testing import CliRunner

from woundtrack.cli.main import app

WIDTH, HEIGHT = 40, 30


def woundtrack(*arguments, fails=False):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.output


def save(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)


def save_photo(path, orientation=None, size=(WIDTH, HEIGHT)):
    """Each path gives its own picture."""
    rng = np.random.default_rng(zlib.crc32(path.name.encode()))
    blobs = Image.fromarray(rng.integers(0, 256, (3, 4, 3), np.uint8))
    exif = Image.Exif()
    if orientation:
        exif[0x0112] = orientation
    save(path, np.asarray(blobs.resize(size, Image.Resampling.BICUBIC)), exif=exif)


def labels(*tissues):
    """A stripe of each, off centre, so that no turn leaves it the same."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    for at, tissue in enumerate(tissues):
        mask[2:12, 3 + 5 * at : 8 + 5 * at] = tissue
    return mask


def indexed(mask, palette):
    image = Image.fromarray(mask)
    image.putpalette(palette)
    return image


def make_set(folder, rows):
    """From (id, split, group, tissues). None for tissues leaves a photo without masks."""
    for id, _, _, tissues in rows:
        save_photo(folder / "images" / f"{id}.jpg")
        if tissues is not None:
            save(folder / "tissue" / f"{id}.png", labels(*tissues))
            save(folder / "wound" / f"{id}.png", (labels(*tissues) > 0) * np.uint8(255))
    with (folder / "index.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "split", "group"), *(row[:3] for row in rows)])
    return folder
