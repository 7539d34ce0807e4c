"""Opening a database: create it, or bring it up to date, or refuse it."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, false, update

from data.admin import copies, files
from data.admin.connections import alteration, is_busy, is_pooled, snapshot
from data.admin.formats import MIGRATIONS, Formats, seal
from data.database import Database
from data.errors import DatabaseProblem, cause_of
from data.location import Location
from data.schema import installation

log = logging.getLogger(__name__)

WRITE_NOTHING = update(installation).where(false()).values(name=installation.c.name)
"""Fails on a read-only database, where BEGIN IMMEDIATE succeeds."""


async def open_database(url: str, migrations: Path = MIGRATIONS) -> Database:
    """Open a database in the newest format, or raise DatabaseProblem with what to fix."""
    location, formats = Location.parse(url), Formats(migrations)
    with unusable_explained(location):
        if location.path:
            _clear_up_after_a_kill(location.path.resolve())
            files.create_private(location.path)
            # A refusal comes before anything that could write to the file.
            async with snapshot(location) as connection:
                await connection.run_sync(formats.identify, location)
        async with alteration(location) as connection:
            migrated = await connection.run_sync(_make_current, location, formats)
            pooled = await is_pooled(connection)
        if location.path and migrated:
            await asyncio.to_thread(files.rewrite, location.path)
        if location.path:
            await asyncio.to_thread(files.use_wal, location.path)
        return await _connect(url, pooled)


@contextmanager
def unusable_explained(location: Location) -> Iterator[None]:
    try:
        yield
    except DatabaseProblem:
        raise
    except Exception as error:
        remedy = _remedy(location, error)
        raise DatabaseProblem(f"Can't use {location} ({cause_of(error)}). {remedy}") from error


def upgrade_checked(connection: Connection, formats: Formats) -> None:
    """Migrate to the newest format, and make up for SQLite's foreign keys being off meanwhile."""
    before = _orphans(connection)
    formats.upgrade(connection)
    if _orphans(connection) > before:
        raise ValueError("it left rows that refer to nothing")


def _clear_up_after_a_kill(path: Path) -> None:
    if not path.exists() and (partials := files.partials_of(path)):
        raise DatabaseProblem(
            f"A restore or copy to {path} hasn't finished. If it was stopped, run it again; "
            f"or delete {partials[0]} to start with no games."
        )
    files.remove_abandoned(path)


def _make_current(connection: Connection, location: Location, formats: Formats) -> bool:
    """Create the tables or migrate them, and return whether there was a migration."""
    found = formats.identify(connection, location)
    if found is None:
        formats.upgrade(connection)
    else:
        connection.execute(WRITE_NOTHING)
        if found != formats.newest:
            _migrate(connection, location, formats, found)
        seal.drop(connection, checkfirst=True)  # a backup that is played on is no longer one
    return found not in (None, formats.newest)


def _migrate(connection: Connection, location: Location, formats: Formats, found: str) -> None:
    if location.path:
        kept = copies.before_migration(location.path, found)
        files.clone(location.path, kept)
        log.info("kept a copy of the database as %s", kept)
    log.info("migrating the database from format %s to %s", found, formats.newest)
    try:
        upgrade_checked(connection, formats)
    except Exception as error:
        raise DatabaseProblem(
            f"Migrating {location} to format {formats.newest} failed ({cause_of(error)}). "
            "It is unchanged: go back to the last release, and report this."
        ) from error


def _orphans(connection: Connection) -> int:
    if connection.dialect.name != "sqlite":
        return 0
    return len(connection.exec_driver_sql("PRAGMA foreign_key_check").all())


async def _connect(url: str, pooled: bool) -> Database:
    """Make a first query, from which on `spiderbot restore` can see that the database is in use."""
    database = Database(url, pooled)
    try:
        async with database.read() as connection:
            await connection.execute(installation.select().limit(0))
    except BaseException:
        await database.close()
        raise
    return database


def _remedy(location: Location, error: Exception) -> str:
    original = getattr(error, "orig", error)
    if files.is_damage(error):
        return "Run `spiderbot restore` on a backup, or set DATABASE_URL to another file."
    if isinstance(original, sqlite3.OperationalError) and is_busy(original):
        return "Close the program that has it locked."
    if location.path:
        return "Set DATABASE_URL to a file that this user can write, in a folder that this user can write."
    return "Set DATABASE_URL to a running server, with a user and password that own the database."
