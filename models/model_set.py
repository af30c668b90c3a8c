"""A folder of networks that fills the pipeline's three roles: locate, outline and tissue."""

import zlib
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from woundtrack.models.manifest import FILE_NAME, Manifest
from woundtrack.models.network import Network

SHIPPED = Path(__file__).parent / "shipped"

Logits = NDArray[np.float32]


class ModelSetError(ValueError):
    """The message is one line, fit to show a person."""


class ModelSet:
    """Logits cover the whole input, at whatever resolution the network chooses."""

    def __init__(self, folder: Path) -> None:
        manifest = Manifest.read(folder)
        roles = manifest.locate, manifest.outline, manifest.tissue
        networks = {files: Network([folder / name for name in files]) for files in set(roles)}
        self._locate, self._outline, self._tissue = (networks[files] for files in roles)
        self.geometry = manifest.geometry
        self.calibration = manifest.calibration
        checksum = zlib.crc32(repr(manifest.geometry).encode())
        for name in sorted(set().union(*roles)):
            checksum = zlib.crc32((folder / name).read_bytes(), checksum)
        self.version = f"{manifest.name}-{checksum:08x}"
        """Changes with the weights and the geometry, and not with line endings in set.json."""

    def locate(self, pixels: NDArray[np.uint8]) -> Logits:
        """Rows x columns, above 0 where a wound is likelier than not."""
        return np.asarray(self._locate(pixels)["wound"][0])

    def segment(self, pixels: NDArray[np.uint8]) -> tuple[Logits, Logits]:
        """The wound as in `locate`, and 4 x rows x columns for the tissues."""
        outline = self._outline(pixels)
        tissue = outline if self._tissue is self._outline else self._tissue(pixels)
        return outline["wound"][0], tissue["tissue"]


@lru_cache(maxsize=2)
def load_models(folder: Path = SHIPPED) -> ModelSet:
    """Loads a set once a process."""
    try:
        return ModelSet(folder)
    # ONNX Runtime's errors share no base class.
    except Exception as error:
        cause = f"{FILE_NAME} lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ModelSetError(f"{folder}: not a usable model set: {cause.splitlines()[0]}") from error
