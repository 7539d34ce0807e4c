"""SQLite's engines, and the queue through which writers share one sync to disk."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

GROUP_SECONDS = 0.05
"""How long a transaction goes on taking in waiting writers before it commits."""

_WRITER_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS a plain sync stops at the drive's cache
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
)


def set_up_for_writing(engine: AsyncEngine) -> None:
    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in _WRITER_PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def take_the_write_lock(connection: Connection) -> None:
        # A transaction that reads first and asks for the lock later can fail without waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @event.listens_for(engine.sync_engine, "handle_error")
    def outlive_cancellation(context: ExceptionContext) -> None:
        # SQLAlchemy would close the connection, and with it roll back the other writers of the group.
        if isinstance(context.original_exception, asyncio.CancelledError):
            context.is_disconnect = False


@dataclass
class _Writer:
    turn: asyncio.Future[AsyncConnection] = field(default_factory=asyncio.Future)
    succeeded: asyncio.Future[bool] = field(default_factory=asyncio.Future)
    committed: asyncio.Future[None] = field(default_factory=asyncio.Future)


class WriteQueue:
    """Gives writers the one connection in order of arrival. Those that are waiting share a transaction.

    Each has a savepoint, so one that fails undoes only its own changes.
    """

    def __init__(self, engine: AsyncEngine, wait_seconds: float, check_file: Callable[[], None]) -> None:
        self._engine, self._wait_seconds, self._check_file = engine, wait_seconds, check_file
        self._waiting: deque[_Writer] = deque()
        self._serving: asyncio.Task[None] | None = None
        self.in_transaction = asyncio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[AsyncConnection]:
        """The block is left only once all that it wrote, and all that it read, is on disk."""
        writer = _Writer()
        self._waiting.append(writer)
        self._serving = self._serving or asyncio.create_task(self._serve())
        try:
            yield await self._wait_for(writer.turn)
        except BaseException as error:
            writer.succeeded.set_result(False)
            if isinstance(error, Exception) and not writer.turn.cancelled() and not writer.turn.exception():
                await writer.committed  # a refusal may show a board that an earlier writer has just changed
            writer.committed.cancel()
            raise
        writer.succeeded.set_result(True)
        await writer.committed

    async def drain(self) -> None:
        if self._serving:
            await asyncio.wait([self._serving])

    async def _wait_for(self, turn: asyncio.Future[AsyncConnection]) -> AsyncConnection:
        try:
            async with asyncio.timeout(self._wait_seconds):
                return await turn
        except TimeoutError:
            raise TimeoutError("the database is locked: an earlier write is still waiting for it") from None

    async def _serve(self) -> None:
        try:
            while self._waiting:
                group = [self._waiting.popleft()]
                try:
                    await self._run_transaction(group)
                except Exception as error:
                    for writer in group:
                        if not (awaited := writer.committed if writer.turn.done() else writer.turn).done():
                            awaited.set_exception(error)
                else:
                    for writer in group:
                        if not writer.committed.done():
                            writer.committed.set_result(None)
        finally:
            self._serving = None

    async def _run_transaction(self, group: list[_Writer]) -> None:
        """Run the first writer and any that queue up meanwhile in one transaction, adding them to `group`."""
        if group[0].turn.cancelled():
            return
        self._check_file()
        async with self.in_transaction, self._engine.begin() as connection:
            # Through SQLAlchemy a savepoint takes six trips to aiosqlite's thread, and this way one.
            driver: Any = (await connection.get_raw_connection()).driver_connection
            deadline = time.monotonic() + GROUP_SECONDS
            while True:
                await driver.execute_fetchall("SAVEPOINT turn")
                if not (writer := group[-1]).turn.cancelled():
                    writer.turn.set_result(connection)
                    # After some errors SQLite rolls everything back. Then this raises, for the whole group.
                    if not await asyncio.shield(writer.succeeded) or not driver.in_transaction:
                        await driver.execute_fetchall("ROLLBACK TO turn")
                if not self._waiting or time.monotonic() > deadline:
                    break
                group.append(self._waiting.popleft())
