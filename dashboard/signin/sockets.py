"""A tab's websocket, which lasts only as long as its sign-in and its role."""

import asyncio
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from woundtrack.dashboard.session import BADGE_HEADER, badge_of
from woundtrack.dashboard.signin.media import socket_badge
from woundtrack.records.account_sign_ins import SignIn, find_sign_in
from woundtrack.records.clinic import Clinic
from woundtrack.records.errors import StorageError

CHECK_SECONDS = 2
REFUSED = {"type": "websocket.close", "code": 1008}


class WatchedSocket:
    def __init__(self, clinic: Clinic, signed_in: SignIn, receive: Receive, send: Send) -> None:
        self._clinic, self._signed_in, self._receive, self._send = clinic, signed_in, receive, send
        self._is_closed = False

    async def serve(self, app: ASGIApp, scope: Scope) -> None:
        badge, header = badge_of(self._signed_in), BADGE_HEADER.encode()
        others = [(name, value) for name, value in scope["headers"] if name.lower() != header]
        socket_badge.set(badge)
        await app(
            {**scope, "headers": [*others, (header, badge.encode())]}, self._next, self._forward
        )

    async def _next(self) -> Message:
        """Checks the sign-in before each message from the tab, and while it sends none."""
        coming = asyncio.ensure_future(self._receive())
        try:
            while True:
                has_come, _ = await asyncio.wait([coming], timeout=CHECK_SECONDS)
                if has_come and coming.result()["type"] != "websocket.receive":
                    return coming.result()
                if not await run_in_threadpool(self._is_live):
                    break
                if has_come:
                    return coming.result()
        finally:
            coming.cancel()
        self._is_closed = True
        with suppress(OSError, RuntimeError):  # The tab may have gone first.
            await self._send(REFUSED)
        return {**REFUSED, "type": "websocket.disconnect"}

    async def _forward(self, message: Message) -> None:
        if not self._is_closed:
            await self._send(message)

    def _is_live(self) -> bool:
        try:
            found = find_sign_in(self._clinic, self._signed_in.id)
        except StorageError:
            # The page itself says that the database is down.
            return self._clinic.clock() < self._signed_in.ends_at
        if found is None or found.actor != self._signed_in.actor:
            return False
        self._signed_in = found
        return True
