"""Which puzzle comes next, and where more come from."""

import asyncio

import pytest
from sqlalchemy import select

from bot.core.board import Actor
from bot.features.puzzles import service as module
from bot.features.puzzles.service import result_of
from data import schema
from data.queries import puzzle_tries, puzzles
from data.queries.puzzle_tries import PuzzleRecord
from patience.errors import Refusal
from patience.messages import ENGLISH
from patience.puzzles import Goal, Puzzle, shipped
from patience.text.positions import read_position
from tests.support.service import ONE_FROM_LOSING

ANN, STOCK = Actor(1, 9), shipped()


@pytest.fixture
def few(monkeypatch):
    monkeypatch.setattr(module, "shipped", lambda: STOCK[:20])


async def left(service):
    async with service.database.read() as connection:
        return await puzzles.left(connection)


async def puzzle_ratings(service):
    async with service.database.read() as connection:
        return sum(await connection.scalars(select(schema.puzzles.c.rating)))


async def test_the_shipped_stock_needs_no_filling_and_stronger_players_get_longer_puzzles(
    service, monkeypatch
):
    monkeypatch.setattr(module, "shipped", lambda: STOCK)
    async with service.database.write() as connection:
        await puzzle_tries.save_record(connection, 2, PuzzleRecord(rating=1700))
    new, strong = await asyncio.gather(*(service.puzzles.open(Actor(player)) for player in (1, 2)))
    assert len(new.saved.puzzle.solution) <= 4 and len(strong.saved.puzzle.solution) >= 8
    assert all(have > low for have, low in zip(await left(service), module.LOW, strict=True))


async def test_a_player_meets_each_rated_puzzle_once_and_never_the_days(service, few):
    daily = (await service.puzzles.open(ANN, daily=True)).saved.puzzle
    met, before = set(), await puzzle_ratings(service)
    for _ in range((await left(service)).rated):
        board = await service.puzzles.open(ANN)
        assert board.saved.puzzle not in {*met, daily}
        met.add(board.saved.puzzle)
        await service.puzzles.solution(ANN)
    assert (after := await puzzle_ratings(service)) > before
    again = (await service.puzzles.open(ANN)).saved
    rating = (await result_of(service.core, again)).record
    await service.puzzles.solution(ANN)
    assert again.puzzle in met and (await result_of(service.core, again)).record == rating
    assert await puzzle_ratings(service) == after


async def test_the_days_puzzles_come_round_only_when_all_have_been(service, clock, few):
    days = [(await service.puzzles.open(ANN, daily=True)).saved.puzzle]
    for _ in range((await left(service)).daily + 1):
        clock.advance(days=1)
        boards = await asyncio.gather(*(service.puzzles.open(Actor(n), daily=True) for n in (1, 2, 3)))
        (today,) = {board.saved.puzzle for board in boards}
        days.append(today)
    assert len(set(days)) == len(days) - 1 and days[0] == days[-1]


async def test_running_out_of_legal_moves_ends_the_first_try_but_is_no_lost_game(service, monkeypatch):
    hopeless = Puzzle(*read_position(ONE_FROM_LOSING), Goal.RUN, STOCK[0].solution[:3])
    monkeypatch.setattr(module, "shipped", lambda: [hopeless])
    await service.puzzles.open(ANN)
    stuck = await service.play.typed(ANN, "10 9", ENGLISH)
    assert (await result_of(service.core, stuck.saved)).attempt.change < 0
    with pytest.raises(Refusal, match="no finished game"):
        await service.history.reviewable(ANN)


async def test_forgetting_leaves_nothing_of_the_player(service, few):
    await service.puzzles.open(ANN)
    await service.puzzles.solution(ANN)
    tables = (schema.puzzle_tries, schema.puzzle_ratings, schema.puzzle_members)
    for rows in (1, 0):
        async with service.database.read() as connection:
            assert [len((await connection.execute(select(table))).all()) for table in tables] == [rows] * 3
        await service.preferences.forget(ANN.player)


@pytest.mark.slow
async def test_the_solver_fills_a_stock_that_runs_low(solving, few, monkeypatch):
    await solving.puzzles.open(ANN)
    low = puzzles.Left((await left(solving)).rated + 1, 0)
    monkeypatch.setattr(module, "LOW", low)
    await solving.puzzles.fill()
    assert low.rated <= (await left(solving)).rated <= low.rated + 1
