"""Erasing a player from the database, and then from every file that could still hold their data."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from data.admin import copies, files
from data.database import Database
from data.queries import forgotten, installation
from data.schema import metadata

log = logging.getLogger(__name__)

GAMES_AT_ONCE = 200
QUICK_REWRITE_BYTES = 32_000_000
"""A database up to this size is rewritten at once, as that holds up moves for well under a second."""
LONG_REWRITE_AT = timedelta(hours=8)
"""A larger one waits for this time of day in UTC, well after the rush for the new daily."""
READER_PATIENCE_SECONDS = 5.0

_SCRUB_DUE = "scrub_due"
_BYTES_IN_USE = text(
    "SELECT (page_count - freelist_count) * page_size"
    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)


class Eraser:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._copies, self._scrubbing = asyncio.Lock(), asyncio.Lock()
        self._resting_until = 0.0
        self._long_rewrite_day: date | None = None

    @asynccontextmanager
    async def erasing(self, player_id: int, today: date) -> AsyncIterator[AsyncConnection]:
        """Erase a player. The block runs in the last transaction, to settle their open races and dailies.

        Their past games go first, a few at a time, so that other players' moves get their turns.
        """
        database = self._database
        async with database.read() as connection:
            folders = await copies.remembered_folders(connection)
        async with self._copies:
            await asyncio.to_thread(copies.erase_player, player_id, database.path, folders)
        erased = GAMES_AT_ONCE
        while erased == GAMES_AT_ONCE:
            async with database.write(player_id) as connection:
                erased = await forgotten.erase_past_games(connection, player_id, today, GAMES_AT_ONCE)
        async with database.write(player_id) as connection:
            yield connection
            await forgotten.mark_race_posts(connection, player_id)
            for statement in forgotten.erasure(metadata, [player_id]):
                await connection.execute(statement)
            await forgotten.add(connection, player_id)
            if database.path:
                await installation.put(connection, _SCRUB_DUE, secrets.token_hex(8))
        try:
            await self._scrub(QUICK_REWRITE_BYTES)
        except Exception:
            log.exception("couldn't scrub the database's file yet")

    async def catch_up(self, now: datetime) -> None:
        """Do a scrub that was put off or cut short. The first call, and one a day, may take any time."""
        day = (now - LONG_REWRITE_AT).date()
        is_first_today, self._long_rewrite_day = day != self._long_rewrite_day, day
        await self._scrub(math.inf if is_first_today else QUICK_REWRITE_BYTES)

    async def _scrub(self, most_bytes: float) -> None:
        """Clear deleted rows out of SQLite's log and, if the file is no larger than this, its free space."""
        if not (path := self._database.path):
            return
        async with self._scrubbing:
            await asyncio.sleep(self._resting_until - time.monotonic())
            async with self._database.read() as connection:
                if not (due := await installation.get(connection, _SCRUB_DUE)):
                    return
                may_rewrite = await connection.scalar(_BYTES_IN_USE) <= most_bytes
            try:
                if may_rewrite:
                    await self._rewrite(path)
            finally:
                is_log_empty = await self._empty_log(path)
            if may_rewrite and is_log_empty:
                async with self._database.write() as connection:
                    await installation.remove(connection, _SCRUB_DUE, due)

    async def _rewrite(self, path: Path) -> None:
        async with self._database.writes_paused():
            began = time.monotonic()
            await asyncio.to_thread(files.rewrite, path)
        # However often /forget is used, rewriting takes at most a tenth of the writers' time.
        self._resting_until = time.monotonic() + min(9 * (time.monotonic() - began), 10)

    async def _empty_log(self, path: Path) -> bool:
        """False if a reader, such as a backup, goes on needing the log."""
        deadline = time.monotonic() + READER_PATIENCE_SECONDS
        while True:
            async with self._database.writes_paused():
                if await asyncio.to_thread(files.empty_log, path, wait_seconds=0.2):
                    return True
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(0.5)
