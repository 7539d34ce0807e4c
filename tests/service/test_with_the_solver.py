import asyncio
from functools import partial

import pytest

from bot.core import assist
from bot.core.assist import COMPILING_SECONDS, SIMPLE_HINT
from bot.core.board import Actor
from bot.core.lobby import NewGame
from bot.features.reviews.hindsight_words import review_text
from bot.features.reviews.history import ReviewClosed
from bot.workers import jobs
from data.queries import deals
from data.records import Ending, Origin
from patience.advice import Budget, Verdict
from patience.advice.hints import suggest
from patience.errors import Refusal
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.solver import coaching, dispatch
from patience.state import DEAL, Status
from tests.support.pool_jobs import hoard
from tests.support.service import (
    ONE_FROM_LOSING,
    ONE_FROM_WINNING,
    THREE_RUNS_LEFT,
    practise,
    running_service,
    set_daily,
)

ME = Actor(1, 100)
# Dealing at once buries the 6, and loses.
GOLF_TRAP = """game: golf
1: 6S
waste: 5H
stock: KD
"""


@pytest.mark.slow
async def test_a_daily_is_proven_and_its_par_is_the_solvers_count(solving):
    saved = (await solving.daily.open(ME, "spider1", wait_seconds=None)).saved
    solution = dispatch.solve(saved.game, saved.start, Budget(saved.game.solver.proof_nodes))
    assert (solution.verdict, saved.par) == (Verdict.WON, sum(move != DEAL for move in solution.moves))


async def test_a_daily_that_is_not_ready_is_being_prepared(solving):
    with pytest.raises(Refusal, match="being prepared"):
        await solving.daily.open(ME, "golf", wait_seconds=0)
    assert (await solving.daily.open(ME, "golf", wait_seconds=None)).saved.par


@pytest.mark.slow
async def test_background_work_begins_with_the_default_daily(solving, clock):
    assert await solving.dealer.prepare_next()
    async with solving.database.read() as connection:
        assert await deals.dailies_from(connection, clock().date()) == {(clock().date(), "spider1")}


async def test_each_winnable_deal_is_given_out_once_and_an_empty_stock_proves_one(solving):
    waits = []

    async def wait():
        waits.append(True)

    await solving.dealer.stock_one(GAMES["tripeaks"])
    wanted = NewGame("tripeaks", winnable=True)
    boards = await asyncio.gather(*(solving.lobby.new(Actor(n), wanted, wait) for n in (1, 2)))
    assert len(waits) == 1
    assert boards[0].saved.start != boards[1].saved.start
    for saved in (board.saved for board in boards):
        assert saved.origin is Origin.WINNABLE
        assert dispatch.solve(saved.game, saved.start, Budget(shorten=False)).verdict is Verdict.WON


async def test_hints_are_the_coachs_and_their_plan_holds(solving):
    board = await solving.lobby.new(ME, NewGame("spider2", 5))
    for move in coaching.autoplay(board.saved.game, board.saved.start).moves[:40]:
        assert (await solving.assist.hint(ME, agreed=True, wait_seconds=200)).hint == move
        await solving.play.move(ME, move)


async def test_a_hint_remembers_a_stock_that_was_turned_over(solving):
    await practise(solving, ME, "game: pyramid\n1: 2C\nstock: 5D 9C JC 4H")
    assert "brings a new card" in (await solving.assist.hint(ME, agreed=True, wait_seconds=200)).note
    for _ in range(5):
        await solving.play.move(ME, DEAL)
    hinted = await solving.assist.hint(ME, agreed=True, wait_seconds=200)
    assert "deals 2 times to reach J♣, then makes 13" in hinted.note
    stepped = await solving.assist.play_plan(ME, count=len(hinted.stages[0].moves))
    assert [stage.purpose for stage in stepped.stages] == ["makes 13"]


async def test_a_late_coach_is_waited_for_and_its_own_move_is_given(solving, tmp_path):
    await solving.lobby.new(ME, NewGame("spider4", 1))
    await solving.assist.hint(ME, agreed=True, wait_seconds=200)
    game, view = GAMES["spider4"], (await solving.play.move(ME, DEAL)).scene.view
    coachs = coaching.advise(game, view)[0]
    assert (coachs.move, coachs.plan) != suggest(game, view)[0][::2]
    ahead = asyncio.create_task(solving.pool.hint(partial(hoard, 1, COMPILING_SECONDS + 0.2), 30))
    await asyncio.sleep(0)
    board = await solving.assist.hint(ME, agreed=True, wait_seconds=0)
    await ahead
    assert board.plan == (coachs.move, *coachs.plan) and SIMPLE_HINT not in board.note


@pytest.mark.slow
async def test_the_simple_hint_stands_in_only_until_a_coach_has_loaded(solving):
    board = await solving.lobby.new(ME, NewGame("spider4", 1))
    await solving.pool.run(jobs.load_coach, 200)
    simple = await solving.assist.hint(ME, agreed=True, wait_seconds=0)
    assert SIMPLE_HINT in simple.note and simple.hint == suggest(board.saved.game, board.scene.view)[0].move
    assert SIMPLE_HINT not in (await solving.assist.hint(ME, agreed=True, wait_seconds=0)).note


