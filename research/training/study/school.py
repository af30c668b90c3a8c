"""Training each network once: grid search by cross-validation, then a run at the best setting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import lightning
from safetensors.torch import load_file, save_file

from woundtrack.core.errors import InputError
from woundtrack.research.dataset_check import check_splits
from woundtrack.research.dataset_index import TRAIN, VAL
from woundtrack.research.datasets import Case
from woundtrack.research.splits import stratified_folds
from woundtrack.research.training.loop import fingerprint, key_of
from woundtrack.research.training.study.architectures import build, carry_over, export
from woundtrack.research.training.study.course import Course
from woundtrack.research.training.study.fit import Machine, Plan, fit, score
from woundtrack.research.training.study.network import StudyNetwork
from woundtrack.research.training.study.recipe import RANDOM, Setting, StudyRecipe
from woundtrack.research.training.study.reports import Report, read_report, write_report
from woundtrack.research.training.study.samples import Sample, samples_of

WEIGHTS, GRAPH, REPORT = "weights.safetensors", "network.onnx", "scores.json"


@dataclass(frozen=True)
class Trained:
    course: Course
    folder: Path
    report: Report

    @property
    def side(self) -> int:
        return int(self.report["side"])

    def network(self) -> StudyNetwork:
        network = build(self.course.architecture, self.course.task, self.side)
        network.load_state_dict(load_file(self.folder / WEIGHTS))
        return network.eval()

    def graph(self) -> Path:
        path = self.folder / GRAPH
        if not path.exists():
            unfinished = path.with_stem("unfinished")
            export(self.network(), unfinished)
            unfinished.replace(path)
        return path


class School:
    """Reads only `train` and `val`. What `work` holds already is not trained again."""

    def __init__(self, data: Path, recipe: StudyRecipe, work: Path, devices: int = 1) -> None:
        self.data, self.recipe, self.work = data, recipe, work / "study"
        self._machine = Machine(recipe.precision, devices)
        self._samples: dict[tuple[Case, str], list[Sample]] = {}

    def check(self, courses: Iterable[Course]) -> None:
        """So that a missing set, a leak or missing weights stop a run now, and not hours in."""
        architectures = set()
        for course in courses:
            for one in filter(None, (course, course.before)):
                one.cases(self.data, TRAIN)
                for labelled in one.sets:
                    check_splits(labelled.folder(self.data))
            for setting in self.recipe.settings(course.architecture):
                self._machine.check(setting)
            if course.architecture not in architectures:
                architectures.add(course.architecture)
                build(course.architecture, course.task, setting.side, self._weights(course))

    def train(self, course: Course) -> Trained:
        before = self.train(course.before) if course.before else None
        recipe = self.recipe
        train, val = (course.cases(self.data, split) for split in (TRAIN, VAL))
        settings = recipe.settings(course.architecture)
        key = key_of(
            [self._plan(course, setting) for setting in settings],
            recipe.folds,
            before.folder.name if before else self._weights(course),
            [(fingerprint(cases), [case.group for case in cases]) for cases in (train, val)],
        )
        folder = self.work / f"{course.name(self.data)}-{key}"
        if not (folder / REPORT).exists():
            write_report(folder / REPORT, self._teach(course, before, train, val, folder))
        return Trained(course, folder, read_report(folder / REPORT))

    def samples(self, course: Course, cases: Sequence[Case]) -> list[Sample]:
        for case in cases:
            if (case, course.task) not in self._samples:
                self._samples[case, course.task] = samples_of(case, course.task)
        return [sample for case in cases for sample in self._samples[case, course.task]]

    def _teach(
        self, course: Course, before: Trained | None, train: list[Case], val: list[Case], to: Path
    ) -> Report:
        recipe, settings = self.recipe, self.recipe.settings(course.architecture)
        needs_folds = len(settings) > 1 or not val
        folds = stratified_folds(train, recipe.folds, recipe.seed) if needs_folds else []

        def run(setting: Setting, held: list[Case], name: str) -> Report:
            folder = to / name
            if not (folder / REPORT).exists():
                held_out = set(held)
                rest = [case for case in train if case not in held_out]
                network, report = self._run(course, before, setting, rest, held, folder)
                if name == "final":
                    weights = network.state_dict()
                    save_file({key: one.contiguous() for key, one in weights.items()}, to / WEIGHTS)
                write_report(folder / REPORT, report)
            # They are hundreds of megabytes, and a grid has dozens.
            for checkpoint in folder.glob("*.ckpt"):
                checkpoint.unlink()
            return read_report(folder / REPORT)

        grid = {
            setting: [
                run(setting, fold, "{}px-batch{}-rate{}-fold{}".format(*setting, number))["scores"]
                for number, fold in enumerate(folds, 1)
            ]
            for setting in settings
            if len(settings) > 1
        }
        means = {setting: [one["mean"] or 0.0 for one in runs] for setting, runs in grid.items()}
        best = max(means, key=lambda setting: fmean(means[setting]), default=settings[0])
        return {
            "architecture": course.architecture,
            "task": course.task,
            "sets": [one.title(self.data) for one in course.sets],
            "started_from": self._weights(course),
            "pretraining": [one.title(self.data) for one in course.pretraining],
            "seed": recipe.seed,
            **best._asdict(),
            "stopped_on": VAL if val else "fold 1",
            **run(best, val or folds[0], "final"),
            "grid": [{**setting._asdict(), "folds": means[setting]} for setting in means],
        }

    def _run(
        self,
        course: Course,
        before: Trained | None,
        setting: Setting,
        train: Sequence[Case],
        held: Sequence[Case],
        folder: Path,
    ) -> tuple[StudyNetwork, Report]:
        print(f"Training {folder}", flush=True)
        samples, held_samples = self.samples(course, train), self.samples(course, held)
        if not samples or not held_samples:
            raise InputError(
                f"{course.name(self.data)}: the photos to train on, or those held out,"
                f" have no {course.task} in their masks"
            )
        lightning.seed_everything(self.recipe.seed, verbose=False)
        weights = RANDOM if before else self._weights(course)
        network = build(course.architecture, course.task, setting.side, weights)
        if before:
            carry_over(network, before.folder / WEIGHTS)
        plan = self._plan(course, setting)
        how = fit(network, plan, samples, held_samples, folder, self._machine)
        photos = {"photos": len(train), "held_out_photos": len(held)}
        return network, {**photos, **how, "scores": score(network, held_samples)}

    def _plan(self, course: Course, setting: Setting) -> Plan:
        recipe = self.recipe
        steps = recipe.network(course.architecture).steps.get(course.task)
        return Plan(setting, recipe.seed, recipe.epochs, recipe.patience, steps)

    def _weights(self, course: Course) -> str:
        return self.recipe.network(course.architecture).weights
