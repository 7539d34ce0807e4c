"""Examining a database without creating, migrating or changing it."""

import asyncio
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.admin import files
from data.admin.connections import alteration, snapshot
from data.admin.copy import batches, count_rows, tables_of
from data.admin.formats import Formats
from data.admin.migrate import WRITE_NOTHING, unusable_explained
from data.errors import DatabaseProblem
from data.location import Location
from data.schema import games, players
from patience.games import GAMES

_RESTORE = "Run `spiderbot restore` on a backup."


@dataclass(frozen=True)
class Condition:
    format: str | None = None
    """None if the first start has yet to create it."""
    players: int = 0
    games: int = 0
    unreadable: tuple[int, ...] = ()
    """The games in progress whose cards can't be read."""


async def examine(location: Location, formats: Formats) -> Condition:
    """Describe a database, or raise DatabaseProblem with what to fix if the bot couldn't use it."""
    with unusable_explained(location):
        if path := location.path:
            await asyncio.to_thread(_require_writable_folder, path)
            if not path.exists():
                return Condition()
        async with snapshot(location) as connection:
            found = await connection.run_sync(formats.identify, location)
            if found is None:
                await _require_right_to_create(connection, location)
                return Condition()
            condition = await _condition(connection, location, formats, found)
        async with alteration(location) as connection:
            await connection.execute(WRITE_NOTHING)
    return condition


async def _condition(
    connection: AsyncConnection, location: Location, formats: Formats, found: str
) -> Condition:
    if location.path and (fault := await asyncio.to_thread(files.find_damage, location.path)):
        raise DatabaseProblem(f"{location} is damaged ({fault}). {_RESTORE}")
    try:
        tables: dict[str, Table] = {
            table.name: table for table in await tables_of(connection, formats, found)
        }
    except ValueError as error:
        raise DatabaseProblem(f"{location} is damaged ({error}). {_RESTORE}") from None
    return Condition(
        found,
        await count_rows(connection, tables[players.name]),
        await count_rows(connection, tables[games.name]),
        await _unreadable_games(connection) if found == formats.newest else (),
    )


async def _unreadable_games(connection: AsyncConnection) -> tuple[int, ...]:
    query = select(games.c.id, games.c.game_key, games.c.start, games.c.position).where(
        games.c.ending.is_(None)
    )
    unreadable = []
    async for rows in batches(connection, query):
        for game_id, key, *positions in rows:
            try:
                for position in positions:
                    codec.decode_state(GAMES[key], position)
            except (ValueError, LookupError, AttributeError):
                unreadable.append(game_id)
    return tuple(unreadable)


def _require_writable_folder(path: Path) -> None:
    """Check the nearest folder that exists: SQLite's log, and any missing folders, are made there."""
    nearest = next(folder for folder in path.resolve().parents if folder.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise OSError(f"can't write in {nearest}: {error.strerror}") from None


async def _require_right_to_create(connection: AsyncConnection, location: Location) -> None:
    may_create = select(func.has_schema_privilege(func.current_schema(), "CREATE"))
    if not location.path and not await connection.scalar(may_create):
        raise DatabaseProblem(f"This user may not create tables in {location}. Make it the database's owner.")
