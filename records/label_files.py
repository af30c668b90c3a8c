"""Labels as stored files: the bytes of their box, compressed. The row keeps the size and box."""

import zlib

import numpy as np

from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Size
from woundtrack.core.labels import LabelMap, Tissue
from woundtrack.records.files import FileStore


def storable(labels: LabelMap) -> LabelMap:
    """In the wounds' own box, so that the same outline is always the same file."""
    if not labels.values.any():
        return LabelMap.empty(labels.photo_size)
    labels = labels.trimmed()
    inside = labels.box.intersection(Box.covering(labels.photo_size))
    if labels.values.max() > max(Tissue) or inside != labels.box:
        raise InputError("This outline has unknown labels, or lies outside its photo.")
    return labels


def put_labels(files: FileStore, labels: LabelMap) -> str:
    return files.put(zlib.compress(labels.values.tobytes()))


def get_labels(files: FileStore, checksum: str, photo_size: Size, box: Box) -> LabelMap:
    values = np.frombuffer(zlib.decompress(files.get(checksum)), np.uint8)
    return LabelMap(photo_size, box, values.reshape(box.size[::-1]).copy())
