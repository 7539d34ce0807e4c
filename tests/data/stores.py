"""Databases on either engine, and ways to look at them that don't go through the code under test."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import asynccontextmanager, closing, contextmanager
from functools import cache
from pathlib import Path

import asyncpg
import pytest
from sqlalchemy import NullPool, create_engine, select
from sqlalchemy.ext.asyncio import create_async_engine

from bot.opening import open_service
from bot.settings import Settings
from data.admin.copies import FOLDER_PREFIX
from data.admin.copy import copy_database
from data.admin.formats import MIGRATIONS, Formats
from data.admin.migrate import open_database
from data.location import Location, parse_url
from data.schema import metadata
from tests.support.clock import Clock
from tests.support.pgbouncer import pooled_url
from tests.support.postgres import postgres_url

SAMPLES = Path(__file__).parent / "samples"
ENGINES = ("sqlite", "postgres")
FORMATS = Formats()
NEXT_FORMAT = f"{int(FORMATS.newest) + 1:04}"
NOBODY = 65534

on_both_engines = pytest.mark.parametrize("engine", ENGINES)
POOLER = pytest.param("pooler", marks=pytest.mark.slow)
behind_a_pooler_too = pytest.mark.parametrize("engine", [*ENGINES, POOLER])


@cache
def _sample_in_the_newest_format():
    """Made from a released sample, so that no change to an unreleased migration makes it stale."""
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copyfile(SAMPLES / "format-0002.sqlite", Path(folder, "sample.db"))
        with create_engine(f"sqlite:///{path}", poolclass=NullPool).begin() as connection:
            FORMATS.upgrade(connection)
        return path.read_bytes()


def sample_at(path, sample=None):
    path.write_bytes(sample.read_bytes() if sample else _sample_in_the_newest_format())
    return path


@asynccontextmanager
async def empty(engine, folder, name="spiderbot.db"):
    """The URL of a database that nothing has used."""
    if engine == "sqlite":
        yield f"sqlite:///{folder / name}"
    else:
        async with pooled_url(folder) if engine == "pooler" else postgres_url() as url:
            yield url


@asynccontextmanager
async def filled(engine, folder, name="spiderbot.db", sample=None):
    """The URL of a database that holds a sample, which itself is never opened."""
    async with empty(engine, folder, name) as url:
        copy = sample_at(folder / name, sample)
        if engine != "sqlite":
            await copy_database(Location.of_file(copy), Location.parse(url), FORMATS)
            copy.unlink()
        yield url


def service_on(url, clock=None, workers=0):
    return open_service(Settings(database_url=url, solver_workers=workers), clock or Clock())


@asynccontextmanager
async def opened(url):
    database = await open_database(url)
    try:
        yield database
    finally:
        await database.close()


async def start_and_stop(url, migrations=MIGRATIONS):
    await (await open_database(url, migrations)).close()


async def sql(url, statement):
    if path := Location.parse(url).path:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()
    connection = await asyncpg.connect(url)
    try:
        return [tuple(row) for row in await connection.fetch(statement)]
    finally:
        await connection.close()


async def inspected(url, function):
    async with create_async_engine(parse_url(url), poolclass=NullPool).connect() as connection:
        return await connection.run_sync(function)


async def dump(url):
    """Every row of every table, but for a restore's note of where it put its copy."""
    tables = metadata.tables.items()
    rows = await inspected(url, lambda c: {name: set(c.execute(select(table))) for name, table in tables})
    rows["installation"] = {row for row in rows["installation"] if not row.name.startswith(FOLDER_PREFIX)}
    return rows


async def format_of(url):
    return (await sql(url, "SELECT version_num FROM alembic_version"))[0][0]


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def next_release(folder, *lines):
    """A migrations folder with one more revision, whose upgrade is these lines."""
    migrations = shutil.copytree(MIGRATIONS, folder / "migrations", dirs_exist_ok=True)
    head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision = {NEXT_FORMAT!r}\n"
    head += f"down_revision = {FORMATS.newest!r}\ndef upgrade():"
    (migrations / "versions" / f"{NEXT_FORMAT}_next.py").write_text("\n    ".join([head, *lines]))
    return migrations


ADD_A_COLUMN = 'op.add_column("players", sa.Column("nickname", sa.Text))'


def scribble_on(path):
    """Overwrite pages in the middle of a SQLite file, and leave its header alone."""
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 8192 * 4096)
        file.write(b"\xa5" * 8192)


@contextmanager
def shared_folder():
    """Unlike tmp_path, another user can get at it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@contextmanager
def without_root():
    """Root can write to anything, so permissions are tested as nobody."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
