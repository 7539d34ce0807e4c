"""Backups are whole, and a restore never costs data."""

import asyncio
import itertools
import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from bot.core.board import Actor
from bot.core.lobby import NewGame
from data.admin import copy
from data.admin.backup import back_up, restore
from data.admin.formats import Formats
from data.errors import DatabaseProblem
from data.location import Location
from patience.state import DEAL
from tests.data.stores import (
    ADD_A_COLUMN,
    ENGINES,
    FORMATS,
    NEXT_FORMAT,
    NOBODY,
    dump,
    empty,
    files_in,
    filled,
    format_of,
    next_release,
    on_both_engines,
    sample_at,
    scribble_on,
    service_on,
    sql,
    start_and_stop,
)


def url_of(path):
    return f"sqlite:///{path}"


@pytest.fixture(scope="module")
def backup_bytes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    work = back_up(Location.of_file(sample_at(folder / "s.db")), folder / "b.db", FORMATS)
    with closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(work)
    return (folder / "b.db").read_bytes()


@pytest.fixture
def backup(backup_bytes, tmp_path):
    """A backup of the sample, which is beside it as original.db."""
    sample_at(tmp_path / "original.db")
    (tmp_path / "backup.db").write_bytes(backup_bytes)
    return tmp_path / "backup.db"


async def restored(file, url, formats=FORMATS):
    return await restore(file, Location.parse(url), file.with_name("kept.db"), formats)


async def begin_a_game(url):
    async with service_on(url) as service:
        await service.lobby.new(Actor(1), NewGame())
    return await dump(url)


@pytest.mark.parametrize(("old", "new"), list(itertools.product(ENGINES, ENGINES)))
async def test_a_backup_restores_on_either_engine_and_what_it_replaces_is_kept(old, new, tmp_path):
    file = tmp_path / "backup.db"
    async with filled(old, tmp_path) as origin, empty(new, tmp_path, "new.db") as target:
        await back_up(Location.parse(origin), file, FORMATS)
        written, replaced = file.read_bytes(), await begin_a_game(target)
        kept = (await restored(file, target)).kept
        assert await dump(target) == await dump(origin)
    assert await dump(url_of(kept)) == replaced
    assert file.read_bytes() == written
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, kept)} == {0o600}
    assert all(name.endswith(".db") for name in files_in(tmp_path))


@on_both_engines
@pytest.mark.slow
async def test_a_backup_is_of_one_moment_while_moves_go_on(engine, tmp_path, monkeypatch):
    moved, batches = [], copy.batches

    async def batches_between_moves(connection, query):
        actor = Actor(len(moved) + 1)
        await service.lobby.new(actor, NewGame("spider1"))
        moved.append(await asyncio.wait_for(service.play.move(actor, DEAL), 5))
        async for rows in batches(connection, query):
            yield rows

    async with filled(engine, tmp_path) as url, service_on(url) as service:
        before = await dump(url)
        monkeypatch.setattr(copy, "batches", batches_between_moves)
        await back_up(Location.parse(url), tmp_path / "backup.db", FORMATS)
        assert len((await dump(url))["games"]) == len(before["games"]) + len(moved) > len(before["games"])
    assert await dump(url_of(tmp_path / "backup.db")) == before


@on_both_engines
@pytest.mark.slow
async def test_a_backup_migrates_nothing_and_an_older_one_is_migrated_when_restored(engine, tmp_path):
    formats, file = Formats(next_release(tmp_path, ADD_A_COLUMN)), tmp_path / "backup.db"
    async with filled(engine, tmp_path) as url:
        before = await dump(url)
        await back_up(Location.parse(url), file, formats)
        assert await format_of(url) == await format_of(url_of(file)) == FORMATS.newest
        await restored(file, url, formats)
        assert (await format_of(url), await dump(url)) == (NEXT_FORMAT, before)
        assert await format_of(url_of(file)) == FORMATS.newest


async def test_a_backup_overwrites_no_file_and_a_failed_one_leaves_none(backup, tmp_path):
    original = tmp_path / "original.db"
    scribble_on(original)
    before = files_in(tmp_path)
    for file, said in (
        (backup, "already exists"),
        (original, "already exists"),
        (tmp_path / "b", "malformed"),
    ):
        with pytest.raises(DatabaseProblem, match=said):
            await back_up(Location.of_file(original), file, FORMATS)
    assert files_in(tmp_path) == before


