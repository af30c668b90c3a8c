import json
import math

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.research.sets import HEIGHT, WIDTH, indexed, labels, save, save_photo, woundtrack
from woundtrack.core.geometry import Size
from woundtrack.research.datasets import read_cases
from woundtrack.research.label_studio import read_tasks
from woundtrack.research.masks import SOME_TISSUE
from woundtrack.research.shapes import LabelledPolygon, paint

COLOURS = np.array([(0, 0, 0), (0, 255, 0), (255, 0, 0)], np.uint8)
BOX = {"type": "rectanglelabels", "value": {"x": 5, "y": 5, "width": 9, "height": 9}}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(folder, *options):
    woundtrack("dataset", "import", "photos", "--out", "set", *options)
    return {case.id: case for case in read_cases(folder / "set")}


def refusal(folder, *options):
    output = woundtrack("dataset", "import", "photos", "--out", "set", *options, fails=True)
    assert not [*folder.glob("set"), *folder.glob(".*")]
    return output


def corners(left, top, right, bottom):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def region(label, *box, **more):
    value = {"points": (corners(*box) * 100 / (WIDTH, HEIGHT)).tolist(), "polygonlabels": [label]}
    size = {"original_width": WIDTH, "original_height": HEIGHT}
    return {"type": "polygonlabels", "value": value, **size, **more}


def task(image, *annotations, **data):
    drawn = [{"completed_by": n, "result": one} for n, one in enumerate(annotations, start=1)]
    return {"data": {"image": image, **data}, "annotations": drawn}


def test_a_polygon_paints_its_own_area_even_past_the_edge():
    angles = np.linspace(0, 2 * math.pi, 200)
    for centre, share in ((0.5, 1), (0, 0.25), (3, 0)):
        circle = LabelledPolygon("a", centre + 0.1 * np.c_[np.cos(angles), np.sin(angles)])
        area = paint([circle], Size(200, 200), {"a": 1}).sum()
        assert area == pytest.approx(share * math.pi * 20**2, rel=0.01)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_colours_are_named_and_never_guessed(tmp_path, mode):
    save_photo(tmp_path / "photos/a.jpg")
    (tmp_path / "masks").mkdir()
    mask = Image.fromarray(COLOURS[labels(1, 2)])
    (mask.quantize(3) if mode == "P" else mask.convert(mode)).save("masks/a_mask.png")
    output = refusal(tmp_path, "--tissue", "masks")
    assert '"#00ff00"' in output
    assert '"#ff0000"' in output
    said = "--label", "#00FF00=granulation", "--label", "#ff0000=slough"
    assert (imported(tmp_path, "--tissue", "masks", *said)["a"].truth() == labels(1, 2)).all()


def test_folders_of_patients_with_indexed_and_wound_masks(tmp_path):
    for patient, tissue in (("p1", 1), ("p2", 3)):
        save_photo(tmp_path / f"photos/{patient}/IMG_1.png")
        save(tmp_path / f"photos/tissue/{patient}/IMG_1.png", labels(tissue, 5))
        save(tmp_path / f"wound/{patient}/IMG_1.png", labels(1, 1, 1))
    save_photo(tmp_path / "photos/p2/later.jpg")
    options = "--tissue", "photos/tissue", "--wound", "wound", "--group", "folder"
    assert 'unknown labels "5".' in refusal(tmp_path, *options, "--key", "numbers")
    cases = imported(tmp_path, *options, "--key", "numbers", "--label", "5=outside")
    assert (cases["p2-IMG_1"].truth() == labels(3, 0, SOME_TISSUE)).all()
    assert [(case.split, case.columns["group"]) for case in cases.values()] == [
        *(("", "p1"), ("", "p2"), ("unlabelled", "p2"))
    ]
    assert "not an empty" in woundtrack("dataset", "import", "photos", "--out", "set", fails=True)


def test_a_mask_never_goes_to_another_patients_namesake(tmp_path):
    save_photo(tmp_path / "photos/p1/IMG_2.jpg")
    save_photo(tmp_path / "photos/p2/IMG_1.jpg")
    save(tmp_path / "masks/p1/IMG_1.png", labels(1))
    assert "in another folder" in refusal(tmp_path, "--wound", "masks")


def test_a_grey_mask_keeps_its_numbers_when_an_optimiser_gives_it_a_palette(tmp_path):
    save_photo(tmp_path / "photos/a.jpg")
    (tmp_path / "masks").mkdir()
    indexed(labels(1, 2), [0, 0, 0, 2, 2, 2, 3, 3, 3]).save("masks/a.png")
    case = imported(tmp_path, "--tissue", "masks", "--key", "numbers")["a"]
    assert (case.truth() == labels(2, 3)).all()


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("drawn_on", ["upright", "stored"])
def test_a_mask_lands_on_its_wound_whichever_way_up_it_was_drawn(tmp_path, orientation, drawn_on):
    exif = Image.Exif()
    exif[0x0112] = orientation
    save(tmp_path / "photos/a.png", labels(255), exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open("photos/a.png")))
    save(tmp_path / "masks/a.png", upright if drawn_on == "upright" else labels(255))
    options = ["--wound", "masks"]
    if orientation < 5:
        assert "--drawn-on" in refusal(tmp_path, *options)
        options += ["--drawn-on", drawn_on]
    case = imported(tmp_path, *options)["a"]
    assert ((case.truth() > 0) == (case.photo().overview(99)[..., 0] > 0)).all()
    assert "EXIF" not in woundtrack("dataset", "check", "set")


