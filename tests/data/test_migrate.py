"""Opening a database creates it, brings it up to date, or leaves it alone."""

import asyncio
import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

from data.admin.formats import MIGRATIONS
from data.errors import DatabaseProblem
from data.schema import metadata
from tests.data.stores import (
    ADD_A_COLUMN,
    FORMATS,
    NEXT_FORMAT,
    dump,
    empty,
    files_in,
    filled,
    format_of,
    inspected,
    next_release,
    on_both_engines,
    sample_at,
    scribble_on,
    shared_folder,
    sql,
    start_and_stop,
    without_root,
)
from tests.support.process import ROOT

REBUILD_GAMES = (
    'with op.batch_alter_table("games") as games:',
    '    games.alter_column("marks", nullable=True)',
)
OPEN_ON_A_SIGN = """
import asyncio, pathlib, sys
from data.admin.migrate import open_database
async def main():
    await (await open_database(sys.argv[1], pathlib.Path(sys.argv[2]))).close()
print(flush=True)
for _ in sys.stdin:
    asyncio.run(main())
    print("opened", flush=True)
"""


def layout(connection):
    """What Alembic's comparison leaves out: keys, the conditions of indexes, and WITHOUT ROWID."""
    found = inspect(connection)
    return {
        name: (
            found.get_pk_constraint(name)["constrained_columns"],
            [key["options"] for key in found.get_foreign_keys(name)],
            {
                i["name"]: list(map(str, i.get("dialect_options", {}).values()))
                for i in found.get_indexes(name)
            },
            found.get_table_options(name) if connection.dialect.name == "sqlite" else None,
            {column["name"]: str(column["type"]) for column in found.get_columns(name)},
        )
        for name in metadata.tables
    }


def declared_layout(connection):
    metadata.create_all(connection)
    return layout(connection)


@on_both_engines
async def test_the_migrations_make_the_schema_that_the_code_declares(engine, tmp_path):
    async with empty(engine, tmp_path) as migrated, empty(engine, tmp_path, "declared.db") as declared:
        await start_and_stop(migrated)
        assert (
            await inspected(migrated, lambda c: compare_metadata(MigrationContext.configure(c), metadata))
            == []
        )
        assert await inspected(migrated, layout) == await inspected(declared, declared_layout)


async def test_a_new_file_is_private_and_in_wal_mode_whatever_its_path(tmp_path):
    path = tmp_path / "my games" / "№ #1 é" / "spiderbot.db"
    await start_and_stop(f"sqlite:///{path}")
    await start_and_stop(f"sqlite:///{path}")
    assert await sql(f"sqlite:///{path}", "PRAGMA journal_mode") == [("wal",)]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(path.parent.iterdir()) == [path]


@on_both_engines
async def test_a_newer_database_is_refused_byte_for_byte_untouched(engine, tmp_path):
    async with filled(engine, tmp_path) as url:
        await start_and_stop(url, next_release(tmp_path, ADD_A_COLUMN))
        before = await dump(url), files_in(tmp_path)
        with pytest.raises(DatabaseProblem, match=f"newer release .format {NEXT_FORMAT}.*Upgrade"):
            await start_and_stop(url)
        assert (await dump(url), files_in(tmp_path)) == before


@pytest.mark.parametrize("mode", ["PRAGMA journal_mode = WAL", "PRAGMA journal_mode = DELETE"])
async def test_a_newer_file_that_a_killed_bot_left_keeps_its_bytes_and_its_log(mode, tmp_path):
    left = tmp_path / "left"
    left.mkdir()
    with closing(sqlite3.connect(sample_at(tmp_path / "s.db"), isolation_level=None)) as newer:
        newer.execute(mode)
        newer.execute("UPDATE alembic_version SET version_num = '9000'")
        before = {name: data for name, data in files_in(tmp_path).items() if not name.endswith("-shm")}
    for name, data in before.items():
        (left / name).write_bytes(data)
    with pytest.raises(DatabaseProblem, match="newer release"):
        await start_and_stop(f"sqlite:///{left}/s.db")
    assert files_in(left).items() >= before.items()


