import pytest

pytest.importorskip("lightning", reason="training needs the research extra")

from tests.research.test_training import write_dataset

RECIPE = """
protocol = "study"
name = "tiny"
seed = 0
folds = 3
epochs = 2
patience = 10
grid = {side = [64], batch = [4], learning_rate = [1e-3]}
boxes.sets = ["drawn"]
wound.sets = ["drawn"]
tissue = {architecture = "deeplab", sets = ["drawn"], pretraining = []}
ablation = {architectures = ["segformer"], pretraining = [["drawn"]], sets = ["drawn"]}
[networks]
retinanet = {weights = "random", steps = {boxes = 2}}
deeplab = {weights = "random", steps = {tissue = 2}}
segformer.weights = "random"
segformer.grid = {side = [96], batch = [4], learning_rate = [1e-3]}
"""


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_dataset(folder / "drawn", ["train"] * 6 + ["val"] * 2 + ["test"])
    (folder / "drawn/images/8.jpg").write_bytes(b"a run would fail if it read a test photo")
    return folder


@pytest.fixture(scope="session")
def recipe_text():
    return RECIPE
