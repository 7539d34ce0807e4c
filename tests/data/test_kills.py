"""A kill at any step of a migration, restore, backup or copy costs no data and leaves no file for ever."""

import asyncio
import itertools
import multiprocessing
import os
import shutil
import sys

import pytest

from data.admin import files
from data.admin.backup import back_up, restore
from data.admin.copy import copy_database
from data.admin.migrate import open_database
from data.errors import DatabaseProblem
from data.location import Location
from tests.data.stores import FORMATS, SAMPLES, dump, files_in, sample_at, sql, start_and_stop

KILLED = 9
STEPS = ("os.rename", "os.remove", "shutil.copyfile")
_context = multiprocessing.get_context("forkserver")


async def migrate_it(folder):
    await start_and_stop(f"sqlite:///{folder}/s.db")


async def restore_it(folder):
    await restore(folder / "b.db", Location.of_file(folder / "s.db"), folder / "before-restore-1.db", FORMATS)


async def back_it_up(folder):
    await back_up(Location.of_file(folder / "s.db"), folder / "new.db", FORMATS)


async def copy_it(folder):
    await copy_database(Location.of_file(folder / "b.db"), Location.of_file(folder / "s.db"), FORMATS)


def die_at_each_step(work, original, folders):
    """Run `work` on one copy of the folder after another, each time dying one change of a file later."""
    for number in ("0002", FORMATS.newest):
        FORMATS.columns(number)  # worked out once for all the forks
    for step in itertools.count():
        folder = shutil.copytree(original, folders / str(step))
        if not os.fork():
            _work_until(step, work, folder)
        if (status := os.waitstatus_to_exitcode(os.wait()[1])) != KILLED:
            sys.exit(status)


def _work_until(step, work, folder):
    steps = itertools.count()

    def die_in_time(event, arguments):
        is_a_change = event in STEPS and str(folder) in str(arguments[0]) and os.path.exists(arguments[0])  # noqa: PTH110
        if is_a_change and next(steps) == step:
            os._exit(KILLED)

    sys.addaudithook(die_in_time)
    asyncio.run(work(folder))
    os._exit(0)


async def folders_left_by_kills(work, original):
    (folders := original.with_name("killed")).mkdir()
    process = _context.Process(target=die_at_each_step, args=(work, original, folders))
    process.start()
    await asyncio.to_thread(process.join)
    assert process.exitcode == 0
    left = list(folders.iterdir())
    assert any(list(folder.glob("*.partial")) for folder in left)
    return left


@pytest.fixture
def original(tmp_path):
    (tmp_path / "original").mkdir()
    return tmp_path / "original"


async def games_after_a_start(folder):
    await migrate_it(folder)
    assert not [name for name in files_in(folder) if "partial" in name]
    return len((await dump(f"sqlite:///{folder}/s.db"))["games"])


async def count_games(path):
    return (await sql(f"sqlite:///{path}", "SELECT count(*) FROM games"))[0][0]


@pytest.mark.slow
@pytest.mark.parametrize("work", [migrate_it, back_it_up])
async def test_after_a_killed_migration_or_backup_the_next_start_has_every_game(work, original):
    games = await count_games(sample_at(original / "s.db", SAMPLES / "format-0002.sqlite"))
    for folder in await folders_left_by_kills(work, original):
        assert await games_after_a_start(folder) == games


@pytest.mark.slow
async def test_after_a_killed_restore_the_database_is_the_old_with_its_log_or_the_new(original, tmp_path):
    new = await count_games(sample_at(original / "b.db"))
    database = await open_database(f"sqlite:///{sample_at(tmp_path / 's.db')}")
    async with database.write() as connection:
        await connection.exec_driver_sql("DELETE FROM games WHERE id = (SELECT min(id) FROM games)")
    for name in ("s.db", "s.db-wal"):
        shutil.copyfile(tmp_path / name, original / name)
    await database.close()
    found = set()
    for folder in await folders_left_by_kills(restore_it, original):
        found.add(games := await games_after_a_start(folder))
        if games == new:
            assert await count_games(folder / "before-restore-1.db") == new - 1
    assert found == {new - 1, new}


@pytest.mark.slow
@pytest.mark.parametrize("work", [restore_it, copy_it])
async def test_after_a_killed_first_restore_or_copy_no_empty_database_is_started(work, original):
    games = await count_games(sample_at(original / "b.db"))
    for folder in await folders_left_by_kills(work, original):
        if not (folder / "s.db").exists():
            with pytest.raises(DatabaseProblem, match="run it again"):
                await migrate_it(folder)
            await work(folder)
        assert await games_after_a_start(folder) == games


async def test_a_start_deletes_our_abandoned_files_but_not_one_being_filled_nor_anothers(tmp_path):
    sample_at(tmp_path / "s.db")
    ours = (
        "s.db.k3_x9a0b.partial",
        "s.db.k3_x9a0b.partial-journal",
        "s.db.format-0001.bak.k3_x9a0b.partial",
        "any.db.0123abcd.spiderbot.partial",
    )
    for name in (*ours, "other.db.0123abcd.partial"):
        (tmp_path / name).touch()
    with files.staged(tmp_path / "new.db"):
        await migrate_it(tmp_path)
    assert set(files_in(tmp_path)) == {"s.db", "new.db", "other.db.0123abcd.partial"}
