"""PostgreSQL behind PgBouncer in transaction mode works from its URL alone."""

import asyncio

import pytest
from sqlalchemy import func, select, text

from bot.core.board import Actor
from bot.core.lobby import NewGame
from data.admin.backup import back_up, restore
from data.admin.checkup import examine
from data.admin.connections import is_in_use, is_pooled, snapshot
from data.admin.copy import copy_database
from data.admin.migrate import open_database
from data.location import Location
from patience.messages import ENGLISH
from tests.data.stores import ADD_A_COLUMN, FORMATS, dump, next_release, sample_at, service_on, start_and_stop
from tests.support.pgbouncer import pooled_url
from tests.support.postgres import postgres_url


@pytest.fixture
async def url(tmp_path):
    async with pooled_url(tmp_path) as url:
        yield url


async def test_a_pooler_is_told_from_a_server(url):
    async with postgres_url() as direct:
        for address, pooled in ((url, True), (direct, False)):
            async with snapshot(Location.parse(address)) as connection:
                assert await is_pooled(connection) is pooled


async def test_processes_that_start_together_migrate_once(url, tmp_path):
    await asyncio.gather(*(start_and_stop(f"{url}?pgbouncer=true") for _ in range(3)))
    migrations = next_release(tmp_path, ADD_A_COLUMN)
    await asyncio.gather(*(start_and_stop(url, migrations) for _ in range(3)))
    database = await open_database(url, migrations)
    async with database.read() as connection:
        assert await connection.scalar(text("SELECT count(nickname) FROM players")) == 0
    await database.close()


async def test_two_processes_play_the_same_games_and_lose_no_move(url):
    async with service_on(url) as one, service_on(url) as other:
        players = [Actor(number, None) for number in range(1, 5)]
        await asyncio.gather(*(one.lobby.new(actor, NewGame("spider1", 1)) for actor in players))
        await asyncio.gather(
            *(s.play.typed(actor, "deal", ENGLISH) for actor in players for s in (one, other) * 2)
        )
        for actor in players:
            assert (await other.play.board(actor)).saved.session.actions == 4


async def test_a_transaction_has_its_time_limits_and_leaves_nothing_for_the_next_client(tmp_path):
    limit = select(func.current_setting("lock_timeout"))
    async with pooled_url(tmp_path, connections=1) as url:
        database = await open_database(url)
        for transaction in (database.write(1), database.write(), database.read()):
            async with transaction as connection:
                assert await connection.scalar(limit) == "20s"
        await database.close()
        async with snapshot(Location.parse(url)) as connection:
            assert await connection.scalar(limit) == "0"
            assert await connection.scalar(text("SELECT count(*) FROM pg_prepared_statements")) == 0


async def test_copy_doctor_backup_and_restore_all_work(url, tmp_path):
    sample, pooled = Location.of_file(sample_at(tmp_path / "sample.db")), Location.parse(url)
    await copy_database(sample, pooled, FORMATS)
    assert (await examine(pooled, FORMATS)).games > 0
    await back_up(pooled, tmp_path / "first.db", FORMATS)
    async with snapshot(pooled):
        assert await is_in_use(pooled)
    await restore(tmp_path / "first.db", pooled, None, FORMATS)
    await back_up(pooled, tmp_path / "second.db", FORMATS)
    assert await dump(f"sqlite:///{tmp_path}/second.db") == await dump(f"sqlite:///{sample.path}")