def edited(statement):
    def edit(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.execute(statement)

    return edit


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def flip_a_bit(path):
    path.write_bytes(path.read_bytes().replace(b"high-contrast", b"high-contrasu"))


BAD_FILES = [
    (lambda path: path.unlink(), "no file"),
    (lambda path: path.write_bytes(b""), "is empty"),
    (lambda path: path.write_text("-- PostgreSQL database dump\n" * 99), "is no backup"),
    (cut_short, "damaged"),
    (scribble_on, "damaged"),
    (flip_a_bit, "players has changed"),
    (edited("DROP TABLE steps"), "steps is missing"),
    (edited("DROP TABLE alembic_version"), "another program"),
    (edited("UPDATE alembic_version SET version_num = '9000'"), "newer release"),
]


@on_both_engines
@pytest.mark.slow
async def test_a_corrupt_foreign_or_newer_file_is_refused_and_changes_nothing(engine, backup, tmp_path):
    async with empty(engine, tmp_path) as url:
        before, names = await begin_a_game(url), {*files_in(tmp_path), "bad.db"}
        for spoil, said in BAD_FILES:
            spoil(bad := shutil.copyfile(backup, tmp_path / "bad.db"))
            with pytest.raises(DatabaseProblem, match=said):
                await restore(bad, Location.parse(url), None, FORMATS)
            assert await dump(url) == before
            assert set(files_in(tmp_path)) <= names


@on_both_engines
async def test_a_restore_is_refused_while_the_database_is_open(engine, backup, tmp_path):
    async with empty(engine, tmp_path) as url, service_on(url):
        before = await dump(url)
        with pytest.raises(DatabaseProblem, match="in use"):
            await restored(backup, url)
        assert await dump(url) == before


@on_both_engines
async def test_a_restore_to_a_new_database_has_nothing_to_keep(engine, backup, tmp_path):
    async with empty(engine, tmp_path / "not yet") as url:
        assert (await restored(backup, url)).kept is None
        assert await dump(url) == await dump(url_of(backup))


@pytest.mark.parametrize("spoil", [scribble_on, cut_short, lambda path: path.write_text("rubbish" * 999)])
@pytest.mark.slow
async def test_a_damaged_database_is_replaced_and_kept(spoil, backup, tmp_path):
    spoil(path := tmp_path / "original.db")
    damaged = path.read_bytes()
    assert (await restored(backup, url_of(path))).kept.read_bytes() == damaged
    assert await dump(url_of(path)) == await dump(url_of(backup))


@pytest.mark.slow
async def test_the_log_of_a_killed_bot_stays_with_the_old_database(backup, tmp_path):
    live = tmp_path / "live"
    async with service_on(url_of(live / "s.db")) as service:
        await service.lobby.new(Actor(1), NewGame())
        left = shutil.copytree(live, tmp_path / "left")
    assert (left / "s.db-wal").stat().st_size
    kept = (await restored(backup, url_of(left / "s.db"))).kept
    assert await dump(url_of(left / "s.db")) == await dump(url_of(backup))
    assert await dump(url_of(kept)) == await dump(url_of(live / "s.db"))


@pytest.mark.slow
async def test_the_copy_from_before_a_migration_takes_a_host_back_a_release(tmp_path):
    async with filled("sqlite", tmp_path) as url:
        before = await dump(url)
        await start_and_stop(url, next_release(tmp_path, ADD_A_COLUMN))
        kept = (await restored(next(tmp_path.glob("*.bak")), url)).kept
        assert (await format_of(url), await dump(url)) == (FORMATS.newest, before)
        assert await format_of(url_of(kept)) == NEXT_FORMAT


async def test_a_backup_that_was_played_on_can_still_be_restored(backup, tmp_path):
    played = await begin_a_game(url_of(backup))
    await restored(backup, url_of(tmp_path / "new.db"))
    assert await dump(url_of(tmp_path / "new.db")) == played


async def test_a_restore_replaces_neither_its_own_file_nor_another_programs(backup, tmp_path):
    await sql(other := url_of(tmp_path / "other.db"), "CREATE TABLE notes (text)")
    before = files_in(tmp_path)
    for url, said in ((url_of(backup), "the database itself"), (other, "another program")):
        with pytest.raises(DatabaseProblem, match=said):
            await restore(backup, Location.parse(url), None, FORMATS)
    assert files_in(tmp_path) == before


async def test_a_restore_leaves_other_tables_on_a_shared_server_alone(backup, tmp_path):
    async with empty("postgres", tmp_path) as url:
        await sql(url, "CREATE TABLE notes AS SELECT 'mine' AS note")
        await begin_a_game(url)
        await restored(backup, url)
        assert await sql(url, "SELECT note FROM notes") == [("mine",)]


async def test_a_server_that_cannot_be_copied_is_replaced_only_on_request(backup, tmp_path):
    async with filled("postgres", tmp_path) as url:
        await sql(url, "DROP TABLE steps")
        with pytest.raises(DatabaseProblem, match="--discard"):
            await restored(backup, url)
        await restore(backup, Location.parse(url), None, FORMATS)
        assert await dump(url) == await dump(url_of(backup))


@pytest.mark.skipif(not hasattr(os, "geteuid"), reason="Windows has no root")
@pytest.mark.slow
async def test_what_root_restores_belongs_to_the_bots_user_and_a_link_stays_a_link(backup, tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root can restore for another user")
    os.chown(real := sample_at(tmp_path / "real.db"), NOBODY, NOBODY)
    (link := tmp_path / "link.db").symlink_to(real)
    await restored(backup, url_of(link))
    assert link.is_symlink()
    assert real.stat().st_uid == NOBODY
