"""`set.json`: which networks a model set has, and how photos are given to them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FILE_NAME = "set.json"
FORMAT = 1


@dataclass(frozen=True)
class Geometry:
    """A network is given about side x side pixels, in the shape of what it looks at."""

    multiple: int
    """Both sides of an input are multiples of this."""
    locate_side: int
    second_look_side: int
    crop_side: int
    crop_padding: float
    """On each side of a wound, as a share of its box's longer side."""


@dataclass(frozen=True)
class Calibration:
    """A logistic curve from the networks' agreement to the chance of a good outline."""

    intercept: float = 0
    slope: float = 1
    check_below: float = 0.7


@dataclass(frozen=True)
class Manifest:
    """Each role names ONNX files that run in order. Roles may share them."""

    name: str
    locate: tuple[str, ...]
    outline: tuple[str, ...]
    tissue: tuple[str, ...]
    geometry: Geometry
    calibration: Calibration

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        fields = json.loads((folder / FILE_NAME).read_bytes())
        if fields["format"] != FORMAT:
            raise ValueError(f"it has format {fields['format']}, and this release reads {FORMAT}")
        locate, outline, tissue = (tuple(fields[role]) for role in ("locate", "outline", "tissue"))
        settings = Geometry(**fields["geometry"]), Calibration(**fields["calibration"])
        return cls(fields["name"], locate, outline, tissue, *settings)

    def write(self, folder: Path) -> None:
        text = json.dumps({"format": FORMAT, **asdict(self)}, indent=2)
        (folder / FILE_NAME).write_text(text + "\n", encoding="utf-8")
