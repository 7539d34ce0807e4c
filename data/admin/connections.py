"""Connections outside the bot's pools, for migrating, copying or checking a whole database."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, NullPool, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from data.database import KEEP_NO_STATEMENTS, WAIT_SECONDS
from data.errors import DatabaseProblem
from data.location import Location

CLAIM_NAME = "spiderbot claim"
"""Starts the name under which PostgreSQL lists a connection of `data.admin.claims`."""
_CONNECT_SECONDS = 10
_OTHER_CLIENTS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    " AND usename = session_user AND backend_type = 'client backend' AND NOT (:pooled AND state = 'idle')"
    " AND NOT starts_with(application_name, :claim)"
)


@asynccontextmanager
async def snapshot(location: Location) -> AsyncIterator[AsyncConnection]:
    """Read the database as it is at the first query. This creates nothing, and holds up no writer."""
    url, begin = location.url, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    if path := location.path:
        if not path.exists():
            raise DatabaseProblem(f"There is no database at {path}.")
        url, begin = url.set(database=reading_uri(path), query={"uri": "true"}), "BEGIN"
    async with connected(url) as connection:
        await connection.exec_driver_sql(begin)
        yield connection


@asynccontextmanager
async def alteration(location: Location) -> AsyncIterator[AsyncConnection]:
    """One transaction that may change the schema too. Processes that want one take turns."""
    async with connected(location.url) as connection, connection.begin():
        if location.path:
            # Alembic alters a table by dropping it, which would cascade to every game's steps.
            await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            await connection.exec_driver_sql("PRAGMA secure_delete = ON")
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # A lock with two keys can't collide with those of `Database.write`, which have one.
            await connection.execute(select(func.pg_advisory_xact_lock(0, 0)))
        yield connection


async def is_in_use(location: Location) -> bool:
    """Whether another process has the file open, or another client of this role is connected.

    A pooler keeps idle connections whether or not it has clients, so there only a transaction shows one.
    """
    if location.path:
        return await asyncio.to_thread(_is_open_elsewhere, location.path)
    async with connected(location.url) as connection:
        pooled = await is_pooled(connection)
        for _ in range(10):  # a client that has just left stays listed for a moment
            if not await connection.scalar(_OTHER_CLIENTS, {"pooled": pooled, "claim": CLAIM_NAME}):
                return False
            await connection.rollback()
            await asyncio.sleep(0.1)
    return True


async def is_pooled(connection: AsyncConnection) -> bool:
    """Whether a pooler is in between: it greets a client with a process id that isn't the server's."""
    if connection.dialect.name == "sqlite":
        return False
    driver: Any = (await connection.get_raw_connection()).driver_connection
    return bool(driver.get_server_pid() != await connection.scalar(select(func.pg_backend_pid())))


def reading_uri(path: Path) -> str:
    """An address that opens the file so that reading it changes nothing on disk.

    With no `-wal` file beside it, it opens read-write: a read-only connection would make one and leave it.
    With one, it opens read-only: a read-write connection would merge it into the database on closing.
    """
    path = path.resolve()
    return f"{path.as_uri()}?mode={'ro' if Path(f'{path}-wal').exists() else 'rw'}"


@asynccontextmanager
async def connected(url: URL) -> AsyncIterator[AsyncConnection]:
    on_sqlite = url.get_backend_name() == "sqlite"
    options: dict[str, Any] = {"timeout": _CONNECT_SECONDS, **KEEP_NO_STATEMENTS}
    if on_sqlite:
        options = {"timeout": WAIT_SECONDS, "isolation_level": None}
        # When aiosqlite can't open a file, its thread may outlive the event loop and print a traceback.
        sqlite3.connect(url.database or "", uri="uri" in url.query).close()
    engine = create_async_engine(url, poolclass=NullPool, hide_parameters=True, connect_args=options)
    async with engine.connect() as connection:
        yield connection


def _is_open_elsewhere(path: Path) -> bool:
    """Try for an exclusive lock: in WAL mode even an idle connection holds a shared one."""
    if not path.exists():
        return False
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return is_busy(error)
    return False


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
