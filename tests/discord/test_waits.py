"""One command is enough, whatever the solver is doing, and a refusal changes nothing."""

import asyncio
import threading
from contextlib import AsyncExitStack
from functools import partial

import pytest

from bot.core import limits
from bot.core.board import Actor
from bot.discord.replies import responder
from bot.discord.replies.painter import MAX_SLOW_PICTURES, Painter
from bot.workers.errands import Priority
from bot.workers.pool import SolverPool
from tests.loopback.fake_discord import until
from tests.support import pool_jobs
from tests.support.clock import Clock
from tests.support.in_process import Bot
from tests.support.service import ONE_FROM_LOSING, ranked


@pytest.fixture
async def bot(fake, tmp_path, unhurried, pool):
    async with Bot(fake, tmp_path, pool) as bot:
        yield bot


def occupy(pool, flag, priority, player=None):
    return asyncio.create_task(
        pool.run(partial(pool_jobs.until_told, flag), 200, player=player, priority=priority)
    )


async def stuck(bot, player):
    await ranked(bot.service, Actor(1), ONE_FROM_LOSING)
    await player.move("10 9")
    return await player.slash("review")


@pytest.mark.slow
async def test_deals_pass_four_reviews_even_a_daily_that_began_in_the_background(bot, ann, pool, tmp_path):
    reviews = [occupy(pool, tmp_path / "go", Priority.LONG, 100 + n) for n in range(4)]
    upkeep = asyncio.create_task(bot.service.dealer.prepare_next())
    await until(lambda: pool.waiting == 4)
    assert (await ann.slash("daily")).headline.startswith("Spider")
    assert (await ann.slash("new", game="golf", winnable=True)).headline.startswith("Golf")
    assert await upkeep and not any(review.done() for review in reviews)
    (tmp_path / "go").touch()
    assert await asyncio.gather(*reviews) == ["told"] * 4


@pytest.mark.slow
async def test_a_slow_daily_says_that_it_is_shuffling_keeps_no_move_out_and_becomes_the_board(
    bot, ann, bob, pool, tmp_path, monkeypatch
):
    await bob.slash("new", deal=1)
    held = occupy(pool, tmp_path / "go", Priority.DEAL)
    monkeypatch.setattr(limits, "MAX_UNDER_WAY", 1)
    monkeypatch.setattr(responder, "NOTE_SECONDS", -responder.DEFER_AFTER_SECONDS)
    waiting = await ann.send("daily", game="golf")
    await until(lambda: waiting.shown)
    assert "moves 1" in (await bob.tap("7♥→1")).headline
    (tmp_path / "go").touch()
    await asyncio.gather(held, ann.hear(waiting))
    note, board = ann.replies
    assert note.private and "Shuffling" in note.text
    assert board.id == note.id and board.headline.startswith("Golf") and "Shuffling" not in board.text


async def test_a_few_players_floods_leave_places_for_everyone_else():
    places = limits.Limits(0, Clock())
    async with AsyncExitStack() as stack:
        for flooder in range(10):
            with pytest.raises(limits.TooFast):
                while True:
                    await stack.enter_async_context(places.admit(flooder))
        for player in range(100, 150):
            await stack.enter_async_context(places.admit(player))


@pytest.mark.parametrize("cause", ["still working", "restarting"])
async def test_end_it_and_review_ends_nothing_if_the_review_is_refused(bot, ann, pool, cause):
    question = await stuck(bot, ann)
    with pool.errand(Priority.LONG, 1):
        if cause == "restarting":
            await pool.close()
        await ann.tap("End it and review", question)
    assert cause in ann.replies[-1].text
    assert any(seen.text == "Nothing was changed." for seen in bot.messages())
    assert " · playing · " in (await ann.slash("undo")).headline


async def test_whoever_plays_on_while_it_searches_sees_no_review(bot, ann, pool, tmp_path):
    question = await stuck(bot, ann)
    held = occupy(pool, tmp_path / "go", Priority.DEAL)
    tap = asyncio.create_task(ann.tap("End it and review", question))
    await until(lambda: pool.waiting == 1)
    await bot.service.play.undo(Actor(1))
    (tmp_path / "go").touch()
    await asyncio.gather(held, tap)
    assert not any("Review:" in seen.text for seen in bot.messages())
    assert " · playing · " in (await ann.slash("board")).headline


async def test_one_players_replays_hold_up_anothers_chart_for_one_picture_at_most():
    painter, go, drawn = Painter(), threading.Event(), []

    def draw(player):
        go.wait(60)
        drawn.append(player)

    players = [1] * (MAX_SLOW_PICTURES + 8) + [2]
    pictures = asyncio.gather(*(painter.slowly(partial(draw, player), player) for player in players))
    await asyncio.sleep(0)
    go.set()
    await pictures
    await painter.close()
    assert drawn[:3] == [1, 2, 1]


async def test_without_numba_the_first_daily_is_a_board_and_the_log_says_why_once(
    bot, ann, pool, trouble, tmp_path, monkeypatch
):
    (tmp_path / "numba.py").write_text("raise ImportError('no build for this machine')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert (await ann.slash("daily")).headline.startswith("Spider")
    await ann.slash("new", winnable=True)
    assert "needs the solver" in ann.replies[-1].text
    await ann.slash("new", deal=1)
    assert "hint: " in (await ann.slash("hint")).text.lower()
    assert await bot.service.dealer.prepare_next()
    (entry,) = (entry for entry in trouble.logs if "cause" in entry)
    assert "no build for this machine" in entry["cause"] and "Intel Mac" in entry["cause"]
    assert trouble.take() == ["running without the solver"]


async def test_only_a_hint_that_stands_in_for_the_coach_is_called_simple(bot, ann, pool, monkeypatch):
    monkeypatch.setattr(bot.service.assist, "hint", partial(bot.service.assist.hint, wait_seconds=200))
    await ann.slash("new", deal=1)
    assert "simple" not in (await ann.slash("hint")).text
    bot._pool = SolverPool(0)
    await bot.restart()
    assert "That's a simple hint" in (await ann.slash("hint")).text
