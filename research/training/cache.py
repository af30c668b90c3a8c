"""Training views with their backbone features, computed once and kept on disk."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, write_array_header_1_0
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
        network, unfinished = Network([backbone]), path.with_suffix(".part")
        # Not through a memory map, where a full disk would kill the process without a word.
        with unfinished.open("wb") as file:
            for number in track(range(count), "Caching features"):
                view = sample(number)
                view["features"] = network(view["pixels"])["features"].astype(np.float16)
                fields = [(name, value.dtype, value.shape) for name, value in view.items()]
                record = np.array(tuple(view.values()), fields)
                if number == 0:
                    header = header_data_from_array_1_0(record) | {"shape": (count,)}
                    write_array_header_1_0(file, header)
                file.write(record.tobytes())
        unfinished.replace(path)
    return np.asarray(np.load(path, mmap_mode="r"))
