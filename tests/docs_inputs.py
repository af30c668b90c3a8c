"""What a reader of the manual would have at hand, under the names that its examples use."""

import json
import shutil
from datetime import date
from pathlib import Path

from openpyxl import Workbook

from tests.records import builders
from tests.research.sets import HEIGHT, WIDTH, make_set, save_photo
from woundtrack.core.photo import open_photo
from woundtrack.dashboard.editor import Tracing
from woundtrack.models.model_set import SHIPPED
from woundtrack.records.clinic import open_clinic
from woundtrack.synthetic import SceneSpec, render


def clinic(path):
    made = open_clinic(path)
    patient = builders.add_patient(made, record_number="00417")
    wound = builders.add_wound(made, patient, site="heel", side="left")
    builders.add_visit(made, wound, date(2026, 3, 31), side=20)
    made.engine.dispose()


def photo(path):
    render(SceneSpec(size=(1280, 960))).save(path)


def photos(path):
    for number in range(4):
        save_photo(path / f"{number}.jpg")


def label_studio_export(path):
    corners = {"points": [[10, 10], [60, 10], [60, 60]], "polygonlabels": ["slough"]}
    size = {"original_width": WIDTH, "original_height": HEIGHT}
    drawn = [{"completed_by": 1, "result": [{"type": "polygonlabels", "value": corners, **size}]}]
    tasks = [{"data": {"image": f"{number}.jpg"}, "annotations": drawn} for number in range(4)]
    path.write_text(json.dumps(tasks), "utf-8")


def raters(path):
    path.mkdir()
    for rater in "ab":
        label_studio_export(path / f"{rater}.json")


def data_set(path):
    make_set(path, [(id, "test", id, (1, 2)) for id in "abc"])


def model_set(path):
    shutil.copytree(SHIPPED, path)


def visits(path):
    patient = {"Record number": "7", "Family name": "Specimen", "Date of birth": "1948-07-21"}
    visit = {"Site": "ankle", "Wound type": "venous", "Visit date": "2026-03-02", "Depth (cm)": 1}
    book = Workbook()
    for row in zip(*(patient | visit).items(), strict=True):
        book.active.append(row)
    book.save(path)


def patients(path):
    path.write_text("Record number,Family name,Date of birth\n8,Sample,1941-05-06\n", "utf-8")


MAKERS = {
    "clinic": clinic,
    "photo.jpg": photo,
    "photos": photos,
    "export.json": label_studio_export,
    "FOLDER": raters,
    "SET": data_set,
    "my-set": model_set,
    "visits.xlsx": visits,
    "patients.csv": patients,
}


class Inputs:
    """Makes each input once, and only if an example names it."""

    def __init__(self, store):
        self.store = store

    def provide(self, name):
        """In the current folder, unless an earlier example has made its own."""
        if name in MAKERS and not Path(name).exists():
            if not (made := self.store / name).exists():
                MAKERS[name](made)
            (shutil.copytree if made.is_dir() else shutil.copy)(made, name)


def around_the_editor():
    """What the editor's example takes from the page around it."""
    tracing = Tracing(builders.squares(20))
    given = {"photo": open_photo(builders.jpeg()), "start": tracing, "model": tracing}
    return given | {"fill": None, "stored": None, "store": print}
