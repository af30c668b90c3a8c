"""Area error on rendered scenes, measured through the installed `woundtrack analyze`."""

import argparse
import json
import shutil
import subprocess
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from woundtrack.synthetic import SceneSpec, WoundSpec, random_spec, render

FIRST_SEED = 100_000
WOUND_SIZES_CM = (0.5, 13.0)
PHOTO_SIZES = ((1152, 864), (1600, 1200), (1152, 864), (1536, 2048), (1600, 1200), (4032, 3024))


@dataclass(frozen=True)
class Case:
    name: str
    marker: Literal["card", "square"]
    exif: bool = True
    bend_degrees: tuple[float, float] = (0, 0)
    also_predicted: bool = False


CASES = (
    Case("card", "card", also_predicted=True),
    Case("card, no focal length", "card", exif=False),
    Case("card, bent 5° to 20°", "card", bend_degrees=(5, 20)),
    Case("square", "square", also_predicted=True),
    Case("square, no focal length", "square", exif=False),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=30, help="scenes for each row")
    count = parser.parse_args().count
    if count < 1:
        parser.error("--count must be at least 1")
    print("| marker | outline | scenes | no area | median | 90th percentile | worst |")
    print("|---|---|---|---|---|---|---|")
    for case in CASES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            truth = _render_scenes(case, count, folder)
            for given in (True, False) if case.also_predicted else (True,):
                print(_row(case, given, _errors(folder, truth, given)), flush=True)


def _spec(case: Case, index: int, count: int) -> SceneSpec:
    seed = FIRST_SEED + index
    rng = np.random.default_rng(seed)
    return random_spec(
        seed,
        wounds=(WoundSpec(seed, float(np.linspace(*WOUND_SIZES_CM, count)[index])),),
        body=("limb", "torso")[rng.integers(2)],
        size=PHOTO_SIZES[index % len(PHOTO_SIZES)],
        blur_px=rng.uniform(0, 1.5),
        noise=rng.uniform(1, 5),
        jpeg_quality=int(rng.integers(70, 96)),
        marker=case.marker,
        exif_focal_length=case.exif,
        marker_bend_degrees=rng.choice([-1, 1]) * rng.uniform(*case.bend_degrees),
    )


def _render_scenes(case: Case, count: int, folder: Path) -> dict[str, float]:
    """Each photo's true area, by its stem."""
    (folder / "photos").mkdir()
    (folder / "masks").mkdir()
    truth = {}
    for index in range(count):
        scene, stem = render(_spec(case, index, count)), f"{index:04}"
        scene.save(folder / "photos" / f"{stem}.jpg")
        Image.fromarray(scene.labels > 0).save(folder / "masks" / f"{stem}.png")
        truth[stem] = scene.area_cm2
    return truth


def _errors(folder: Path, truth: dict[str, float], outline_given: bool) -> list[float]:
    """A photo that gets no area has failed, so its error is infinite."""
    command = shutil.which("woundtrack", path=sysconfig.get_path("scripts")) or "woundtrack"
    out = folder / ("given" if outline_given else "predicted")
    outline = ["--outline", str(folder / "masks")] if outline_given else []
    arguments = [command, "analyze", str(folder / "photos"), "--out", str(out), *outline]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    errors = []
    for stem, true_cm2 in truth.items():
        cm2 = json.loads((out / f"{stem}.json").read_text(encoding="utf-8"))["area_cm2"]
        errors.append(np.inf if cm2 is None else abs(cm2 / true_cm2 - 1))
    return errors


def _row(case: Case, outline_given: bool, errors: list[float]) -> str:
    quantiles = np.quantile(errors, [0.5, 0.9, 1], method="higher")
    cells = [
        case.name,
        "given" if outline_given else "predicted",
        str(len(errors)),
        str(np.isinf(errors).sum()),
        *("failed" if np.isinf(error) else f"{error:.2%}" for error in quantiles),
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
