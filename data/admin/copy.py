"""Copying a whole database, between any two engines, in one transaction that checks what it wrote."""

import hashlib
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlalchemy import MetaData, Row, Select, Table, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.admin import files
from data.admin.claims import claimed
from data.admin.connections import alteration, is_in_use, snapshot
from data.admin.formats import VERSION_TABLE, Formats
from data.admin.migrate import upgrade_checked
from data.errors import DatabaseProblem, explained
from data.location import Location

BATCH_ROWS = 1000

Rows: TypeAlias = Sequence[Row[*tuple[Any, ...]]]
Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with what is being done, the rows done and the rows in all."""


@dataclass
class Checksum:
    """A sum of the hashes of a table's rows. Their order is left out, as the engines sort differently."""

    rows: int = 0
    total: int = 0

    def add(self, rows: Rows) -> None:
        self.rows += len(rows)
        for row in rows:
            spelled = ascii(tuple(row)).encode()
            self.total += int.from_bytes(hashlib.blake2b(spelled, digest_size=16).digest())

    def __str__(self) -> str:
        return f"{self.rows}:{self.total:x}"


Contents: TypeAlias = dict[str, Checksum]


@dataclass
class Source:
    """An open snapshot of a spiderbot database, with its format and tables."""

    connection: AsyncConnection
    formats: Formats
    format: str
    tables: list[Table]


def no_progress(_doing: str, _done: int, _total: int) -> None:
    """A Progress that shows nothing."""


@asynccontextmanager
async def reading(location: Location, formats: Formats) -> AsyncIterator[Source]:
    async with snapshot(location) as connection:
        found = await connection.run_sync(formats.identify, location)
        if found is None:
            raise DatabaseProblem(f"{location} is empty: spiderbot has stored nothing in it.")
        yield Source(connection, formats, found, await tables_of(connection, formats, found))


async def copy_database(
    origin: Location, target: Location, formats: Formats, progress: Progress = no_progress
) -> Contents:
    """Copy into a database that holds no data, and bring the copy to the newest format."""
    with explained(f"Can't copy {origin} to {target}", "Nothing was copied."):
        async with _stopped(origin), reading(origin, formats) as source, _receiving(target) as connection:
            if await holds_data(connection, formats, target):
                raise DatabaseProblem(
                    f"{target} already holds data, so nothing was copied. "
                    "Copy to an empty database, or replace this one with `spiderbot restore`."
                )
            await clear(connection, formats, target)
            contents = await transfer(source, connection, progress)
            await connection.run_sync(upgrade_checked, formats)
    return contents


async def transfer(source: Source, connection: AsyncConnection, progress: Progress) -> Contents:
    """Create the source's tables, fill them, and read them back."""
    await connection.run_sync(source.formats.upgrade, source.format)
    copies = await tables_of(connection, source.formats, source.format)
    total = sum([await count_rows(source.connection, table) for table in source.tables])
    contents, done = {table.name: Checksum() for table in source.tables}, 0
    for table, copy in zip(source.tables, copies, strict=True):
        async for rows in batches(source.connection, _everything(table)):
            await connection.execute(insert(copy), [row._asdict() for row in rows])
            contents[table.name].add(rows)
            progress("Copying", done := done + len(rows), total)
    done = 0
    for copy in copies:
        written = Checksum()
        async for rows in batches(connection, _everything(copy)):
            written.add(rows)
            progress("Checking", done := done + len(rows), total)
        if written != contents[copy.name]:
            raise DatabaseProblem(
                f"The copy of table {copy.name} differs from the original, so none was kept."
            )
    if connection.dialect.name == "postgresql":
        # asyncpg keeps its cursors to the end of the transaction, where they would block a migration.
        await connection.exec_driver_sql("CLOSE ALL")
    return contents


async def holds_data(connection: AsyncConnection, formats: Formats, name: object) -> bool:
    found = await connection.run_sync(formats.identify, name)
    tables = await tables_of(connection, formats, found) if found else []
    return any([(await connection.execute(select(table).limit(1))).first() for table in tables])


async def clear(connection: AsyncConnection, formats: Formats, name: object) -> None:
    """Drop our tables, and no others."""
    if found := await connection.run_sync(formats.identify, name):
        for table in (*reversed(formats.columns(found)), VERSION_TABLE):
            await connection.run_sync(Table(table, MetaData()).drop, checkfirst=True)


async def tables_of(connection: AsyncConnection, formats: Formats, number: str) -> list[Table]:
    """A format's tables as the database describes them, so that values are copied just as they are stored."""
    wanted, found = formats.columns(number), MetaData()
    await connection.run_sync(found.reflect, only=lambda name, _: name in wanted)
    for name, columns in wanted.items():
        if name not in found.tables or sorted(found.tables[name].c.keys()) != columns:
            raise ValueError(f"table {name} is missing or has been altered")
    return [found.tables[name] for name in wanted]


async def count_rows(connection: AsyncConnection, table: Table) -> int:
    return (await connection.execute(select(func.count()).select_from(table))).scalar_one()


async def batches(connection: AsyncConnection, query: Select[*tuple[Any, ...]]) -> AsyncIterator[Rows]:
    async with connection.stream(query, execution_options={"yield_per": BATCH_ROWS}) as result:
        async for rows in result.partitions(BATCH_ROWS):
            yield rows


def _everything(table: Table) -> Select[*tuple[Any, ...]]:
    return select(*sorted(table.c, key=lambda column: column.name))


@asynccontextmanager
async def _stopped(origin: Location) -> AsyncIterator[None]:
    """Refuse a database that a bot is running on, as its next moves would be missing from the copy."""
    remedy = "Stop the bot first, or its next moves would be left behind."
    # A file is only checked, since its folder may be one in which no lock can be written.
    if origin.path and await is_in_use(origin):
        raise DatabaseProblem(f"{origin} is in use. {remedy}")
    async with nullcontext() if origin.path else claimed(origin, remedy):
        yield


@asynccontextmanager
async def _receiving(target: Location) -> AsyncIterator[AsyncConnection]:
    if target.path and not target.path.exists():
        with files.staged(target.path) as partial:
            async with alteration(Location.of_file(partial)) as connection:
                yield connection
    else:
        async with alteration(target) as connection:
            yield connection
