"""The fair review and the teaching hint, with one real worker for all these tests."""

import json
import re
from functools import partial

import pytest
import pytest_asyncio
from sqlalchemy import delete, func, select, update

from bot.core.board import Actor
from bot.workers import jobs
from bot.workers.pool import SolverPool
from data.schema import reviews, second_tries
from patience.advice.stages import stages
from patience.games import GAMES
from patience.session import replay
from patience.text.positions import write_position
from tests.support.claims import learner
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


async def test_a_review_is_private_and_has_a_picture_and_moments_to_step_through(bot, ann):
    review = await ann.tap("Review", await deal_too_early(ann))
    assert review.private and review.pictures[0]["filename"] == "review.png"
    assert "%" in review.pictures[0]["description"] and re.search(
        r"[12] mistakes? · [a-z ]+ cards", review.text
    )
    first = await ann.tap("The 2 costliest moments", review)
    assert first.id == review.id and "moves 0 · deals left 5" in first.headline
    told = ("Moment 1 of 2", "played**: Deal", "**Better**", "which your deal buries", "Before you deal")
    assert all(words in first.text for words in told)
    second = await ann.tap("Next", first)
    assert "deals left 4" in second.headline and "Next" not in second.enabled
    assert (await ann.tap("Back", await ann.tap("Back", second))).text == review.text
    forged = second.button("Next")["custom_id"]
    assert "no such moment" in (await ann.forge(second, forged)).text


async def test_share_posts_the_chart_and_no_card(bot, ann):
    review = await ann.tap("Review", await deal_too_early(ann))
    shared = await ann.tap("Share", review)
    assert not shared.private and shared.pictures[0]["filename"] == "review.png"
    assert not shared.labels and not re.search("[♠♥♦♣]", shared.text + shared.pictures[0]["description"])
    assert (await ann.tap("Share", review)).private


async def test_a_moment_shows_both_ends_and_each_stage_and_every_page_leads_on_and_back(bot, ann):
    await deal_too_early(ann, "spider1", deal=3, deals=4)
    seen = await ann.tap("The 3 costliest moments", await ann.slash("review"))
    fair = await bot.service.grading.review(
        Actor(ann.id), await bot.service.history.for_review(Actor(ann.id))
    )
    game, longest = GAMES["spider1"], 0
    for number, moment in enumerate(fair.moments, 1):
        choice, ways = seen, fair.ways(moment)
        plan = stages(game, ways.start, moment.better)
        pages = {ways.played.end: await ann.tap("Your way", choice)}
        seen = await ann.tap("Back", pages[ways.played.end])
        assert seen.text == choice.text
        for view in [*(stage.steps[0].view for stage in plan if plan[1:]), ways.better.end]:
            pages[view] = seen = await ann.tap("Step" if plan[1:] else "Better way", seen)
        for view, page in pages.items():
            assert (
                page.board.splitlines()[1:] == game.board_lines(view) and f"Moment {number} of" in page.text
            )
            assert {"Back", "Try again"} <= set(page.enabled) and ("Next" in page.enabled) == (number < 3)
        seen, longest = await ann.tap("Next", seen) if number < 3 else seen, max(longest, len(plan))
    assert longest > 1


async def test_a_second_try_is_hinted_and_priced_as_the_review_has_it(bot, ann):
    await deal_too_early(ann)
    moment = await ann.tap("The 2 costliest moments", await ann.slash("review"))
    before, after = map(int, re.search(r"from (\d+)% to (\d+)%", moment.text).groups())
    await ann.slash("new", game="golf", deal=1)
    own = await ann.slash("deal")
    again = await ann.tap("Try again", moment)
    assert again.private and again.board == moment.board and "Find a better way" in again.text
    assert f"Not as good.** That gives up {before - after} points" in (await ann.tap("Deal")).text
    await ann.tap("Restart")
    better = re.search(r"Better\*\*: (?:① )?([^,(]*\w)", moment.text)[1]
    assert f"Hint: {better} (" in (await ann.tap("Hint")).text
    judged = await ann.tap("Play plan")
    assert "As good as the coach's way" in judged.text
    assert (await ann.tap("Review", judged)).text == moment.text
    assert "Moment 2 of 2" in (await ann.tap("Next moment", judged)).text
    assert "as good" not in (await ann.slash("deal")).text.lower()
    assert (await ann.slash("resume")).board == own.board


async def test_a_review_that_was_stored_without_reasons_opens_with_true_ones(bot, ann):
    await deal_too_early(ann, deals=1)
    await ann.slash("review")
    async with bot.service.database.write() as connection:
        grades, moments, accuracy, chance, _ = json.loads(await connection.scalar(select(reviews.c.report)))
        stored = [grades, [[*moment[:4], "wasted_space"] for moment in moments], accuracy, chance]
        await connection.execute(update(reviews).values(report=json.dumps(stored), accuracy=1000))
    moment = await ann.tap("The costliest moment", await ann.slash("review"))
    assert "which your deal buries" in moment.text and "space" not in moment.text
    assert "Accuracy" not in (await ann.slash("stats")).text
    await ann.tap("Try again", moment)
    assert "Not as good" in (await ann.tap("Deal")).text
    async with bot.service.database.write() as connection:
        await connection.execute(delete(second_tries))
    assert "Not as good" in (await ann.slash("board")).text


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
    assert (await ann.tap("Back", hindsight)).text == review.text
    hindsight = await ann.tap("Hindsight", review)
    (gif,) = (await ann.tap("Watch the win", hindsight)).pictures
    assert gif["filename"] == "replay.gif" and " · won · " in gif["description"]


