"""What has happened since a backup was made that restoring it must not undo.

It is read from the database that is being replaced, as far as that can still be read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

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

_WAS_CLOSED, _IS_OPEN = races.c.closed_at.is_not(None), races.c.closed_at.is_(None)


class _Kept(NamedTuple):
    """A value that goes from a row of the replaced database to the restored row with the same id."""

    source: Column[Any]
    source_rows: ColumnElement[bool]
    target: Column[Any]
    target_rows: ColumnElement[bool]


_KEPT_VALUES = (
    # A game that was shown in public stays marked so.
    _Kept(games.c.exposed, games.c.exposed, games.c.exposed, ~games.c.exposed),
    # A race that has closed is due to close again, in the same way, at the next start.
    _Kept(races.c.closed_at, _WAS_CLOSED, races.c.closes_at, _IS_OPEN),
    _Kept(races.c.closed_by, _WAS_CLOSED, races.c.closed_by, _IS_OPEN),
    _Kept(races.c.void, _WAS_CLOSED, races.c.void, _IS_OPEN),
    # A daily post that went out isn't sent again.
    _Kept(servers.c.posted_day, servers.c.posted_day.is_not(None), servers.c.posted_day, true()),
)


@dataclass
class SinceBackup:
    """Read from the replaced database. What its format lacks, or what is damaged, is absent."""

    rows: dict[Table, Sequence[Any]] = field(default_factory=dict)
    values: dict[str, Sequence[Any]] = field(default_factory=dict)
    """(id, value) for each of `_KEPT_VALUES`, under its source's name."""

    @classmethod
    async def read(cls, location: Location) -> Self:
        since = cls()
        for table in (*_NOT_REVIVED, *_CARRIED_OVER, forgotten_players, schema.installation):
            columns = list(table.primary_key if table in _NOT_REVIVED else table.c)
            if (rows := await _read(location, columns, true())) is not None:
                since.rows[table] = rows
        for source, wanted, _, _ in _KEPT_VALUES:
            since.values[str(source)] = await _read(location, [source.table.c.id, source], wanted) or ()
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
        for source, _, target, wanted in _KEPT_VALUES:
            row_id = target.table.c.id
            ids = set(await restored.scalars(select(row_id).where(wanted)))
            if rows := [
                {"row": row, "value": value} for row, value in self.values[str(source)] if row in ids
            ]:
                change = update(target.table).where(row_id == bindparam("row"))
                await restored.execute(change.values({target: bindparam("value")}), rows)


async def _fits(restored: AsyncConnection, row: Any) -> bool:
    """False for a day's puzzle that the backup doesn't hold."""
    if "puzzle_id" not in row._fields:
        return True
    stocked = select(schema.puzzles.c.id).where(schema.puzzles.c.id == row.puzzle_id)
    return await restored.scalar(stocked) is not None


async def _read(
    location: Location, columns: list[Column[Any]], wanted: ColumnElement[bool]
) -> Sequence[Any] | None:
    """None if the database has no such columns, or if their table is damaged."""
    name = columns[0].table.name
    try:
        async with snapshot(location) as connection:
            found = await connection.run_sync(
                lambda sync: inspect(sync).get_multi_columns(filter_names=[name])
            )
            if {each["name"] for table in found.values() for each in table} >= {
                each.name for each in columns
            }:
                return (await connection.execute(select(*columns).where(wanted))).all()
    except DBAPIError as error:
        if not files.is_damage(error):
            raise
    return None
