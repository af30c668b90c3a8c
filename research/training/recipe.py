"""What a training run does, read from a TOML file."""

import tomllib
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from woundtrack.core.errors import InputError
from woundtrack.models.manifest import Geometry

RECIPES = Path(__file__).parents[1] / "recipes"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Source(Section):
    """Where some of the training views come from."""

    name: str
    """A set in the data folder, or `synthetic`."""
    weight: PositiveFloat
    model_labelled: bool = False
    wide_share: float = 0
    """How many views are at the scale of locating. The others are close-ups."""
    exclude: tuple[str, ...] = ()
    """Ids whose labels would mislead."""
    ignore: Literal["wound", "tissue"] | None = None
    """A kind of published mask that would mislead in the whole set."""


class Stage(Section):
    views: PositiveInt
    """In each epoch."""
    epochs: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    tissue_weights: tuple[float, float, float, float] = (0.5, 0.5, 0.5, 0.5)
    """In the loss, of granulation, slough, eschar and other, beside 1 for the outline."""


class Refit(Stage):
    weights: tuple[NonNegativeFloat, ...]
    """In place of the sources' own, in their order."""


class Tuning(Stage):
    backbone_learning_rate: PositiveFloat
    frozen_blocks: NonNegativeInt


class Recipe(Section):
    name: str
    seed: NonNegativeInt
    pretrained: str
    taps: tuple[PositiveInt, ...]
    """The backbone's blocks that the head reads. Later ones are dropped."""
    sources: tuple[Source, ...]
    head: Stage
    """The head alone, on the same cached views in every epoch."""
    tuning: Tuning | None = None
    """Then head and backbone together, on new views in every epoch."""
    refit: Refit | None = None
    """Then the head alone again, on cached views from the backbone as it is exported."""
    geometry: Geometry

    @model_validator(mode="after")
    def _one_refit_weight_a_source(self) -> Self:
        if self.refit and len(self.refit.weights) != len(self.sources):
            raise ValueError("refit.weights needs one number for each source")
        return self


Read = TypeVar("Read", bound=BaseModel)


def find_recipe(name: str) -> Path:
    """A file, or else a bundled recipe."""
    bundled = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    if Path(name).is_file():
        return Path(name)
    if name not in bundled:
        raise InputError(f"{name}: no such file. The bundled recipes are {', '.join(bundled)}.")
    return bundled[name]


def read_recipe(path: Path) -> Recipe:
    return read_toml(path, Recipe)


def read_toml(path: Path, form: type[Read]) -> Read:
    try:
        return form.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
