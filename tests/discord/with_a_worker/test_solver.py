"""What needs the solver, with one real worker for all these tests."""

import asyncio
import os
import re
import signal
from functools import partial

import pytest
import pytest_asyncio

from bot.core.board import Actor
from bot.discord.replies import responder
from bot.preview.standin.protocol import DEFER_REPLY
from bot.workers import jobs
from bot.workers.errands import Priority
from bot.workers.pool import QUEUE_PER_WORKER, SolverPool
from patience.advice.difficulty import Difficulty
from patience.games import GAMES
from patience.session import replay
from patience.solver.coach import panel
from patience.text.positions import write_position
from tests.loopback.fake_discord import until
from tests.support import pool_jobs
from tests.support.playing import winning_line
from tests.support.service import THREE_RUNS_LEFT, ranked, set_daily
from tests.support.tables import spider_table

pytestmark = pytest.mark.asyncio(loop_scope="module")

GOLF = GAMES["golf"]
# `2 2 1` wins, and `1` loses.
A_FORK = "game: golf\n1: 6S\n2: 7H 8S\nwaste: 7D"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def pool():
    pool = SolverPool(1)
    # The first search may have to compile, which no request's own time limit allows for.
    for key in ("golf", "spider1"):
        start, moves = winning_line(GAMES[key])
        await pool.run(partial(jobs.solve, key, replay(GAMES[key], start, moves)[-4]), 60)
    yield pool
    await pool.close()


async def lose_at_golf(player):
    """Deal 1 can be won, but not by dealing the whole stock first."""
    await player.slash("new", game="golf", deal=1)
    await player.move(",".join(["deal"] * 16))
    await player.resign()


async def win_with_the_solver(bot, player):
    saved = (await bot.service.play.board(Actor(player.id))).saved
    solution = await bot.service.pool.run(partial(jobs.solve, "golf", saved.start), 60)
    for move in solution.moves:
        await bot.service.play.move(Actor(player.id), move)
    return await player.slash("board")


async def test_a_winnable_deal_is_proven_on_demand_or_comes_at_once_from_stock(bot, ann, bob):
    proven = await ann.slash("new", game="golf", winnable=True)
    assert ann.interaction.callback["type"] == DEFER_REPLY and not proven.private
    assert "Golf · winnable\n" in proven.text  # every win at Golf is equally long, so it has no par
    await bot.service.dealer.stock_one(GOLF)
    stocked = await bob.slash("new", game="golf", winnable=True)
    assert bob.interaction.callback["type"] != DEFER_REPLY and stocked.board != proven.board
    assert " · won · " in (await win_with_the_solver(bot, ann)).headline
    assert "Winnable deals: won 1 of 1" in (await ann.slash("stats")).text
    again = await ann.tap("New game")
    assert "winnable" in again.text and again.board not in (proven.board, stocked.board)
    await ann.slash("deal")
    await ann.tap("Start new game", await ann.slash("new", winnable=True))
    assert "winnable" in ann.replies[-1].text and "moves 0 · deals left 16" in ann.replies[-1].headline


async def test_a_daily_is_winnable(bot, ann):
    await ann.slash("daily", game="golf")
    assert " · won · " in (await win_with_the_solver(bot, ann)).headline


async def test_a_review_shows_the_last_winnable_position_and_practises_from_it(bot, ann):
    await lose_at_golf(ann)
    review = await ann.tap("Review")
    assert review.private and "You played: Deal. After that, it couldn't be won." in review.text
    too_far = review.button("Practise from here")["custom_id"].rsplit(":", 2)[0] + ":999:0"
    assert "nothing to practise" in (await ann.forge(review, too_far)).text
    await ann.slash("new", game="spider1")
    await ann.slash("deal")
    question = await ann.tap("Practise from here", review)
    assert question.private and "counts it as a loss" in question.text
    await ann.tap("Start new game", question)
    assert "Golf · practice" in ann.last_board.text and ann.last_board.board == review.board
    assert " · won · " in (await win_with_the_solver(bot, ann)).headline
    await ann.select(await ann.slash("settings"), "Board", "Board: text only")
    latest = await ann.slash("review")
    assert "never slipped away" in latest.text
    earlier = await ann.select(latest, "Another recent game…", "Golf · lost")
    assert (earlier.board, earlier.pictures) == (review.board, [])


