"""Connections and transactions, on SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, BigInteger, Table, bindparam, event, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from data.errors import DatabaseProblem
from data.location import Location
from data.sqlite import WriteQueue, set_up_for_writing

WAIT_SECONDS = 20
"""How long a transaction waits for a lock or a connection before it fails."""

KEEP_NO_STATEMENTS = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}
"""Turns off caching of prepared statements, as a pooler may give each transaction a different connection."""
_LOCK = select(func.pg_advisory_xact_lock(bindparam("lock_id", type_=BigInteger)))


class Database:
    """The bot's pools of connections. `data.admin.migrate.open_database` checks a database and opens one."""

    def __init__(self, url: str, pooled: bool = False) -> None:
        """`pooled`: PostgreSQL is behind a pooler, such as PgBouncer in transaction mode."""
        location = Location.parse(url)
        self.url, self.path = location.url, location.path
        self._inode: int | None = None
        self._queue: WriteQueue | None = None
        if self.path:
            options = {"timeout": WAIT_SECONDS, "isolation_level": None}
            self._writer = _engine(self.url, 1, connect_args=options)
            self._reader = _engine(self.url, 4, connect_args=options, skip_autocommit_rollback=True)
            set_up_for_writing(self._writer)
            self._queue = WriteQueue(self._writer, WAIT_SECONDS, self._check_file)
        else:
            self._writer = _postgres_engine(self.url, 5, pooled)
            self._reader = _postgres_engine(self.url, 3, pooled, command_timeout=3 * WAIT_SECONDS)

    @asynccontextmanager
    async def write(self, lock_id: int | None = None) -> AsyncIterator[AsyncConnection]:
        """A transaction, which is on disk when the block is left.

        No two with the same `lock_id`, such as a player's or a game's id, run at once in any process.
        The block must not wait for another write, as on SQLite the two may share a commit.
        """
        if self._queue:
            async with self._queue.turn() as connection:
                yield connection
        elif lock_id is None:
            async with self._writer.begin() as connection:
                yield connection
        else:
            # A server that has gone silent raises nothing, and would keep every connection for ever.
            async with asyncio.timeout(3 * WAIT_SECONDS), self._writer.begin() as connection:
                await connection.execute(_LOCK, {"lock_id": lock_id})
                yield connection

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """A connection from a pool of its own, so that a long query holds up no move."""
        self._check_file()
        async with self._reader.connect() as connection:
            yield connection

    @asynccontextmanager
    async def writes_paused(self) -> AsyncIterator[None]:
        """Make this process's writers wait, so that another connection can lock the SQLite file."""
        assert self._queue
        async with self._queue.in_transaction:
            yield

    async def close(self) -> None:
        await self._reader.dispose()
        if self._queue:
            await self._queue.drain()
        await self._writer.dispose()

    def _check_file(self) -> None:
        """SQLite goes on writing to a deleted file, and those moves would be lost at the next start."""
        if not self.path:
            return
        try:
            inode = self.path.stat().st_ino
        except FileNotFoundError:
            inode = None
        self._inode = self._inode or inode
        if inode != self._inode:
            raise DatabaseProblem(
                f"{self.path} was deleted or replaced while in use. Restore it and restart."
            )


def insert_for(connection: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


async def upsert(connection: AsyncConnection, table: Table, /, **values: object) -> None:
    """Add a row or, if its primary key is taken, set these values in the row that has it."""
    key = [column.name for column in table.primary_key]
    changed = {name: value for name, value in values.items() if name not in key}
    statement = insert_for(connection, table).values(values)
    await connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changed))


def _engine(url: URL, connections: int, **options: Any) -> AsyncEngine:
    return create_async_engine(
        url, pool_size=connections, max_overflow=0, pool_timeout=WAIT_SECONDS, hide_parameters=True, **options
    )


def _postgres_engine(url: URL, connections: int, pooled: bool, **connect_args: Any) -> AsyncEngine:
    limits = {
        "lock_timeout": f"{WAIT_SECONDS}s",
        # A process that is frozen or cut off must not keep its players locked for the others.
        "idle_in_transaction_session_timeout": f"{6 * WAIT_SECONDS}s",
    }
    # A pooler refuses settings at start-up, so there each transaction sets its own.
    connect_args |= {"timeout": 10, **(KEEP_NO_STATEMENTS if pooled else {"server_settings": limits})}
    engine = _engine(url, connections, pool_pre_ping=True, connect_args=connect_args)
    if pooled:
        set_limits = select(*(func.set_config(name, value, True) for name, value in limits.items()))
        event.listen(engine.sync_engine, "begin", lambda connection: connection.execute(set_limits))
    return engine
