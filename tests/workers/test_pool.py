import asyncio
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from bot.workers import pool as limits
from bot.workers.pool import QUEUE_PER_WORKER, SolverPool, SolverUnavailable
from tests.loopback.fake_discord import until
from tests.support.pool_jobs import echo, fail, hang, hoard, surroundings, until_told


@pytest.fixture
def flag(tmp_path):
    return tmp_path / "flag"


async def started(flag, request):
    task = asyncio.create_task(request)
    await until(Path(f"{flag}.starts").exists, 60)
    return task


async def test_a_worker_has_low_priority_and_no_secret(pool, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    niceness, token = await pool.run(surroundings, 5)
    assert (niceness >= 10, token) == (True, None)


async def test_a_search_is_told_when_its_time_is_up(pool, flag):
    assert await pool.run(partial(until_told, flag), 0.05) == "expired"


async def test_a_hint_is_answered_in_the_middle_of_a_search(pool, flag):
    search = await started(flag, pool.run(partial(until_told, flag), 60))
    assert await pool.hint(partial(echo, "hint"), 30) == "hint"
    assert not search.done()
    flag.touch()
    assert await search == "told"


async def test_background_work_gives_way_to_a_player_and_starts_again(pool, flag):
    background = await started(flag, pool.run_in_background(partial(until_told, flag), 600))
    assert await pool.run(partial(echo, "player"), 5, player=1) == "player"
    flag.touch()
    assert await background == "told"
    assert Path(f"{flag}.starts").read_text() == "xx"


async def test_a_player_has_one_request_and_the_queue_is_bounded(pool, flag):
    first = await started(flag, pool.run(partial(until_told, flag), 60, player=0))
    with pytest.raises(SolverUnavailable, match="still working"):
        await pool.run(partial(echo, 0), 5, player=0)
    queued = [
        asyncio.create_task(pool.run(partial(echo, n), 5, player=n + 1)) for n in range(QUEUE_PER_WORKER)
    ]
    await asyncio.sleep(0)
    with pytest.raises(SolverUnavailable, match="busy"):
        await pool.run(partial(echo, 0), 5, player=99)
    flag.touch()
    assert await asyncio.gather(first, *queued) == ["told", *range(QUEUE_PER_WORKER)]
    assert await pool.run(partial(echo, 1), 5, player=0) == 1


@pytest.mark.parametrize("when", ["working", "idle"])
async def test_the_pool_recovers_from_a_killed_worker(pool, flag, when):
    search = await started(flag, pool.run(partial(until_told, flag), 60))
    if when == "idle":
        flag.touch()
        await search
    os.kill(pool.pids[0], signal.SIGKILL)
    if when == "working":
        with pytest.raises(SolverUnavailable, match="stopped unexpectedly"):
            await search
    await until(lambda: not pool.pids)
    assert await pool.run(partial(echo, 1), 5) == 1


async def test_a_job_that_raises_or_is_late_gives_no_hint_and_harms_nothing(pool):
    with pytest.raises(SolverUnavailable):
        await pool.run(fail, 5)
    assert await pool.hint(fail, 30) is None
    assert await pool.hint(partial(hoard, 1, 0.3), 0.01) is None
    assert await pool.hint(partial(echo, 1), 30) == 1


async def test_a_worker_that_overruns_its_time_is_killed():
    pool = SolverPool(1, compile_seconds=0.5)
    assert await pool.run(partial(echo, 1), 30) and pool.pids
    with pytest.raises(SolverUnavailable):
        await pool.run(hang, 0.1)
    assert pool.pids == []
    await pool.close()


@pytest.mark.slow
async def test_a_worker_that_grows_is_renewed_and_one_that_overflows_is_killed(pool, monkeypatch):
    monkeypatch.setattr(limits, "RENEW_ABOVE_BYTES", 80 << 20)
    monkeypatch.setattr(limits, "KILL_ABOVE_BYTES", 200 << 20)
    await pool.run(partial(hoard, 100, 0), 5)
    await until(lambda: not pool.pids)
    with pytest.raises(SolverUnavailable):
        await pool.run(partial(hoard, 250, 100), 200)


async def test_closing_answers_everyone_who_waits(pool, flag):
    requests = [await started(flag, pool.run(partial(until_told, flag), 60))]
    requests.append(asyncio.create_task(pool.run(partial(echo, 1), 5)))
    await asyncio.sleep(0)
    await pool.close()
    outcomes = await asyncio.gather(*requests, return_exceptions=True)
    assert all("restarting" in str(outcome) for outcome in outcomes)
    assert pool.pids == []


def test_a_worker_exits_when_the_bot_is_gone():
    assert subprocess.run([sys.executable, "-m", "bot.workers.worker"], input=b"", timeout=60).returncode == 0


def test_the_bots_own_process_never_loads_numba():
    check = "import sys, bot.discord.running, bot.terminal.game; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