async def test_reviewing_a_game_with_no_move_left_asks_first_and_makes_it_final(bot):
    ann = await bot.seat(A_FORK)
    lost = await ann.move("1")
    await ann.tap("Keep playing", await ann.tap("Review", lost))
    await ann.tap("Undo", lost)
    await ann.move("1")
    await ann.tap("End it and review", await ann.slash("review"))
    review = ann.replies[-1]
    assert "You played: 6♠ from column 1" in review.text and "plays: 8♠ from column 2" in review.text
    assert "That game is over" in (await ann.slash("undo")).text


async def test_a_review_that_finds_nothing_says_only_that(bot):
    ann = await bot.seat("game: golf\n1: 6S\n2: KS\nwaste: 7D")
    await ann.move("1")
    await ann.resign()
    review = await ann.slash("review")
    assert "No win found" in review.text and "Practise from here" not in review.labels


async def test_a_dailys_hindsight_is_closed_until_its_date_is_over_everywhere(bot, ann):
    await set_daily(bot.service, write_position(GOLF, GOLF.numbered(1)), "golf")
    await ann.slash("daily", game="golf")
    await ann.move(",".join(["deal"] * 16))
    await ann.resign()
    assert "over everywhere" in (await ann.slash("review")).text
    bot.clock.advance(hours=23, minutes=59)
    assert "over everywhere" in (await ann.slash("review")).text
    assert all(seen.private for seen in bot.messages())
    bot.clock.advance(minutes=1)
    await ann.tap("Practise from here", await ann.slash("review"))
    assert "practice" in (await ann.slash("hint")).text


async def test_finish_is_free_when_little_is_left_and_otherwise_counts_as_a_hint(bot, ann):
    await ranked(bot.service, Actor(1, 200), THREE_RUNS_LEFT)
    assert "Finish" not in (await ann.slash("board")).labels
    assert "counts as a hint" in (await ann.slash("finish")).text
    aided = await ann.tap("Yes, finish")
    assert " · won · " in aided.headline and "counts as a hint" in aided.text and "clean" not in aided.text
    await ranked(bot.service, Actor(1, 200), THREE_RUNS_LEFT)
    board = await ann.move("4 1")
    free = await ann.tap("Finish")
    assert free.id == board.id and " · won · " in free.headline and "A clean win!" in free.text
    assert "won 2 of 2" in (await ann.slash("stats")).text and "Clean wins 1 " in ann.replies[0].text


async def test_the_finish_button_appears_when_the_last_card_is_turned_and_admits_a_loss(bot):
    ann = await bot.seat("game: golf\n1: 6S 6H 6C 6D\n2: KS 3S\nwaste: 9D\nstock: 7D")
    assert not any("Finish" in label for label in ann.last_board.labels)
    await ann.tap("Deal")
    assert "Let the solver finish Golf" in (await ann.tap("Finish…")).text
    verdict = await ann.tap("Yes, finish")
    assert "can't be won" in verdict.text and "Cancel" not in verdict.labels


async def test_a_dead_end_is_announced_with_undo_and_resign(bot):
    ann = await bot.seat(spider_table("4H 7S", "8S", "8H", *["KS"] * 4, *["KH"] * 3, deals=0))
    seen = await ann.move("1 2")
    assert "Moves remain, but none leads anywhere" in seen.text and {"Undo", "Resign"} < set(seen.enabled)
    assert " · playing · " in (await ann.tap("Resign")).headline
    assert (await ann.tap("Cancel")).rows == seen.rows
    await ann.tap("Resign")
    assert "You resigned" in (await ann.tap("Yes, resign")).text


