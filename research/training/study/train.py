"""From a data folder and a study recipe to a model set."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from woundtrack.models.manifest import FILE_NAME, Calibration, Geometry, Manifest
from woundtrack.models.model_set import ModelSet
from woundtrack.research.calibration import calibrate
from woundtrack.research.dataset_index import VAL
from woundtrack.research.new_folder import new_parts
from woundtrack.research.training.study.course import pipeline_of
from woundtrack.research.training.study.recipe import CROP_PADDING
from woundtrack.research.training.study.reports import write_report
from woundtrack.research.training.study.school import School, Trained

FILES = ("locate.onnx", "outline.onnx", "tissue.onnx")
REPORTS = ("locate.json", "outline.json", "tissue.json")


def train(school: School, out: Path) -> None:
    courses = pipeline_of(school.recipe)
    school.check(courses)
    with new_parts(out, (FILE_NAME, *FILES, *REPORTS)) as made:
        networks = [school.train(course) for course in courses]
        manifest = assemble(school.recipe.name, networks, made)
        for network, name in zip(networks, REPORTS, strict=True):
            write_report(made / name, network.report)
        validation = courses[1].cases(school.data, VAL)
        replace(manifest, calibration=calibrate(validation, ModelSet(made))).write(made)


def assemble(name: str, networks: Sequence[Trained], folder: Path) -> Manifest:
    """Writes a model set, from a network for each of locate, outline and tissue."""
    graphs = [network.graph() for network in networks]
    for graph, file in zip(graphs, FILES, strict=True):
        shutil.copyfile(graph, folder / file)
    whole, *crops = (network.side for network in networks)
    # Each graph resizes its input to the side that it was trained at.
    geometry = Geometry(1, whole, whole, max(crops), CROP_PADDING)
    locate, outline, tissue = ((file,) for file in FILES)
    manifest = Manifest(name, locate, outline, tissue, geometry, Calibration())
    manifest.write(folder)
    return manifest