@on_both_engines
@pytest.mark.parametrize(
    "statements",
    [
        ["CREATE TABLE players (name TEXT)"],
        ["CREATE TABLE alembic_version (version_num TEXT)", "INSERT INTO alembic_version VALUES ('0001')"],
        [
            "CREATE TABLE alembic_version (version_num TEXT)",
            "INSERT INTO alembic_version VALUES ('ae1027a6')",
        ],
    ],
)
async def test_another_programs_database_is_refused_untouched(engine, statements, tmp_path):
    async with empty(engine, tmp_path) as url:
        for statement in statements:
            await sql(url, statement)
        before = files_in(tmp_path)
        with pytest.raises(DatabaseProblem, match="another program"):
            await start_and_stop(url)
        assert files_in(tmp_path) == before
        assert len(await inspected(url, lambda c: inspect(c).get_table_names())) == 1


async def test_sqlite_is_backed_up_before_a_migration_and_only_then(tmp_path):
    kept = tmp_path / f"spiderbot.db.format-{FORMATS.newest}.bak"
    async with filled("sqlite", tmp_path) as url:
        await start_and_stop(url)
        assert not kept.exists()
        before = await dump(url)
        await start_and_stop(url, next_release(tmp_path, 'op.execute("UPDATE games SET score = 0")'))
        assert {game.score for game in (await dump(url))["games"]} == {0}
    assert await dump(f"sqlite:///{kept}") == before
    assert await format_of(f"sqlite:///{kept}") == FORMATS.newest
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600


async def test_a_damaged_file_is_not_migrated(tmp_path):
    async with filled("sqlite", tmp_path) as url:
        scribble_on(tmp_path / "spiderbot.db")
        before = files_in(tmp_path)
        with pytest.raises(DatabaseProblem, match="spiderbot restore"):
            await start_and_stop(url, next_release(tmp_path, ADD_A_COLUMN))
        assert files_in(tmp_path) == before


@on_both_engines
async def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(engine, tmp_path):
    async with filled(engine, tmp_path) as url:
        before = await dump(url)
        await start_and_stop(url, next_release(tmp_path, *REBUILD_GAMES))
        assert await format_of(url) == NEXT_FORMAT
        assert await dump(url) == before


@pytest.mark.parametrize(
    ("engine", "last_line"),
    [("sqlite", "1 / 0"), ("postgres", "1 / 0"), ("sqlite", 'op.execute("DELETE FROM games")')],
)
async def test_a_failing_migration_leaves_the_database_whole(engine, last_line, tmp_path):
    lines = (ADD_A_COLUMN, *REBUILD_GAMES, 'op.drop_table("servers")', last_line)
    async with filled(engine, tmp_path) as url:
        before = await dump(url), await inspected(url, layout)
        with pytest.raises(DatabaseProblem, match="It is unchanged"):
            await start_and_stop(url, next_release(tmp_path, *lines))
        assert (await dump(url), await inspected(url, layout)) == before
        assert await format_of(url) == FORMATS.newest


@on_both_engines
@pytest.mark.slow
async def test_processes_that_start_at_once_create_the_database_once_and_migrate_it_once(engine, tmp_path):
    migrations = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    slowly = ("import time; time.sleep(0.2)", "op.execute(\"INSERT INTO installation VALUES ('n', '1')\")")
    pipe = asyncio.subprocess.PIPE
    async with empty(engine, tmp_path) as url:
        command = (sys.executable, "-c", OPEN_ON_A_SIGN, url, migrations)
        pair = [
            await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, cwd=ROOT) for _ in "ab"
        ]
        try:
            await asyncio.gather(*(process.stdout.readline() for process in pair))
            for expected in (FORMATS.newest, NEXT_FORMAT):
                for process in pair:
                    process.stdin.write(b"\n")
                assert [await process.stdout.readline() for process in pair] == [b"opened\n"] * 2
                assert await format_of(url) == expected
                next_release(tmp_path, *slowly)
        finally:
            await asyncio.gather(*(process.communicate(b"") for process in pair))


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555), (0o000, 0o777)])
async def test_a_database_that_this_user_cannot_write_is_refused(file_mode, folder_mode):
    with shared_folder() as folder:
        url, migrations = f"sqlite:///{folder}/s.db", shutil.copytree(MIGRATIONS, folder / "migrations")
        await start_and_stop(url)
        (folder / "s.db").chmod(file_mode)
        folder.chmod(folder_mode)
        with without_root(), pytest.raises(DatabaseProblem, match="a file that this user can write"):
            await start_and_stop(url, migrations)
