"""What has happened since a backup was made that restoring it must not undo.

It is read from the database that is being replaced, as far as that can still be read.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from sqlalchemy import Column, ColumnElement, Table, bindparam, delete, inspect, select, true, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from data import schema
from data.admin import files
from data.admin.connections import snapshot
from data.admin.copies import FOLDER_PREFIX
from data.database import insert_for, upsert
from data.location import Location
from data.queries import forgotten, installation
from data.schema import forgotten_players, games, races, servers

_NOT_REVIVED = (schema.proven_deals, schema.table_sessions)
"""A row that has gone stays gone: a deal that was taken from the stock, or a session that was ended."""
_CARRIED_OVER = (schema.spent_attempts, schema.daily_puzzles)
"""A row that was added stays: a forgotten player's spent attempt, or a puzzle that has had its day."""
_PLAYERS_AT_ONCE = 500

_READ: dict[Table, tuple[Sequence[Column[Any]], ColumnElement[bool]]] = {
    **{table: (list(table.primary_key), true()) for table in _NOT_REVIVED},
    **{table: (list(table.c), true()) for table in (*_CARRIED_OVER, forgotten_players, schema.installation)},
    games: ([games.c.id, games.c.exposed], games.c.exposed),
    races: ([races.c.id, races.c.closed_at], races.c.closed_at.is_not(None)),
    servers: ([servers.c.id, servers.c.posted_day], servers.c.posted_day.is_not(None)),
}


@dataclass
class SinceBackup:
    rows: dict[Table, Sequence[Any]] = field(default_factory=dict)
    """Of the replaced database. A table is absent if its format has none, or if it is damaged."""

    @classmethod
    async def read(cls, location: Location) -> Self:
        since = cls()
        for table, (columns, wanted) in _READ.items():
            with _unless_damaged():
                async with snapshot(location) as connection:
                    if await _column_names(connection, table) >= {column.name for column in columns}:
                        since.rows[table] = (await connection.execute(select(*columns).where(wanted))).all()
        return since

    async def apply_to(self, restored: AsyncConnection) -> int:
        """Amend the restored database, and return how many players were left out of it."""
        values = dict(self.rows.get(schema.installation, ()))
        for name in values:
            if name.startswith(FOLDER_PREFIX):
                await installation.put(restored, name, "")
        # A database with another secret is another installation's, and tells nothing of this one's deals.
        if values and await installation.get(restored, "daily_seed") in (None, values.get("daily_seed")):
            await self._keep_what_was_seen(restored)
        return await self._leave_out_the_forgotten(restored)

    async def _leave_out_the_forgotten(self, restored: AsyncConnection) -> int:
        """A player who was forgotten before the backup, and then played again, stays in it."""
        known = {row.id_hash: row.times for row in await restored.execute(select(forgotten_players))}
        later = [row for row in self.rows.get(forgotten_players, ()) if row.times > known.get(row.id_hash, 0)]
        for row in later:
            await upsert(restored, forgotten_players, **row._asdict())
        salts, hashes = {row.salt for row in later}, {row.id_hash for row in later}
        everyone = await forgotten.everyone(restored) if later else []
        gone = [each for each in everyone if any(forgotten.id_hash(salt, each) in hashes for salt in salts)]
        for start in range(0, len(gone), _PLAYERS_AT_ONCE):
            for statement in forgotten.erasure(schema.metadata, gone[start : start + _PLAYERS_AT_ONCE]):
                await restored.execute(statement)
        return len(gone)

    async def _keep_what_was_seen(self, restored: AsyncConnection) -> None:
        for table in filter(self.rows.__contains__, _NOT_REVIVED):
            for key in set(await restored.execute(select(*table.primary_key))) - set(self.rows[table]):
                await restored.execute(delete(table).filter_by(**key._asdict()))
        for table in _CARRIED_OVER:
            statement = insert_for(restored, table).on_conflict_do_nothing()
            if rows := [row._asdict() for row in self.rows.get(table, ()) if await _fits(restored, row)]:
                await restored.execute(statement, rows)
        # A game that was shown in public stays so, a race that has closed closes again at the next start,
        # and a daily post that went out isn't sent twice.
        await self._set_by_id(restored, games.c.exposed, ~games.c.exposed)
        await self._set_by_id(restored, races.c.closes_at, races.c.closed_at.is_(None))
        await self._set_by_id(restored, servers.c.posted_day, true())

    async def _set_by_id(
        self, restored: AsyncConnection, column: Column[Any], among: ColumnElement[bool]
    ) -> None:
        """Give `column` the value that was read beside each row's id."""
        table = column.table
        ids = set(await restored.scalars(select(table.c.id).where(among)))
        if rows := [{"row": row, "value": value} for row, value in self.rows.get(table, ()) if row in ids]:
            statement = update(table).where(table.c.id == bindparam("row"))
            await restored.execute(statement.values({column: bindparam("value")}), rows)


async def _fits(restored: AsyncConnection, row: Any) -> bool:
    """False for a day's puzzle that the backup doesn't hold."""
    if "puzzle_id" not in row._fields:
        return True
    stocked = select(schema.puzzles.c.id).where(schema.puzzles.c.id == row.puzzle_id)
    return await restored.scalar(stocked) is not None


async def _column_names(connection: AsyncConnection, table: Table) -> set[str]:
    found = await connection.run_sync(lambda sync: inspect(sync).get_multi_columns(filter_names=[table.name]))
    return {column["name"] for columns in found.values() for column in columns}


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        if not files.is_damage(error):
            raise
