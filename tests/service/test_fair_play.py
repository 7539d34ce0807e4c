"""How far a game got, typed lists and unseen cards, and the coach's own attempt."""

import random

import pytest

from bot.core.board import Actor
from bot.features.daily.modes import DailyMode
from bot.workers.daily_jobs import play_fairly
from patience.advice.doubts import SHARED_BY_A_COPY, landmarks
from patience.advice.how_far import how_far, points
from patience.advice.unseen import UnseenCards, fewest_hidden
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.session import replay
from patience.solver import coaching
from patience.state import DEAL
from tests.support.playing import every_game, reshuffled, winning_line
from tests.support.service import practise, ranked, set_daily

ME = Actor(1, 100)
A_HIDDEN_FOUR = "game: spider1\n1: (4S) AS\n2: KS QS JS 10S 9S 8S 7S 6S 5S\n3: 3S 2S"


@every_game
def test_how_far_is_0_at_first_100_only_for_a_win_and_blind_to_hidden_cards(game):
    start, moves = winning_line(game)
    states = replay(game, start, moves)
    figures = [how_far(game, start.view, state.view) for state in states]
    assert figures[0] == 0 and figures[-1] == 100 and all(0 <= far < 100 for far in figures[:-1])
    assert len(set(figures)) > 10


@pytest.mark.parametrize(
    ("key", "far", "clean", "hinted", "earned"),
    [
        ("spider1", 100, False, False, 10),
        ("golf", 100, True, False, 30),
        ("spider4", 100, True, False, 45),
        ("spider4", 99, False, False, 14),
        ("klondike3", 19, False, False, 1),
        ("scorpion", 100, False, True, 0),
    ],
)
def test_points_are_as_the_manual_says(key, far, clean, hinted, earned):
    assert points(key, far, clean=clean, hinted=hinted) == earned


@every_game
def test_a_step_that_a_list_may_play_takes_and_builds_on_the_same_cards_however_the_hidden_ones_lie(game):
    def cards(state, move):
        piles = state.view.piles
        return piles[move.source].cards[-move.size :]

    start, moves = winning_line(game)
    states, dice, played = replay(game, start, moves), random.Random(1), 0
    for at in range(0, len(moves), 3):
        state = states[at]
        if state.view.redeals:
            break
        twin, unseen = (
            reshuffled(state, dice.random()),
            UnseenCards(game, state.view, fewest_hidden(state.view, ())),
        )
        for move in moves[at : at + 8]:
            if unseen.are_used_by(move) or [p.size for p in twin.view.piles] != [
                p.size for p in state.view.piles
            ]:
                break
            assert move == DEAL or cards(twin, move) == cards(state, move)
            if move not in game.moves(
                twin.view
            ):  # a card that went up by itself is no longer there to build on
                assert game.key.startswith("klondike")
                break
            state, twin, played = game.apply(state, move), game.apply(twin, move), played + 1
            unseen.follow(state.view)
    assert played > len(moves) // 4 or state.view.redeals


async def test_a_typed_list_stops_before_an_unseen_card_only_in_a_game_that_counts(service):
    await ranked(service, ME, A_HIDDEN_FOUR)
    board = await service.play.typed(ME, "1 3, 1 2, 3 2", ENGLISH)
    assert board.scene.moves == 1 and "hidden when you typed it" in board.refusal.text
    await ranked(service, ME, A_HIDDEN_FOUR)
    assert (await service.play.typed(ME, "1 3, 3 1", ENGLISH)).scene.moves == 1
    await service.play.restart(ME)
    assert (await service.play.typed(ME, "1 3, 1 2, 3 2", ENGLISH)).is_over
    await practise(service, ME, A_HIDDEN_FOUR)
    assert (await service.play.typed(ME, "1 3, 1 2, 3 2", ENGLISH)).is_over


def test_a_wasted_move_does_not_disguise_a_copied_line():
    game = GAMES["spider1"]
    start, moves = winning_line(game)
    states = replay(game, start, moves)
    at, there, back = next(
        (at, there, back)
        for at, state in enumerate(states)
        for there in game.moves(state.view)
        for back in game.moves(game.apply(state, there).view)
        if DEAL not in (there, back) and replay(game, state, [there, back])[-1] == state
    )
    copy = landmarks(game, start, [*moves[:at], there, back, *moves[at:]])
    assert len(set(copy) & set(landmarks(game, start, moves))) >= SHARED_BY_A_COPY


def test_the_coach_is_shown_no_hidden_card(monkeypatch):
    game, asked = GAMES["tripeaks"], []
    start = game.numbered(1)
    monkeypatch.setattr(coaching, "advise", lambda *given: asked.append(given) or [])
    for state in (start, reshuffled(start)):
        assert play_fairly(game.key, state, lambda: False) == (0, 0, 500)
    assert asked[0] == asked[1]


@pytest.mark.slow
async def test_the_coachs_result_is_on_the_first_board_and_the_last_and_takes_no_place(solving):
    async def said(board):
        return " ".join(await DailyMode().report(solving.core, board, ME))

    await set_daily(solving, A_HIDDEN_FOUR)
    first = await solving.daily.open(ME)
    assert await solving.daily.rival.play_next() and not await solving.daily.rival.play_next()
    assert "The coach won in 3 moves." in await said(first)
    for line in ("1 3", "3 1"):
        assert await said(await solving.play.typed(ME, line, ENGLISH)) == ""
    assert "You matched it. Place 1 of 1" in await said(await solving.play.typed(ME, "1 2", ENGLISH))
