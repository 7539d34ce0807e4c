"""One bot to a shard of a database, and no restore or copy under a living bot."""

import asyncio
import itertools

import pytest

from data.admin import claims
from data.admin.backup import restore
from data.admin.claims import EVERY_SHARD, Shard, claimed
from data.admin.copy import copy_database
from data.errors import DatabaseProblem
from data.location import Location
from tests.data.stores import FORMATS, POOLER, behind_a_pooler_too, empty, files_in, sample_at, sql
from tests.faults.stores import silenceable
from tests.loopback.fake_discord import until

CLAIMS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE '%claim%'"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(claims, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(claims, "HEARTBEAT_SECONDS", 0.05)


def claim(url, shards=EVERY_SHARD):
    return claimed(Location.parse(url), "Stop it.", shards)


async def is_refused(url, shards=EVERY_SHARD):
    try:
        async with claim(url, shards):
            return False
    except DatabaseProblem as problem:
        assert "in use by a running bot" in str(problem)
        return True


def test_shards_overlap_when_some_server_belongs_to_both():
    shards = [Shard(number, count) for count in range(1, 7) for number in range(count)]
    for one, other in itertools.product(shards, shards):
        shared = any(server % one.of == one.id and server % other.of == other.id for server in range(60))
        assert one.overlaps(other) == shared


@behind_a_pooler_too
async def test_only_a_claim_on_other_shards_is_let_in_and_none_outlasts_its_block(engine, tmp_path):
    async with empty(engine, tmp_path) as url:
        async with claim(url, [Shard(0, 4), Shard(2, 4)]):
            for shards in (EVERY_SHARD, [Shard(1, 4), Shard(2, 4)], [Shard(0, 2)]):
                assert await is_refused(url, shards)
            assert not await is_refused(url, [Shard(1, 4), Shard(3, 4)])
        async with claim(url):
            assert await is_refused(url)
    assert not files_in(tmp_path)


async def test_a_link_to_the_file_is_the_same_database_and_its_neighbour_is_not(tmp_path):
    (tmp_path / "link.db").symlink_to(sample_at(tmp_path / "real.db"))
    async with claim(f"sqlite:///{tmp_path}/real.db"):
        assert await is_refused(f"sqlite:///{tmp_path}/link.db")
        assert not await is_refused(f"sqlite:///{tmp_path}/real")


@behind_a_pooler_too
async def test_of_two_that_start_together_exactly_one_runs(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "PATIENCE_SECONDS", 0.1 if engine == "sqlite" else 2)
    refused = asyncio.Event()

    async def run():
        try:
            async with claim(url):
                return await asyncio.wait_for(refused.wait(), 20)
        except DatabaseProblem:
            refused.set()
            return False

    async with empty(engine, tmp_path) as url:
        assert sorted(await asyncio.gather(run(), run())) == [False, True]


@pytest.mark.parametrize("engine", ["postgres", POOLER])
async def test_restore_and_copy_are_refused_under_an_idle_bot(engine, tmp_path):
    async with empty(engine, tmp_path) as url, claim(url):
        with pytest.raises(DatabaseProblem, match="Stop the bot"):
            await restore(sample_at(tmp_path / "b.db"), Location.parse(url), None, FORMATS)
        with pytest.raises(DatabaseProblem, match="Stop the bot"):
            await copy_database(Location.parse(url), Location.of_file(tmp_path / "new.db"), FORMATS)


@pytest.mark.slow
async def test_a_claim_holds_back_no_vacuum_and_is_renewed_after_the_server_cuts_it(tmp_path):
    async with empty("postgres", tmp_path) as url, claim(url):
        assert await sql(url, f"SELECT backend_xmin, backend_xid {CLAIMS}") == [(None, None)]
        await sql(url, f"SELECT pg_terminate_backend(pid, 5000) {CLAIMS}")
        async with asyncio.timeout(20):
            while not await sql(url, f"SELECT 1 {CLAIMS}"):
                pass
        assert await is_refused(url)


@pytest.mark.slow
async def test_a_claim_that_falls_silent_lapses_and_its_bot_stops_if_another_took_over(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "LAPSE_SECONDS", 2)
    began = []

    async def first_bot():
        async with claim(relayed):
            began.append(True)
            await asyncio.Future()

    async with empty("postgres", tmp_path) as url, silenceable(url) as (relayed, flowing):
        first = asyncio.create_task(first_bot())
        await until(lambda: began)
        flowing.clear()
        monkeypatch.setattr(claims, "PATIENCE_SECONDS", 20)
        async with claim(url):
            monkeypatch.setattr(claims, "PATIENCE_SECONDS", 0.1)
            flowing.set()
            with pytest.raises(DatabaseProblem, match="in use by a running bot"):
                await asyncio.wait_for(first, 30)
