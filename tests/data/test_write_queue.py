"""On SQLite a write is synced before anybody sees it, and waiting writers share a sync."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import IntegrityError

from data import sqlite
from data.queries import installation
from tests.support.migrated import open_sqlite

SLOW_QUERY = text(
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000) SELECT max(i) FROM n"
)


@pytest.fixture
async def database(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "GROUP_SECONDS", 60)
    database = await open_sqlite(tmp_path / "games.db")
    yield database
    await database.close()


def stored(database):
    with closing(sqlite3.connect(database.path)) as connection:
        return {name for (name,) in connection.execute("SELECT name FROM installation")}


async def put(database, name, then=None):
    async with database.write() as connection:
        await installation.put(connection, name, "")
        if then:
            await then(connection)
    assert name in stored(database)


async def refuse(_):
    raise ValueError


async def break_a_rule(connection):
    await connection.execute(text("INSERT INTO shares VALUES (1, 1)"))


async def be_cancelled_in_a_statement(connection):
    asyncio.get_running_loop().call_later(0.003, asyncio.current_task().cancel)
    await connection.execute(SLOW_QUERY)
    await asyncio.Future()


async def test_commits_are_synced_and_waiting_writers_share_one(database):
    commits = []
    async with database.write() as connection:
        assert await connection.scalar(text("PRAGMA synchronous")) == 2  # FULL
    event.listen(connection.sync_engine, "commit", commits.append)
    await asyncio.gather(*(put(database, str(n)) for n in range(20)))
    assert len(commits) == 1


async def test_a_group_that_has_had_its_time_commits_though_others_wait(database, monkeypatch):
    monkeypatch.setattr(sqlite, "GROUP_SECONDS", -1)
    first = asyncio.create_task(put(database, "first"))
    await asyncio.wait_for(asyncio.create_task(put(database, "second", lambda _: first)), 10)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (refuse, ValueError),
        (break_a_rule, IntegrityError),
        (be_cancelled_in_a_statement, asyncio.CancelledError),
    ],
)
@pytest.mark.parametrize("place", range(3))
async def test_a_writer_that_fails_undoes_only_its_own_changes(database, fault, raised, place):
    writers = [put(database, "a"), put(database, "b")]
    writers.insert(place, put(database, "failed", fault))
    outcomes = await asyncio.gather(*writers, return_exceptions=True)
    assert isinstance(outcomes.pop(place), raised)
    assert outcomes == [None, None] and stored(database) == {"a", "b"}


@pytest.mark.parametrize("ticks", range(0, 60, 5))
async def test_a_writer_that_is_cancelled_at_any_point_harms_no_other(database, ticks):
    tasks = [asyncio.create_task(put(database, name)) for name in "abc"]
    for _ in range(ticks):
        await asyncio.sleep(0.0001)
    tasks[ticks % 2].cancel()
    await asyncio.wait(tasks)
    assert [task.result() for task in tasks if task is not tasks[ticks % 2]] == [None, None]


async def test_neither_a_reader_nor_a_refusal_shows_what_is_not_committed(database):
    holding, go_on = asyncio.Event(), asyncio.Event()

    async def hold(_):
        holding.set()
        await go_on.wait()

    writers = put(database, "a"), put(database, "refused", refuse), put(database, "last", hold)
    tasks = [asyncio.create_task(writer) for writer in writers]
    await holding.wait()
    async with database.read() as connection:
        assert await installation.get(connection, "a") is None
    assert not any(task.done() for task in tasks)
    go_on.set()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert stored(database) == {"a", "last"}


async def fail_at_the_commit(connection):
    await connection.execute(text("PRAGMA defer_foreign_keys = ON"))
    await break_a_rule(connection)


async def lose_the_transaction(connection):
    """As SQLite may when the disk is full."""
    await connection.execute(text("ROLLBACK"))


@pytest.mark.parametrize("fault", [fail_at_the_commit, lose_the_transaction])
async def test_when_a_transaction_is_lost_all_its_writers_are_told_and_the_next_goes_through(database, fault):
    writers = put(database, "a"), put(database, "refused", refuse), put(database, "b", fault)
    outcomes = await asyncio.gather(*writers, return_exceptions=True)
    assert all(isinstance(getattr(each, "orig", each), sqlite3.Error) for each in outcomes)
    await put(database, "next")
    assert stored(database) == {"next"}


async def test_even_a_writer_that_only_reads_holds_the_lock(database):
    async with database.write():
        with (
            closing(sqlite3.connect(database.path, timeout=0)) as other,
            pytest.raises(sqlite3.OperationalError, match="lock"),
        ):
            other.execute("BEGIN IMMEDIATE")


async def test_a_write_that_waits_for_another_process_leaves_the_loop_free(database):
    with closing(sqlite3.connect(database.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        write = asyncio.create_task(put(database, "a"))
        assert not (await asyncio.wait([write], timeout=0.1))[0]
        other.execute("ROLLBACK")
    await write


@pytest.mark.slow
def test_a_database_that_is_left_open_does_not_hang_the_exit(tmp_path):
    program = (
        "import asyncio, sys; from data.admin.migrate import open_database\n"
        "sys.kept = asyncio.run(open_database(sys.argv[1]))"
    )
    url = f"sqlite:///{tmp_path / 'games.db'}"
    assert subprocess.run([sys.executable, "-c", program, url], timeout=60).returncode == 0
