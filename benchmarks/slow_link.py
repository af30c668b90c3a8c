"""A slow connection to a server on loopback, which counts the bytes that it brings back.

Chromium's own figures would give a websocket's bytes before compression.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from anyio.from_thread import start_blocking_portal

from tests.browser import HOST

MEGABITS, ROUND_TRIP_MS = 5, 100
_CHUNK_BYTES = 16_000


@dataclass
class Direction:
    """Shared by every connection."""

    carried: int = 0
    free_at: float = 0

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop, delay = asyncio.get_running_loop(), ROUND_TRIP_MS / 2000
        with suppress(ConnectionError):
            while chunk := await reader.read(_CHUNK_BYTES):
                self.carried += len(chunk)
                self.free_at = max(self.free_at, loop.time()) + 8e-6 * len(chunk) / MEGABITS
                loop.call_at(self.free_at + delay, _deliver, writer, chunk)
                await asyncio.sleep(self.free_at - loop.time())
        loop.call_later(2 * delay, writer.close)


def _deliver(writer: asyncio.StreamWriter, chunk: bytes) -> None:
    if not writer.is_closing():
        writer.write(chunk)


@contextmanager
def slow_link(site: str) -> Iterator[tuple[str, Direction]]:
    """The address to open in place of `site`, and the direction toward the browser."""
    up, down = Direction(), Direction()

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError):  # Or asyncio would log each one still open.
            await asyncio.sleep(ROUND_TRIP_MS / 1000)  # The handshake.
            answers, requests = await asyncio.open_connection(HOST, urlsplit(site).port)
            await asyncio.gather(up.carry(reader, requests), down.carry(answers, writer))

    # In a thread of its own, since Playwright's loop has this one.
    with start_blocking_portal() as portal:
        server = portal.call(asyncio.start_server, connect, HOST, 0)
        yield f"http://{HOST}:{server.sockets[0].getsockname()[1]}", down
        portal.call(server.close)
