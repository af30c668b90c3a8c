"""Where a clinic's data folder keeps what the research pages show."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Workspace:
    """Pages offer only the folders in these, so that no browser can name a path on the server."""

    data_dir: Path

    @property
    def datasets(self) -> dict[str, Path]:
        return _folders_with(self.datasets_dir, "index.csv")

    @property
    def runs(self) -> dict[str, Path]:
        return _folders_with(self.runs_dir, "metrics.json")

    @property
    def datasets_dir(self) -> Path:
        return self.data_dir / "research" / "datasets"

    @property
    def runs_dir(self) -> Path:
        return self.data_dir / "research" / "runs"

    @property
    def unfinished_dir(self) -> Path:
        """Where a server writes its runs until they are whole."""
        return self.data_dir / "research" / ".unfinished"


def _folders_with(parent: Path, file_name: str) -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(parent.glob(f"*/{file_name}"))}
