"""Commands from start to end, on a small input and a larger one."""

from collections.abc import Iterator
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from PIL import Image
from pillow_heif import register_heif_opener

from benchmarks.caseload import VISITS_EACH, add_original
from benchmarks.processes import COMMAND, cost_of
from woundtrack.core.healing.findings import WoundType
from woundtrack.records.clinic import open_clinic
from woundtrack.synthetic import random_spec, render

FIRST_SEED = 210_000
SCENES = 5
PHONE, LARGEST = (4032, 3024), (8064, 6048)
FOLDER_SIZES = (100, 1000)
PATIENT_COUNTS = (5, 50)

Job = tuple[str, list[object]]


def main() -> None:
    register_heif_opener()
    print("| command | time | peak memory |\n|---|--:|--:|")
    with TemporaryDirectory() as name:
        for jobs in (_quick, _photos, _upkeep):
            for title, arguments in jobs(Path(name)):
                seconds, peak = cost_of(COMMAND, *arguments)
                print(f"| {title} | {seconds:.2f} s | {peak:,.0f} MB |", flush=True)


def _quick(root: Path) -> Iterator[Job]:
    yield "`--help`", ["--help"]
    yield "`marker`", ["marker", "--out", root / "cards.pdf"]


def _photos(root: Path) -> Iterator[Job]:
    analyze: list[object] = ["analyze", "--out", root / "results"]
    scenes = [root / f"scene-{number}.jpg" for number in range(SCENES)]
    for seed, path in enumerate(scenes, FIRST_SEED):
        render(random_spec(seed, size=PHONE, marker="card")).save(path)
    for ending, name in (("jpg", "JPEG"), ("heic", "HEIC")):
        for width, height in (PHONE, LARGEST):
            path = root / f"{width}.{ending}"
            # The quickest encoding, since only decoding is timed.
            options = {"quality": 60, "enc_params": {"preset": "ultrafast"}, "tile_size": 512}
            picture = Image.open(scenes[0]).resize((width, height))
            picture.save(path, **(options if name == "HEIC" else {"quality": 92}))
            yield f"`analyze`, one {width * height // 10**6} MP {name}", [*analyze, path]
    for count in FOLDER_SIZES:
        folder = root / f"{count}-photos"
        folder.mkdir()
        for number in range(count):
            copyfile(scenes[number % SCENES], folder / f"{number}.jpg")
        yield f"`analyze`, {count:,} 12 MP JPEGs", [*analyze, folder]


def _upkeep(root: Path) -> Iterator[Job]:
    for count in PATIENT_COUNTS:
        data, archive = root / f"{count}-patients", root / f"{count}.tar"
        clinic = open_clinic(data)
        for number in range(count):
            add_original(clinic, number, WoundType.VENOUS, -2, 0)
        size = f"{count * VISITS_EACH:,} visits"
        yield f"`user list`, {size}", ["user", "list", "--data", data]
        yield f"`verify`, {size}", ["verify", "--data", data]
        yield f"`backup`, {size}", ["backup", "--data", data, "--out", archive]
        yield f"`restore`, {size}", ["restore", archive, "--data", root / f"{count}-restored"]


if __name__ == "__main__":
    main()
