"""Training views with their backbone features, computed once and kept on disk."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap
from rich.progress import track

from woundtrack.models.network import Network
from woundtrack.research.training.loop import Example


def cache_views(
    sample: Callable[[int], Example], count: int, backbone: Path, path: Path
) -> np.ndarray:
    """Records of `pixels`, `planes` and `features`.

    The features come from the exported backbone, so a set's head can be tuned without its source.
    """
    if not path.exists():
        network, unfinished, records = Network([backbone]), path.with_suffix(".part"), None
        for number in track(range(count), "Caching features"):
            view = sample(number)
            view["features"] = network(view["pixels"])["features"].astype(np.float16)
            if records is None:
                fields = [(name, value.dtype, value.shape) for name, value in view.items()]
                records = open_memmap(unfinished, "w+", np.dtype(fields), (count,))
            records[number] = tuple(view.values())
        del records
        unfinished.replace(path)
    return np.asarray(np.load(path, mmap_mode="r"))