def test_a_mask_of_another_size_or_of_no_photo_stops_the_import(tmp_path):
    save_photo(tmp_path / "photos/a.jpg")
    save(tmp_path / "masks/a.png", labels(1)[1:])
    save(tmp_path / "masks/b.png", labels(1))
    output = refusal(tmp_path, "--wound", "masks")
    assert "a.jpg: its labels are 40 × 29" in output
    assert "b.png: it needs one photo" in output


def test_label_studio_polygons_are_painted_large_first(tmp_path):
    for name in ("heel (1)", "healed", "skipped"):
        save_photo(tmp_path / f"photos/{name}.jpg")
    regions = [
        region("Fibrin", 8, 2, 13, 12),
        region("granulation", 3, 2, 18, 12),
        region("rim", 23, 2, 28, 12),
        region("wound_outline", 3, 2, 28, 12),
        {"type": "choices", "value": {"points": [[0, 0], [9, 0], [9, 9]], "choices": ["unsure"]}},
        BOX,
    ]
    tasks = [
        task("/data/upload/3/0a1b2c3d-heel_1.jpg", regions, patient_id=7),
        task("/data/local-files/?d=ward/healed.jpg", []),
        task("skipped.jpg"),
    ]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert 'unknown labels "rim"' in refusal(tmp_path, "--label-studio", "export.json")
    cases = imported(tmp_path, "--label-studio", "export.json", "--label", "rim=outside")
    assert (cases["heel (1)"].truth() == labels(1, 2, 1, SOME_TISSUE)).all()
    assert cases["heel (1)"].columns["group"] == "7"
    assert not cases["healed"].truth().any()
    assert cases["skipped"].split == "unlabelled"


@pytest.mark.parametrize(
    ("export", "words"),
    [
        ([task("a.jpg", [], [])], "choose a --rater. It has: 1, 2"),
        ([task("a.jpg", [region("wound", 1, 1, 5, 5, type="brushlabels")])], "only polygons"),
        ([task("a.jpg", [{"type": "vectorlabels", "value": {"vertices": []}}])], "only polygons"),
        ([task("a.jpg", [BOX])], "rectanglelabels, and only polygons"),
        ([task("a.jpg", [region("wound", 1, 1, 5, 5, image_rotation=90)])], "rotated"),
        ([{"image": "a.jpg", "label": []}], "JSON-MIN"),
    ],
)
def test_what_label_studio_polygons_cannot_say_is_refused(tmp_path, export, words):
    save_photo(tmp_path / "photos/a.jpg")
    (tmp_path / "export.json").write_text(json.dumps(export))
    assert words in refusal(tmp_path, "--label-studio", "export.json")


def test_five_published_exports_share_46_photos(shared_data):
    raters = [read_tasks(file) for file in (shared_data / "lutseg-raters").glob("*.json")]
    assert len(set.intersection(*({task.image for task in own} for own in raters))) == 46
    names = set().union(*(task.labels for own in raters for task in own))
    assert names == {"wound_outline", "granulation", "fibrin", "necrotic", "epitelization", "other"}


@pytest.mark.parametrize(
    "segmentation",
    [
        [corners(10, 5, 20, 25).ravel().tolist(), corners(20, 8, 24, 12).ravel().tolist()],
        {"size": [30, 40], "counts": [305, *[20, 10] * 9, 20, 13, *[4, 26] * 3, 4, 498]},
        {
            "size": [30, 40],
            "counts": "a9d0:000000000000000003@=00000h>",
        },  # as pycocotools encodes it
    ],
)
def test_coco_polygons_and_run_lengths(tmp_path, segmentation):
    save_photo(tmp_path / "photos/a.jpg")
    save_photo(tmp_path / "photos/b.jpg")
    size = {"width": WIDTH, "height": HEIGHT}
    coco = {
        "images": [{"id": n, "file_name": f"x\\{id}.jpg", **size} for n, id in enumerate("ab")],
        "categories": [{"id": 1, "name": "Eschar"}, {"id": 2, "name": "marker"}],
        "annotations": [
            {"image_id": 0, "category_id": 1, "segmentation": segmentation},
            {"image_id": 0, "category_id": 2, "bbox": [0, 0, 3, 3]},
        ],
    }
    (tmp_path / "coco.json").write_text(json.dumps(coco))
    assert '"marker"' in refusal(tmp_path, "--coco", "coco.json")
    cases = imported(tmp_path, "--coco", "coco.json", "--label", "marker=skip")
    expected = labels()
    expected[5:25, 10:20] = expected[8:12, 20:24] = 3
    assert (cases["a"].truth() == expected).all()
    assert cases["b"].split == "unlabelled"
