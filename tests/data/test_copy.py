"""Copying an installation: all of it, checked, or none of it."""

import itertools

import pytest
from sqlalchemy import inspect

from data.admin import copy
from data.admin.copy import copy_database
from data.admin.formats import Formats
from data.errors import DatabaseProblem
from data.location import Location
from tests.data.stores import (
    ENGINES,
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
    service_on,
    sql,
    start_and_stop,
)


async def copied(origin, target, formats=FORMATS, **options):
    return await copy_database(Location.parse(origin), Location.parse(target), formats, **options)


async def assert_nothing_arrived(engine, url, folder):
    if engine == "sqlite":
        assert list(files_in(folder)) == ["spiderbot.db"]
    else:
        assert await inspected(url, lambda connection: inspect(connection).get_table_names()) == []


@pytest.mark.parametrize(("old", "new"), list(itertools.product(ENGINES, ENGINES)))
@pytest.mark.slow
async def test_every_row_arrives_a_batch_at_a_time(old, new, tmp_path, monkeypatch):
    reports = []
    async with filled(old, tmp_path) as origin, empty(new, tmp_path, "new.db") as target:
        monkeypatch.setattr(copy, "BATCH_ROWS", 7)
        contents = await copied(origin, target, progress=lambda *report: reports.append(report))
        rows = await dump(origin)
        assert await dump(target) == rows
    assert {name: checksum.rows for name, checksum in contents.items()} == {
        n: len(r) for n, r in rows.items()
    }
    total = sum(map(len, rows.values()))
    for stage in ("Copying", "Checking"):
        done = [0] + [done for doing, done, of in reports if (doing, of) == (stage, total)]
        assert done[-1] == total
        assert max(after - before for before, after in itertools.pairwise(done)) == 7


@on_both_engines
@pytest.mark.slow
async def test_a_target_may_have_our_tables_but_not_one_row(engine, tmp_path):
    async with filled("sqlite", tmp_path) as origin, empty(engine, tmp_path, "new.db") as target:
        async with service_on(target):
            before = await dump(target)
        with pytest.raises(DatabaseProblem, match="already holds data"):
            await copied(origin, target)
        assert await dump(target) == before
        await sql(target, "DELETE FROM installation")
        await copied(origin, target)
        assert await dump(target) == await dump(origin)


@on_both_engines
async def test_a_database_is_not_copied_onto_itself(engine, tmp_path):
    async with filled(engine, tmp_path) as url:
        before = await dump(url)
        with pytest.raises(DatabaseProblem, match="already holds data"):
            await copied(url, url)
        assert await dump(url) == before


@on_both_engines
async def test_a_copy_that_fails_half_way_leaves_nothing(engine, tmp_path):
    def run_out_of_room(_, done, total):
        if done > total / 2:
            raise OSError("No space left on device")

    async with filled("sqlite", tmp_path) as origin, empty(engine, tmp_path, "new.db") as target:
        with pytest.raises(DatabaseProblem, match=r"No space left.*Nothing was copied"):
            await copied(origin, target, progress=run_out_of_room)
        await assert_nothing_arrived(engine, target, tmp_path)


async def test_a_value_that_the_target_stores_differently_fails_the_check(tmp_path):
    async with filled("sqlite", tmp_path) as origin, empty("postgres", tmp_path) as target:
        await sql(origin, "UPDATE servers SET post_hour = 1.5")  # SQLite takes this, and PostgreSQL cuts it
        with pytest.raises(DatabaseProblem, match="table servers differs"):
            await copied(origin, target)
        await assert_nothing_arrived("postgres", target, tmp_path)


@on_both_engines
async def test_an_older_source_stays_as_it_is_and_its_copy_is_migrated(engine, tmp_path):
    formats = Formats(next_release(tmp_path, 'op.execute("UPDATE games SET score = 0")'))
    async with filled("sqlite", tmp_path) as origin, empty(engine, tmp_path, "new.db") as target:
        before = files_in(tmp_path)
        await copied(origin, target, formats)
        assert files_in(tmp_path).items() >= before.items()
        assert await format_of(target) == NEXT_FORMAT
        assert {game.score for game in (await dump(target))["games"]} == {0}


async def test_a_missing_empty_or_newer_source_is_refused(tmp_path):
    origin, target = f"sqlite:///{tmp_path}/old.db", f"sqlite:///{tmp_path}/new.db"
    with pytest.raises(DatabaseProblem, match="no database at"):
        await copied(origin, target)
    assert files_in(tmp_path) == {}
    (tmp_path / "old.db").touch()
    with pytest.raises(DatabaseProblem, match="is empty"):
        await copied(origin, target)
    await start_and_stop(origin, next_release(tmp_path, "pass"))
    with pytest.raises(DatabaseProblem, match="newer release"):
        await copied(origin, target)
    assert list(files_in(tmp_path)) == ["old.db"]