async def test_a_win_is_reviewed_too_and_in_text_for_those_who_want_text(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.select(await ann.slash("settings"), "Board", "Board: text only")
    review = await ann.tap("Review", await ann.move("1 2"))
    assert "Accuracy" not in review.text and "at the end: 100%, 100%" in review.text
    assert not review.pictures and "Hindsight" not in review.labels


async def test_no_chance_is_shown_while_a_game_counts(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily", game="spider1")
    await ann.move("1 3 2")
    daily = (await bot.stored(ann)).saved.id
    bob = await bot.seat(ONE_FROM_LOSING, 2)
    await bob.move("10 9")
    stuck = (await bot.stored(bob)).saved.id
    for player, game in ((ann, daily), (bob, stuck)):
        for action in ("moment", "retry", "hindsight", "watch", "sharereview"):
            refusal = await player.forge(player.last_board, f"s1:{action}:{player.id}:{game}:0:1")
            assert refusal.private and "no finished game to look back at" in refusal.text
    assert (
        not any(re.search("chance|Accuracy", seen.text) for seen in bot.messages())
        and await stored_reviews(bot) == 0
    )
    await bob.tap("End it and review", await bob.slash("review"))
    assert bob.replies[-1].pictures[0]["filename"] == "review.png"


async def test_a_dailys_review_comes_at_once_but_nothing_that_uses_unseen_cards(bot, ann):
    await set_daily(bot.service, write_position(GAMES["spider4"], GAMES["spider4"].numbered(1)), "spider4")
    await ann.slash("daily", game="spider4")
    await ann.slash("deal")
    await ann.resign()
    review, game = await ann.slash("review"), (await bot.stored(ann)).saved.id
    assert review.private and review.pictures and not {"Hindsight", "Watch the win"} & set(review.labels)
    moment = await ann.tap("The costliest moment", review)
    assert "**Why**" in moment.text and "Try again" not in moment.enabled
    for action in ("retry:1", "hindsight", "watch", "practise:0:0", "practise:1:0"):
        name, *arguments = action.split(":")
        refusal = await ann.forge(moment, ":".join(["s1", name, str(ann.id), str(game), "0", *arguments]))
        assert refusal.private and "over everywhere" in refusal.text and not refusal.pictures
    bot.clock.advance(days=3)
    assert (
        "Find a better way"
        in (await ann.tap("Try again", await ann.tap("Back", await ann.tap("Your way", moment)))).text
    )


async def test_a_short_game_has_no_accuracy_and_practice_has_none_in_a_server(bot, ann):
    await deal_too_early(ann)
    assert "Accuracy" not in (await ann.slash("review")).text
    await ann.slash("new", game="spider4", deal=2)
    game = GAMES["spider4"]
    for move in learner(game, game.numbered(2), most=25):
        await bot.service.play.move(Actor(ann.id), move)
    await ann.resign()
    assert re.search(r"Accuracy \d+%", (await ann.slash("review")).text)
    assert "Accuracy" not in (await ann.slash("stats")).text
    in_a_dm = bot.player(ann.id, None)
    assert "in 1 reviewed game" in (await in_a_dm.slash("stats")).text
    assert "Accuracy" not in (await in_a_dm.slash("stats", game="spider1")).text


async def test_a_long_hint_is_told_in_stages_that_can_be_stepped_through_or_played_whole(bot, ann):
    await ann.slash("new", game="spider1", deal=3)
    await ann.move("deal, deal, deal")
    hinted = await ann.tap("Hint")
    before = await bot.stored(ann)
    assert f"stage 1 of {len(before.stages)} {before.stages[0].purpose}" in hinted.text
    end = replay(before.saved.game, before.saved.session.here.state, before.plan)[-1]
    for left in range(len(before.stages) - 1, 0, -1):
        await ann.tap("Step")
        assert (await bot.stored(ann)).stages == before.stages[-left:]
    assert "Step" not in ann.last_board.labels and "Play plan" not in (await ann.tap("Play plan")).labels
    played = (await bot.stored(ann)).saved.session
    assert (played.here.state, played.hints) == (end, 1)
    await ann.slash("undo", steps=len(before.stages))
    await ann.tap("Hint")
    await ann.tap("Play plan")
    assert (await bot.stored(ann)).saved.session.here.state == end
    assert (await ann.tap("Undo")).board.partition("\n")[2] == hinted.board.partition("\n")[2]
