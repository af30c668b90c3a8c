"""What one network is to learn, from which photos, and what it learned before."""

from dataclasses import dataclass
from pathlib import Path

from woundtrack.core.errors import InputError
from woundtrack.research.dataset_index import TRAIN
from woundtrack.research.datasets import Case
from woundtrack.research.training.study.recipe import Architecture, Sets, StudyRecipe, Task


@dataclass(frozen=True)
class Course:
    architecture: Architecture
    task: Task
    sets: Sets
    pretraining: Sets = ()

    @property
    def before(self) -> "Course | None":
        return Course(self.architecture, "wound", self.pretraining) if self.pretraining else None

    def name(self, data: Path) -> str:
        """Tells it from the others of one recipe, which have one list of sets for tissue."""
        sets = self.pretraining if self.task == "tissue" else self.sets
        names = "+".join(one.folder(data).name + ".model" * one.model_labelled for one in sets)
        ending = {"boxes": "", "wound": names, "tissue": f"after-{names or 'nothing'}"}[self.task]
        return "-".join(filter(None, (self.task, self.architecture, ending)))

    def cases(self, data: Path, split: str) -> list[Case]:
        """Those with the masks that it learns from. Every set must have some to train on."""
        kind = "tissue" if self.task == "tissue" else "wound"
        cases = []
        for one in self.sets:
            own = [
                case
                for case in one.cases(data, split)
                if (case.tissue if kind == "tissue" else case.masks)
            ]
            if not own and split == TRAIN:
                raise InputError(
                    f"{one.folder(data)}: no photo in its train split has a {kind} mask"
                )
            cases += own
        return cases


def pipeline_of(recipe: StudyRecipe) -> tuple[Course, Course, Course]:
    """For the roles locate, outline and tissue."""
    tissue = recipe.tissue
    return (
        Course("retinanet", "boxes", recipe.boxes.sets),
        Course("segformer", "wound", recipe.wound.sets),
        Course(tissue.architecture, "tissue", tissue.sets, tissue.pretraining),
    )
