"""The fair review and the teaching hint, with one real worker for all these tests."""

import re
from functools import partial

import pytest
import pytest_asyncio
from sqlalchemy import func, select

from bot.core.board import Actor
from bot.workers import jobs
from bot.workers.pool import SolverPool
from data.schema import reviews
from patience.games import GAMES
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, position, set_daily

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def pool():
    pool = SolverPool(1)
    await pool.run(jobs.load_coach, 300)
    await pool.run(partial(jobs.solve, "spider1", position(ONE_FROM_WINNING)), 300)
    yield pool
    await pool.close()


async def deal_too_early(player, game="spider4", deal=1, deals=2):
    await player.slash("new", game=game, deal=deal)
    await player.move(",".join(["deal"] * deals))
    return await player.resign()


async def stored_reviews(bot):
    async with bot.service.database.read() as connection:
        return await connection.scalar(select(func.count()).select_from(reviews))


async def test_a_review_has_a_picture_figures_and_moments_to_step_through(bot, ann):
    review = await ann.tap("Review", await deal_too_early(ann))
    assert review.pictures[0]["filename"] == "review.png" and "%" in review.pictures[0]["description"]
    assert re.search(r"Accuracy \d+%\*\* · luck [+−]?\d+ points? · [12] mistake", review.text)
    first = await ann.tap("The 2 costliest moments", review)
    assert first.id == review.id and "moves 0 · deals left 5" in first.headline
    assert all(
        words in first.text for words in ("Moment 1 of 2", "played**: Deal", "**Better**", "too early")
    )
    second = await ann.tap("Next", first)
    assert "deals left 4" in second.headline and "Next" not in second.enabled
    assert (await ann.tap("Back", await ann.tap("Back", second))).text == review.text
    forged = second.button("Next")["custom_id"]
    assert "no such moment" in (await ann.forge(second, forged)).text


async def test_a_second_try_is_judged_and_leaves_the_players_game_alone(bot, ann):
    await deal_too_early(ann)
    moment = await ann.tap("The 2 costliest moments", await ann.slash("review"))
    await ann.slash("new", game="golf", deal=1)
    own = await ann.slash("deal")
    again = await ann.tap("Try again", moment)
    assert again.private and again.board == moment.board and "Find a better way" in again.text
    assert "Not as good" in (await ann.tap("Deal")).text
    await ann.tap("Restart")
    await ann.tap("Hint")
    assert "As good as the coach's way" in (await ann.tap("Play plan")).text
    assert "as good" not in (await ann.slash("deal")).text.lower()
    assert (await ann.slash("resume")).board == own.board


async def test_a_review_is_worked_out_once_and_forgotten_with_its_player(bot, ann, fake, tmp_path):
    await deal_too_early(ann)
    first = await ann.slash("review")
    bot._pool = SolverPool(0)
    await bot.restart()
    assert (await ann.slash("review")).text == first.text
    assert await stored_reviews(bot) == 1
    await bot.service.preferences.forget(ann.id)
    assert await stored_reviews(bot) == 0


async def test_hindsight_says_that_it_peeks_and_its_win_can_be_watched(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.move("1 3 2")
    await ann.resign()
    review = await ann.slash("review")
    assert "still open where you stopped" in review.text
    hindsight = await ann.tap("Hindsight", review)
    assert "In hindsight" in hindsight.text and "Practise from here" in hindsight.labels
    (gif,) = (await ann.tap("Watch the win", hindsight)).pictures
    assert gif["filename"] == "replay.gif" and " · won · " in gif["description"]


async def test_a_win_is_reviewed_too_and_in_text_for_those_who_want_text(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.select(await ann.slash("settings"), "Board", "Board: text only")
    review = await ann.tap("Review", await ann.move("1 2"))
    assert "Accuracy 100%" in review.text and "at the end: 100%, 100%" in review.text
    assert not review.pictures and "Hindsight" not in review.labels


async def test_no_chance_is_shown_while_a_game_counts(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily", game="spider1")
    await ann.move("1 2")
    daily = (await bot.stored(ann)).saved.id
    bob = await bot.seat(ONE_FROM_LOSING, 2)
    await bob.move("10 9")
    stuck = (await bot.stored(bob)).saved.id
    for player, game in ((ann, daily), (bob, stuck)):
        for action in ("moment", "retry", "hindsight", "watch"):
            assert (await player.forge(player.last_board, f"s1:{action}:{player.id}:{game}:0:0")).private
    assert not any("%" in seen.text for seen in bot.messages()) and await stored_reviews(bot) == 0
    await bob.tap("End it and review", await bob.slash("review"))
    assert "Accuracy" in bob.replies[-1].text


async def test_stats_name_a_habit_only_once_the_figures_bear_it_out(bot, ann):
    for games in (1, 2, 3):
        await deal_too_early(ann, deals=1)
        await ann.slash("review")
        stats = await ann.slash("stats")
        assert f"in {games} reviewed game" in stats.text
        assert ("dealing too early" in stats.text) == (games == 3)
    assert "Accuracy" not in (await ann.slash("stats", game="spider1")).text


async def test_a_hint_tells_its_plan_and_a_button_plays_it_as_one_step(bot, ann):
    game = GAMES["spider2"]
    await ann.slash("new", game="spider2", deal=2)
    for _ in range(20):
        hinted = await ann.tap("Hint")
        before = await bot.stored(ann)
        played = await ann.tap("Play plan")
        if len(before.plan) > 2:
            break
    assert before.scene.plan == before.plan and re.search(r"\*\*Plan\*\* of \d+ moves: \w", hinted.text)
    state = before.saved.session.here.state
    for move in before.plan:
        state = game.apply(state, move)
    assert (await bot.service.play.board(Actor(ann.id))).saved.session.here.state == state
    assert "Play plan" not in played.labels
    assert (await ann.tap("Undo")).board.partition("\n")[2] == hinted.board.partition("\n")[2]
