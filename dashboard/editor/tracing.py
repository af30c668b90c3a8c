"""What the editor edits."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from woundtrack.core.labels import LabelMap
from woundtrack.core.scale import Scale


@dataclass(frozen=True, eq=False)
class Tracing:
    labels: LabelMap
    scale: Scale | None = None
    head_degrees: float | None = None
    """Clockwise from the top of the photo. Unknown until a person has set it."""

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.labels.box, self.scale, self.head_degrees)).encode())
        digest.update(np.ascontiguousarray(self.labels.values).data)
        return digest.hexdigest()
