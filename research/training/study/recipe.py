"""What a study recipe may say."""

from itertools import product
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from woundtrack.research.datasets import Case, read_cases
from woundtrack.research.training.recipe import Section, read_toml

Task = Literal["boxes", "wound", "tissue"]
Architecture = Literal["retinanet", "segformer", "deeplab"]
TissueArchitecture = Literal["segformer", "deeplab"]
Precision = Literal["auto", "bf16-mixed", "32-true"]

RANDOM = "random"
CROP_PADDING = 0.3


class Setting(NamedTuple):
    side: int
    batch: int
    learning_rate: float


class Grid(Section):
    side: tuple[Annotated[int, Field(ge=64, multiple_of=32)], ...] = Field(min_length=1)
    batch: tuple[Annotated[int, Field(ge=2)], ...] = Field(min_length=1)
    learning_rate: tuple[PositiveFloat, ...] = Field(min_length=1)

    @property
    def settings(self) -> list[Setting]:
        return [Setting(*one) for one in product(self.side, self.batch, self.learning_rate)]


class Labelled(Section):
    """A data set. Its name alone may stand for the table."""

    name: str
    """Its folder, from the data folder."""
    model_labelled: bool = False
    exclude: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    def folder(self, data: Path) -> Path:
        return (data / self.name).resolve()

    def cases(self, data: Path, split: str) -> list[Case]:
        cases = read_cases(self.folder(data), split, self.model_labelled)
        return [case for case in cases if case.id not in self.exclude]

    def title(self, data: Path) -> str:
        return self.folder(data).name + " (model-labelled)" * self.model_labelled


Sets = tuple[Labelled, ...]


class Network(Section):
    weights: str
    """The encoder's start: a Hugging Face name, a folder, or `random`."""
    grid: Grid | None = None
    """In place of the recipe's."""
    steps: dict[Task, PositiveInt] = Field(default_factory=dict)
    """The most that one run may take."""


class Networks(Section):
    retinanet: Network
    segformer: Network
    deeplab: Network


class Stage(Section):
    sets: Sets = Field(min_length=1)


class TissueStage(Stage):
    architecture: TissueArchitecture
    pretraining: Sets
    """The network first learns to outline the wounds of these."""


class Ablation(Section):
    architectures: tuple[TissueArchitecture, ...]
    pretraining: tuple[Sets, ...]
    sets: Sets = Field(min_length=1)
    """Every row is scored on these."""
    more_sets: Sets = ()
    """Only the recipe's own pipeline, and the set that it is compared with, are scored on these."""


class StudyRecipe(Section):
    protocol: Literal["study"]
    name: str
    seed: NonNegativeInt
    folds: int = Field(ge=2)
    epochs: PositiveInt
    patience: PositiveInt
    precision: Precision = "auto"
    grid: Grid
    networks: Networks
    boxes: Stage
    wound: Stage
    tissue: TissueStage
    ablation: Ablation | None = None

    @model_validator(mode="after")
    def _scored_on_own_labels(self) -> Self:
        scored = (*self.ablation.sets, *self.ablation.more_sets) if self.ablation else ()
        if any(one.model_labelled for one in scored):
            raise ValueError("the ablation is not scored on model-labelled masks")
        return self

    def network(self, architecture: Architecture) -> Network:
        network: Network = getattr(self.networks, architecture)
        return network

    def settings(self, architecture: Architecture) -> list[Setting]:
        return (self.network(architecture).grid or self.grid).settings


class _Heading(BaseModel):
    protocol: Literal["study"] | None = None


def is_study(path: Path) -> bool:
    return read_toml(path, _Heading).protocol == "study"
