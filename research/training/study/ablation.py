"""The study's ablation, and its pipeline beside another model set on the same photos."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from woundtrack.core.errors import InputError
from woundtrack.core.pipeline import REVISION
from woundtrack.models.model_set import ModelSet
from woundtrack.research.datasets import Case
from woundtrack.research.evaluation import USUAL, Setup, assess_cases, score_run
from woundtrack.research.training.loop import fingerprint, key_of
from woundtrack.research.training.study.course import Course, pipeline_of
from woundtrack.research.training.study.fit import score
from woundtrack.research.training.study.reports import Report, read_report, write_report
from woundtrack.research.training.study.school import School, Trained
from woundtrack.research.training.study.train import assemble

SETUPS = [
    Setup(true_boxes=true_boxes, intersect=intersect)
    for true_boxes, intersect in product((False, True), (True, False))
]
KEPT_SCORES = ("dice_pooled", "dice_pooled_interval", "dice_per_photo", "share_error", "missed")


class Ablation:
    """Writes a report into `out` as each run ends. `split` is only scored, never chosen on."""

    def __init__(self, school: School, split: str, out: Path) -> None:
        recipe, data = school.recipe, school.data
        if not (plan := recipe.ablation):
            raise InputError(f"the recipe {recipe.name} has no [ablation] table")
        self._school, self._out = school, out
        self._locate, self._outline, self._own = pipeline_of(recipe)
        rows = [
            replace(self._own, architecture=architecture, pretraining=sets)
            for architecture, sets in product(plan.architectures, plan.pretraining)
        ]
        self._rows = list(dict.fromkeys([self._own, *rows]))
        self._ablated = [one.title(data) for one in plan.sets]
        self._cases = {
            one.title(data): [case for case in one.cases(data, split) if case.masks]
            for one in (*plan.sets, *plan.more_sets)
        }
        if not any(self._cases[name] for name in self._ablated):
            names = ", ".join(self._ablated)
            raise InputError(f"no labelled photo of {names} is in the {split} split")
        self._heading = {"recipe": f"{recipe.name}-{key_of(recipe)}", "split": split}

    def run(self, other: ModelSet) -> None:
        school = self._school
        school.check([self._locate, self._outline, *self._rows])
        self._out.mkdir(parents=True, exist_ok=True)
        locate, outline = self._train(self._locate), self._train(self._outline)
        self._score_detector(locate)
        for row in self._rows:
            tissue = self._train(row)
            with TemporaryDirectory(dir=school.work) as folder:
                assemble(school.recipe.name, (locate, outline, tissue), Path(folder))
                models = ModelSet(Path(folder))
            what = {key: tissue.report[key] for key in ("architecture", "pretraining")}
            name = row.name(school.data).removeprefix("tissue-")
            self._score(f"row-{name}", models, self._ablated, SETUPS, what)
            if row == self._own:
                self._score("pipeline-study", models, list(self._cases), [USUAL], what)
                self._score("pipeline-other", other, list(self._cases), [USUAL], {})

    def _train(self, course: Course) -> Trained:
        if course.before:
            self._train(course.before)
        trained = self._school.train(course)
        self._report(f"network-{course.name(self._school.data)}", trained.report)
        return trained

    def _score_detector(self, detector: Trained) -> None:
        school, network = self._school, detector.network()
        scores = {
            name: {"photos": len(cases), **score(network, school.samples(detector.course, cases))}
            for name, cases in self._cases.items()
            if cases
        }
        self._report("detector", {"sets": scores})

    def _score(
        self, name: str, models: ModelSet, sets: list[str], setups: list[Setup], what: Report
    ) -> None:
        results = [
            {
                "set": one,
                "true_boxes": setup.true_boxes,
                "intersect": setup.intersect,
                **self._scores(models, self._cases[one], setup),
            }
            for one, setup in product(sets, setups)
            if self._cases[one]
        ]
        self._report(name, {**what, "model_version": models.version, "results": results})

    def _scores(self, models: ModelSet, cases: list[Case], setup: Setup) -> Report:
        groups = [case.group for case in cases]
        key = key_of(models.version, REVISION, fingerprint(cases), groups, setup)
        path = self._school.work / "scores" / f"{key}.json"
        if not path.exists():
            summary = score_run(assess_cases(cases, models, setup), setup, groups)
            headlines = {
                region: {name: scores[name] for name in KEPT_SCORES if name in scores}
                for region, scores in summary.items()
                if isinstance(scores, dict) and "dice_pooled" in scores
            }
            write_report(path, {"photos": len(cases), **headlines})
        return read_report(path)

    def _report(self, name: str, report: Report) -> None:
        path = self._out / f"{name}.json"
        write_report(path, {**self._heading, **report})
        print(f"Wrote {path}", flush=True)
