"""A batch's photos worked on several at a time, since decoding and encoding use one core each."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each holds a photo in memory.
WORKERS = min(4, os.cpu_count() or 1)


def overlapped(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Future[Result], None, None]:
    """In the items' order. Unlike `Executor.map`, it runs only a little ahead of its reader."""
    started = deque[Future[Result]]()
    with ThreadPoolExecutor(WORKERS) as pool:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > WORKERS:
                yield started.popleft()
        yield from started
