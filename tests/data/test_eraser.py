"""Nothing of a forgotten player stays in any file that the bot made by itself."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from sqlalchemy import event

from data import eraser
from data.admin.backup import restore
from data.eraser import Eraser
from data.location import Location
from data.queries import players
from tests.data.forgetting import SLOW, SOLVER, WINNER, files_with, forget, rows_with
from tests.data.stores import (
    FORMATS,
    SAMPLES,
    dump,
    filled,
    on_both_engines,
    opened,
    sample_at,
    scribble_on,
    sql,
)

NOW = datetime(2030, 1, 1, 12, tzinfo=UTC)


@on_both_engines
async def test_no_row_keeps_the_id_and_others_keep_their_games_and_races(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(eraser, "GAMES_AT_ONCE", 2)
    async with filled(engine, tmp_path) as url, opened(url) as database:
        before = await dump(url)
        await forget(database, WINNER, SLOW, SOLVER)
        after = await dump(url)
    for player in (WINNER, SLOW, SOLVER):
        assert rows_with(before, player) and not rows_with(after, player)
    assert after["games"] == {row for row in before["games"] if row.player_id not in (WINNER, SLOW, SOLVER)}
    for shared in ("races", "race_entries", "shared_games", "shared_steps"):
        assert len(after[shared]) == len(before[shared]) > 0
    assert all(race.watched for race in after["races"])


async def test_a_long_history_goes_in_short_transactions(tmp_path, monkeypatch):
    monkeypatch.setattr(eraser, "GAMES_AT_ONCE", 2)
    async with filled("sqlite", tmp_path) as url, opened(url) as database:
        counts = []

        def count(_):
            with closing(sqlite3.connect(database.path)) as reader:
                counts.append(len(reader.execute("SELECT 1 FROM games").fetchall()))

        async with database.write() as connection:
            event.listen(connection.sync_engine, "commit", count)
        await forget(database, WINNER)
    assert counts[0] - counts[-1] > 2 >= max(a - b for a, b in pairwise(counts))


@pytest.mark.parametrize("number", [pytest.param("0001", marks=pytest.mark.slow), "0002"])
async def test_the_log_and_the_copies_from_a_migration_and_a_restore_lose_the_player_alone(number, tmp_path):
    (folder := tmp_path / "bot [1]").mkdir()
    url = f"sqlite:///{sample_at(folder / 's.db', SAMPLES / f'format-{number}.sqlite')}"
    async with opened(url):
        pass
    await restore(sample_at(tmp_path / "b.db"), Location.parse(url), folder / "before-restore-1.db", FORMATS)
    async with opened(url) as database:
        async with database.write() as connection:
            await players.change(connection, WINNER, name=f"name{WINNER}")
        copies = {f"s.db.format-{number}.bak", "before-restore-1.db"}
        assert files_with(folder, WINNER) == {"s.db", "s.db-wal", *copies}
        await forget(database, WINNER)
        assert files_with(folder, WINNER) == set()
        assert files_with(folder, SLOW) >= {"s.db", *copies}
    await restore(folder / f"s.db.format-{number}.bak", Location.parse(url), None, FORMATS)
    assert await sql(url, "PRAGMA foreign_key_check") == []


@pytest.mark.slow
async def test_the_copy_that_a_restore_kept_of_a_server_loses_the_player_too(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    backup, kept = sample_at(tmp_path / "b.db"), folder / "before-restore-1.db"
    async with filled("postgres", tmp_path) as url:
        await restore(backup, Location.parse(url), kept, FORMATS)
        await restore(backup, Location.parse(url), None, FORMATS)
        assert files_with(folder, WINNER)
        async with opened(url) as database:
            await forget(database, WINNER)
        assert not files_with(folder, WINNER)
        await restore(kept, Location.parse(url), None, FORMATS)


async def test_a_damaged_copy_is_deleted_and_the_hosts_own_backup_is_left(tmp_path):
    scribble_on(sample_at(tmp_path / "before-restore-1.db"))
    sample_at(tmp_path / "spiderbot-20300101-000000.db")
    async with filled("sqlite", tmp_path) as url, opened(url) as database:
        await forget(database, WINNER)
        assert files_with(tmp_path, WINNER) == {"spiderbot-20300101-000000.db"}


@pytest.mark.parametrize("is_large", [False, True])
async def test_free_space_is_cleared_at_once_or_in_a_large_file_daily(is_large, tmp_path, monkeypatch):
    if is_large:
        monkeypatch.setattr(eraser, "QUICK_REWRITE_BYTES", 0)
    async with filled("sqlite", tmp_path) as url, opened(url) as database:
        await (daily := Eraser(database)).catch_up(NOW)
        # This leaves a stale copy of a row, as SQLite does by chance when it moves rows between pages.
        with closing(sqlite3.connect(database.path, isolation_level=None)) as careless:
            careless.executescript(f"PRAGMA secure_delete = OFF; DELETE FROM games WHERE player_id = {SLOW}")
        await forget(database, SLOW)
        await daily.catch_up(NOW + timedelta(hours=1))
        assert files_with(tmp_path, SLOW) == ({"spiderbot.db"} if is_large else set())
        await daily.catch_up(NOW + timedelta(days=1))
        assert not files_with(tmp_path, SLOW)


async def test_a_log_that_a_backup_was_reading_is_emptied_later(tmp_path, monkeypatch):
    monkeypatch.setattr(eraser, "READER_PATIENCE_SECONDS", 0)
    async with filled("sqlite", tmp_path) as url, opened(url) as database:
        with closing(sqlite3.connect(database.path, isolation_level=None)) as backup:
            backup.executescript("BEGIN; SELECT count(*) FROM games")
            await forget(database, WINNER)
            assert files_with(tmp_path, WINNER)
        await Eraser(database).catch_up(NOW)
        assert not files_with(tmp_path, WINNER)
