"""Putting a data set or a run into the workspace."""

from pathlib import Path
from shutil import copyfile

from woundtrack.core.errors import InputError
from woundtrack.research.dataset_index import INDEX, is_plain_name
from woundtrack.research.datasets import FOLDERS, read_cases
from woundtrack.research.new_folder import new_folder
from woundtrack.research.runs import METRICS, PARTS, read_run
from woundtrack.research.workspace import Workspace


def add_to_workspace(workspace: Workspace, folder: Path, name: str | None = None) -> Path:
    """Copies only what belongs to it, and returns the copy."""
    name = name or folder.resolve().name
    if not is_plain_name(name):
        raise InputError(f'"{name}" cannot name a folder. Give another --name.')
    parts: tuple[str, ...]
    if (folder / METRICS).is_file():
        read_run(folder)
        copy, parts = workspace.runs_dir / name, PARTS
    else:
        read_cases(folder)
        copy, parts = workspace.datasets_dir / name, (INDEX, *FOLDERS)
    if copy.exists():
        raise InputError(f"{copy} is already there. Give another --name, or delete it.")
    files = (file for part in parts for file in (folder / part, *(folder / part).rglob("*")))
    with new_folder(copy) as made:
        for file in filter(Path.is_file, files):
            (made / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            copyfile(file, made / file.relative_to(folder))
    return copy