async def test_hints_are_the_coachs_and_asking_again_gives_the_next_best(bot, ann, pool, monkeypatch):
    game = GAMES["spider4"]
    view, assist = game.numbered(1).view, bot.service.assist
    best, second, *_ = await pool.run(partial(jobs.advise, game.key, view, ()), 60)
    # Or a busy machine would decide.
    monkeypatch.setattr(assist, "hint", partial(assist.hint, wait_seconds=60))
    await ann.slash("new", deal=1)
    assert f"Hint: {game.describe(view, best.move)} ({best.reason})." in (await ann.slash("hint")).text
    assert f"Next best: {game.describe(view, second.move)} ({second.reason})." in (await ann.tap("Hint")).text


async def test_with_the_pool_full_moves_are_answered_and_a_review_is_refused_privately(
    bot, ann, bob, pool, tmp_path
):
    await lose_at_golf(ann)
    hold = partial(pool_jobs.until_told, tmp_path / "go")
    held = [
        asyncio.create_task(pool.run(hold, 60, player=100 + n, priority=priority))
        for priority in (Priority.DEAL, Priority.LONG)
        for n in range(QUEUE_PER_WORKER + 1)
    ]
    try:
        await bob.slash("new", deal=1)
        assert "moves 1" in (await bob.tap("7♥→1")).headline and "Hint: " in (await bob.tap("Hint")).text
        for name, options in (("review", {}), ("new", {"winnable": True})):
            await ann.slash(name, **options)
            assert ann.replies[-1].private and "busy" in ann.replies[-1].text
        assert all(seen.board for seen in bot.messages() if not seen.private)
    finally:
        (tmp_path / "go").touch()
    assert set(await asyncio.gather(*held)) == {"told"}
    assert "Review: Golf" in (await ann.slash("review")).text


@pytest.mark.slow
async def test_a_slow_daily_is_deferred_privately_while_moves_go_on(bot, ann, pool, tmp_path, monkeypatch):
    await ann.slash("new", deal=1)
    hold = partial(pool_jobs.until_told, tmp_path / "go")
    held = asyncio.create_task(pool.run(hold, 60, priority=Priority.DEAL))
    with monkeypatch.context() as patch:
        patch.setattr(responder, "DEFER_AFTER_SECONDS", 0.05)
        waiting = await ann.send("daily", game="golf")
        await until(lambda: waiting.callback)
    assert "moves 1" in (await ann.tap("7♥→1")).headline
    (tmp_path / "go").touch()
    daily = await ann.hear(waiting)
    assert daily.private and daily.headline.startswith("Golf") and await held == "told"


@pytest.mark.slow
async def test_after_a_worker_is_killed_moves_are_answered_and_the_pool_recovers(
    bot, ann, bob, pool, trouble
):
    await lose_at_golf(ann)
    await bob.slash("new", deal=1)
    await pool.run(partial(pool_jobs.echo, None), 60)
    (worker,) = pool.pids
    os.kill(worker, signal.SIGSTOP)
    review = await ann.send("review")
    await until(lambda: review.callback)
    assert "moves 1" in (await bob.tap("7♥→1")).headline
    os.kill(worker, signal.SIGKILL)
    await ann.hear(review)
    assert ann.replies[-1].private and "try again" in ann.replies[-1].text
    assert trouble.take() == ["search failed"]
    assert "moves 2" in (await bob.move("4 7")).headline
    assert re.search("The solver.* plays", (await ann.slash("review")).text)


@pytest.mark.slow
async def test_a_graded_deal_is_winnable_of_that_grade_and_kept_through_the_question(bot, ann):
    await ann.slash("new", game="golf", deal=1)
    await ann.slash("deal")
    refusal = await ann.slash("new", game="golf", difficulty="easy")
    assert refusal.private and "Only Spider" in refusal.text
    await ann.tap("Start new game", await ann.slash("new", game="spider2", difficulty="easy"))
    assert "Spider, 2 suits · winnable, easy · par " in ann.last_board.text
    game, start = GAMES["spider2"], (await bot.service.play.board(Actor(1))).saved.start
    assert [grade for grade in Difficulty if panel.has_difficulty(game, start, grade)] == [Difficulty.EASY]
    await ann.resign()
    await ann.slash("new", game="golf")
    assert "Spider, 4 suits · winnable, hard" in (await ann.slash("new", difficulty="hard")).text