@pytest.mark.slow
async def test_a_coach_that_never_answers_costs_no_hint(solving, monkeypatch):
    await solving.lobby.new(ME, NewGame("spider4", 1))
    await solving.assist.hint(ME, agreed=True, wait_seconds=200)
    monkeypatch.setattr(assist, "HINT_SECONDS", 0)
    with pytest.raises(Refusal, match="no hint was counted"):
        await solving.assist.hint(ME)
    assert (await solving.play.board(ME)).saved.session.hints == 1


@pytest.mark.parametrize(("text", "hints"), [(ONE_FROM_WINNING, 0), (THREE_RUNS_LEFT, 1)])
async def test_finishing_counts_as_a_hint_unless_it_is_trivial(solving, text, hints):
    await practise(solving, ME, text)
    await solving.assist.finish(ME, agreed=True)
    stored = (await solving.play.board(ME)).saved
    assert (stored.ending, stored.session.hints) == (Ending.WON, hints)


async def test_finishing_is_refused_while_a_card_is_hidden(solving):
    await solving.lobby.new(ME, NewGame("spider1", 1))
    with pytest.raises(Refusal, match="no card is hidden"):
        await solving.assist.finish(ME, agreed=True)


async def test_a_review_asks_before_it_ends_a_game_and_finds_the_slip(solving):
    start = await practise(solving, ME, GOLF_TRAP)
    assert (await solving.play.move(ME, DEAL)).scene.status is Status.LOST
    with pytest.raises(Refusal, match="no finished game"):
        await solving.history.for_review(ME)
    review = await solving.history.end_and_review(ME, await solving.history.reviewable(ME))
    assert (review.finding.played, review.scene.mistake, review.finding.lost_after) == (0, DEAL, True)
    with pytest.raises(Refusal, match="over"):
        await solving.play.undo(ME)
    again = await solving.history.practise(ME, start.saved.id, review.finding.played)
    assert (again.saved.origin, again.saved.start) == (Origin.PRACTICE, start.saved.start)
    assert (await solving.play.move(ME, review.scene.hint)).scene.status is Status.WON


async def test_a_review_that_finds_nothing_says_only_that(solving):
    await practise(solving, ME, ONE_FROM_LOSING)
    await solving.play.typed(ME, "10 9", ENGLISH)
    review = await solving.history.end_and_review(ME, await solving.history.reviewable(ME))
    assert "No win found" in review_text(review)


async def test_a_dailys_hindsight_waits_until_its_date_is_over_everywhere_and_so_does_its_practice(
    solving, clock
):
    await set_daily(solving)
    attempt = await solving.daily.open(ME)
    await solving.play.resign(ME, agreed=True)
    with pytest.raises(ReviewClosed):
        await solving.history.review(await solving.history.for_review(ME))
    with pytest.raises(ReviewClosed):
        await solving.history.practise(ME, attempt.saved.id, 0)
    clock.advance(hours=23)
    assert (await solving.history.for_review(ME)).spoils
    clock.advance(hours=1)
    assert not (await solving.history.for_review(ME)).spoils
    assert not (await solving.history.practise(ME, attempt.saved.id, 0)).saved.private


async def test_without_a_solver_the_game_in_progress_survives_a_request_for_one(tmp_path, clock):
    async with running_service("sqlite", tmp_path, clock) as service:
        await service.lobby.new(ME, NewGame("spider4", 1))
        before = await service.play.typed(ME, "8 1", ENGLISH)
        with pytest.raises(Refusal, match="turned off"):
            await service.lobby.new(ME, NewGame(winnable=True, replaces=before.saved.id))
        assert (await service.play.board(ME)).scene == before.scene


async def test_a_trivial_finish_needs_no_solver(tmp_path, clock):
    async with running_service("sqlite", tmp_path, clock) as service:
        await practise(service, ME, ONE_FROM_WINNING)
        assert (await service.assist.finish(ME, agreed=True)).saved.ending is Ending.WON


@pytest.mark.slow
async def test_learning_that_a_position_is_lost_counts_as_a_hint(solving):
    await solving.lobby.new(ME, NewGame("freecell", 11982))
    board = await solving.assist.finish(ME, agreed=True)
    assert ("can't be won" in board.note, board.saved.session.hints, board.scene.moves) == (True, 1, 0)


@pytest.mark.parametrize("played", [1, 2])
async def test_practice_never_starts_at_or_past_the_end_of_a_game(solving, played):
    won = await practise(solving, ME, ONE_FROM_WINNING)
    await solving.play.typed(ME, "1 2", ENGLISH)
    with pytest.raises(Refusal, match="nothing to practise"):
        await solving.history.practise(ME, won.saved.id, played)
