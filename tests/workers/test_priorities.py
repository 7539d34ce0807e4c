"""Who goes first in the solver pool, and what a job can tell meanwhile."""

import asyncio
import sys
from functools import partial
from pathlib import Path

import pytest

from bot.workers.errands import Errand, Priority
from bot.workers.pool import QUEUE_PER_WORKER, SolverUnavailable
from bot.workers.process import WorkerProcess
from bot.workers.protocol import report
from tests.loopback.fake_discord import until
from tests.support.pool_jobs import count_to, echo, standard_input_is_nothing, until_told


async def running(pool, flag, seconds=60, **options):
    task = asyncio.create_task(pool.run(partial(until_told, flag), seconds, **options))
    await until(Path(f"{flag}.starts").exists, 60)
    return task


async def test_each_priority_pauses_the_ones_below_which_keep_their_work(pool, tmp_path):
    review = await running(pool, tmp_path / "review", priority=Priority.LONG, player=1)
    finish = await running(pool, tmp_path / "finish", player=1)
    assert await pool.run(partial(echo, "deal"), 5, priority=Priority.DEAL, player=1) == "deal"
    assert not review.done() and not finish.done()
    for name in ("review", "finish"):
        (tmp_path / name).touch()
    assert await asyncio.gather(review, finish) == ["told", "told"]
    assert [path.read_text() for path in tmp_path.glob("*.starts")] == ["x", "x"]


async def test_a_paused_searchs_clock_stands_still(pool, tmp_path):
    await pool.run(partial(echo, 0), 5)
    review = asyncio.create_task(pool.run(partial(until_told, tmp_path / "never"), 1, priority=Priority.LONG))
    deal = await running(pool, tmp_path / "deal", 1.1, priority=Priority.DEAL)
    assert await deal == "expired"
    (tmp_path / "never").touch()
    assert await review == "told"


async def test_a_full_queue_of_reviews_turns_away_no_deal(pool, tmp_path):
    job = partial(until_told, tmp_path / "flag")
    reviews = [
        asyncio.create_task(pool.run(job, 60, priority=Priority.LONG, player=n))
        for n in range(QUEUE_PER_WORKER + 1)
    ]
    await asyncio.sleep(0)
    with pytest.raises(SolverUnavailable, match="busy"):
        await pool.run(job, 60, priority=Priority.LONG, player=99)
    assert await pool.run(partial(echo, "deal"), 5, priority=Priority.DEAL, player=99) == "deal"
    (tmp_path / "flag").touch()
    assert set(await asyncio.gather(*reviews)) == {"told"}


async def test_background_work_that_someone_comes_to_wait_for_passes_a_review(pool, tmp_path):
    review = await running(pool, tmp_path / "review", priority=Priority.LONG)
    errand = Errand(Priority.BACKGROUND)
    daily = asyncio.create_task(pool.run_for(errand, partial(echo, "daily"), 5))
    await until(lambda: pool.waiting == 1)
    pool.hurry(errand)
    assert (await daily, review.done()) == ("daily", False)
    review.cancel()


async def test_a_crowds_hints_are_all_answered(pool):
    await pool.run(partial(echo, 0), 5)
    players = [1] * 30 + list(range(2, 50))
    assert await asyncio.gather(*(pool.hint(partial(echo, n), 30, n) for n in players)) == players


async def test_a_jobs_progress_reaches_its_own_caller_before_its_answer(pool, tmp_path):
    outer, inner = [], []
    review = await running(pool, tmp_path / "review", priority=Priority.LONG, progress=outer.append)
    assert await pool.run(partial(count_to, 3), 5, progress=inner.append) == "counted"
    assert (outer, inner) == ([], [1, 2, 3])
    assert report("with no worker") is None
    review.cancel()


async def test_no_library_can_wait_on_the_pipe_that_a_worker_reads(pool):
    assert await pool.run(standard_input_is_nothing, 5)


async def test_on_windows_a_launchers_memory_includes_the_python_that_it_started(monkeypatch):
    child = "import sys; kept = b'x' * (100 << 20); sys.stdin.read()"
    launcher = "import subprocess, sys; subprocess.call([sys.executable, *sys.argv[1:]])"
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", launcher, "-c", child, stdin=pipe, stdout=pipe
    )
    worker = WorkerProcess(process)
    monkeypatch.setattr("bot.workers.process.HAS_LAUNCHER", True)
    await until(lambda: worker.memory() > 100 << 20, 60)
    process.stdin.close()
    await worker.ended()
