"""The server's half of the editor: one answer for each request. It knows nothing of Streamlit."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from woundtrack.core import wording
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Box, Polygon
from woundtrack.core.labels import LabelMap
from woundtrack.core.manual_scale import scale_from_rectangle, scale_from_ruler
from woundtrack.core.measurement import measure
from woundtrack.core.photo import Photo
from woundtrack.core.scale import Scale
from woundtrack.dashboard.editor.draft import NOTHING_UNSAVED, read_draft, write_draft
from woundtrack.dashboard.editor.limits import check_measurable, check_request_size
from woundtrack.dashboard.editor.payload import Edit, Envelope, SetScale, ShowDetail, Submit
from woundtrack.dashboard.editor.pictures import picture
from woundtrack.dashboard.editor.rows import to_rows
from woundtrack.dashboard.editor.tracing import Tracing

FillTissue: TypeAlias = Callable[[Photo, LabelMap], LabelMap]
Json: TypeAlias = dict[str, object]

_THUMBNAIL_SIDE = 128


class Answer(NamedTuple):
    reply: Json
    saved: Tracing | None = None


@dataclass(frozen=True)
class Backend:
    photo: Photo
    start: Tracing
    model: Tracing
    key: str
    draft: bytes | None
    on_draft: Callable[[bytes], None]
    fill_tissue: FillTissue
    doubtful: Sequence[Polygon] = ()

    def __post_init__(self) -> None:
        if not self.photo.size == self.start.labels.photo_size == self.model.labels.photo_size:
            raise ValueError("the tracings are not of this photo")

    @cached_property
    def target(self) -> str:
        """Names the key and the photo. By its pixels, since two photos can share a file name."""
        digest = hashlib.sha256(repr((self.key, tuple(self.photo.size))).encode())
        digest.update(self.photo.overview(_THUMBNAIL_SIDE).tobytes())
        return digest.hexdigest()

    def contents(self) -> Json:
        """All that the browser needs to open."""
        draft = read_draft(self.draft, self.target, self.photo.size)
        return {
            "size": self.photo.size,
            "overview": picture(self.photo, Box.covering(self.photo.size)),
            "fingerprint": self.start.fingerprint,
            "start": _as_json(self.start),
            "model": _as_json(self.model),
            "doubtful": self.doubtful,
            "draft": _as_json(draft) if draft else None,
            "sizes": _sizes(self.start),
        }

    def answer(self, envelope: Envelope) -> Answer:
        try:
            check_request_size(envelope.body)
            match envelope.open():
                case Submit() as request:
                    return self._submit(request)
                case SetScale() as request:
                    return Answer({"scale": asdict(self._scale(request))})
                case ShowDetail(box=box):
                    return Answer(picture(self.photo, Box(*box)))
                case _:
                    return Answer({"contents": self.contents()})
        except InputError as error:
            return Answer({"error": str(error)})

    def _submit(self, request: Submit) -> Answer:
        if request.start != self.start.fingerprint:
            # Changes to an older start would blend two people's work. The browser sends them anew.
            return Answer({"stale": True, "contents": self.contents()})
        tracing = request.edit.applied_to(self.start.labels)
        check_measurable(tracing.labels)
        if request.kind == "fill":
            return Answer({"rows": to_rows(self.fill_tissue(self.photo, tracing.labels))})
        reply: Json = {"sizes": _sizes(tracing)}
        # A save is a draft too, since the caller may refuse it.
        unchanged = tracing.fingerprint == self.start.fingerprint
        self.on_draft(NOTHING_UNSAVED if unchanged else write_draft(tracing, self.target))
        return Answer(reply, tracing if request.kind == "save" else None)

    def _scale(self, request: SetScale) -> Scale:
        match request.points, request.lengths_cm:
            case [one_end, other_end], [length_cm]:
                return scale_from_ruler(one_end, other_end, length_cm)
            case [_, _, _, _] as corners, [width_cm, height_cm]:
                size, focal_px = self.photo.size, self.photo.focal_px
                return scale_from_rectangle(corners, width_cm, height_cm, size, focal_px)
        raise InputError("Give two points and a length, or four corners and two sides.")


def _as_json(tracing: Tracing) -> Json:
    return Edit.drawing(tracing).model_dump(mode="json")


def _sizes(tracing: Tracing) -> Json | None:
    total = measure(tracing.labels, tracing.scale, tracing.head_degrees or 0).total
    if not total or not total.dimensions:
        return None
    sizes, at_least = total.dimensions, total.at_least
    length = wording.amount(sizes.length_cm, "cm", at_least=at_least).removesuffix(" cm")
    return {
        "area": wording.amount(sizes.area_cm2, "cm²", at_least=at_least),
        "spans": f"{length} × {wording.amount(sizes.width_cm, 'cm')}",
    }
