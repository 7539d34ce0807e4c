"""The solvers of the games other than Spider, against the rules and a plain exhaustive search."""

import random

import pytest

from bot.workers.solver_jobs import compile_jobs
from patience.advice import Budget, Verdict
from patience.cards import rank, suit
from patience.games import GAMES
from patience.places import Kind
from patience.session import replay
from patience.solver import any_game
from patience.solver.dispatch import solve
from patience.solver.freecell_fortythieves import search as freecell_search
from patience.state import Move, StateBuilder, Status
from tests.support.klondike import crowded_klondike
from tests.support.playing import Board, every_game, wander, winning_line

KEYS = [key for key in GAMES if not key.startswith("spider")]
other_games = pytest.mark.parametrize("game", [GAMES[key] for key in KEYS], ids=KEYS)


def can_be_won(game, state, limit=600):
    """By trying everything; None if there is too much to try."""
    seen, waiting = {_bare(game, state)}, [state]
    while waiting:
        here = waiting.pop()
        if game.status(here.view) is Status.WON:
            return True
        if len(seen) > limit:
            return None
        for after in (game.apply(here, move) for move in game.moves(here.view)):
            if (bare := _bare(game, after)) not in seen:
                seen.add(bare)
                waiting.append(after)
    return False


def _bare(game, state):
    """Without the order of the cards that are out of play."""
    piles = list(state.view.piles)
    for i in game.piles_of(Kind.FOUNDATION):
        piles[i] = piles[i].size
    if game.one_place_moves:
        piles[game.waste] = piles[game.waste].cards[-1]
    return tuple(piles), state.face_down, state.view.redeals


def late_positions(game):
    """Positions near a win, and near it after a few moves at random."""
    if game.key == "scorpion":
        yield from (one_suit_of_scorpion(game, seed) for seed in range(80))
    if game.key in ("fortythieves", "josephine"):
        yield from (crowded_thieves(game, seed) for seed in range(25))
    if game.key.startswith("klondike"):
        yield from (crowded_klondike(game, seed, 7, 2) for seed in range(30))
    states = replay(game, *winning_line(game))
    for seed in range(24):
        start = random.Random(seed).choice(states[len(states) // 3 : -1])
        yield wander(game, start, (3, 10, 40)[seed % 3], seed)[-1]


def crowded_thieves(game, seed):
    dice, table = random.Random(seed), StateBuilder.empty(len(game.places))
    cards = [card for card in game.deck if rank(card) > 7]
    dice.shuffle(cards)
    for column in range(10):
        table.set(column, up=cards[column:46:10])
    table.set(10, down=cards[46:])
    game.fill_in(table, [card for card in game.deck if rank(card) <= 7])
    return table.state()


def one_suit_of_scorpion(game, seed):
    dice, table = random.Random(seed), StateBuilder.empty(len(game.places))
    cards = dice.sample(range(13), 13)
    if seed % 2:
        table.set(7, down=[cards.pop() for _ in range(3)])
    for column in range(4):
        dealt, hidden = cards[column::4], dice.randrange(2)
        table.set(column, dealt[:hidden], dealt[hidden:])
    game.fill_in(table, list(range(13, 52)))
    return table.state()


@other_games
@pytest.mark.slow
def test_the_verdict_agrees_with_trying_everything(game):
    checked = set()
    for state in late_positions(game):
        verdict = solve(game, state, Budget(4000)).verdict
        # A win has been replayed by the rules, so only the losses need a second opinion.
        if verdict is Verdict.LOST and game.status(state.view) is Status.PLAYING:
            truth = can_be_won(game, state)
            assert not truth
            checked |= {verdict} if truth is False else set()
        elif verdict is Verdict.WON:
            checked.add(verdict)
    assert checked == {Verdict.WON, Verdict.LOST}


@other_games
def test_no_position_on_the_way_to_a_win_is_called_lost(game):
    states = replay(game, *winning_line(game))
    verdicts = [solve(game, state, Budget(3000)).verdict for state in states[::-5]]
    assert Verdict.LOST not in verdicts
    assert verdicts[:3] == [Verdict.WON] * 3


@other_games
def test_a_node_budget_is_kept_and_gives_the_same_answer_every_time(game):
    start, _ = winning_line(game)
    assert solve(game, start, Budget(5))[::2] == (Verdict.UNKNOWN, 5)
    first = solve(game, start, Budget(game.solver.proof_nodes))
    assert first.verdict is Verdict.WON
    assert first == solve(game, start, Budget(game.solver.proof_nodes))


@other_games
def test_a_search_stops_when_its_time_is_up(game):
    assert solve(game, winning_line(game)[0], Budget(expired=lambda: True))[::2] == (Verdict.UNKNOWN, 0)


@every_game
def test_a_won_position_needs_no_move(game):
    won = replay(game, *winning_line(game))[-1]
    assert solve(game, won, Budget(1))[:2] == (Verdict.WON, ())


def test_freecell_11982_is_proven_lost():
    game = GAMES["freecell"]
    assert solve(game, game.numbered(11982), Budget(game.solver.proof_nodes)).verdict is Verdict.LOST


@pytest.mark.parametrize("key", ["freecell", "fortythieves", "josephine"])
def test_a_whole_deck_in_one_column_is_searched(key):
    game = GAMES[key]
    table = StateBuilder.empty(len(game.places))
    table.set(0, up=sorted(game.deck, key=lambda card: (-rank(card), suit(card))))
    assert len(solve(game, table.state(), Budget(100)).moves) == 1


@other_games
def test_the_general_search_serves_any_game(game):
    state = replay(game, *winning_line(game))[-7]
    solution = any_game.solve(game, state, Budget(2000))
    assert game.status(replay(game, state, solution.moves)[-1].view) is Status.WON


def test_a_run_is_carried_singly_even_when_a_parked_card_goes_up_on_the_way():
    board = Board.of("game: fortythieves|1: 9S JS 10S|2: QS|3: 10S JS QS KS KS")
    line = freecell_search.single_moves(board.game, board.state, (Move(0, 1, 2),))
    assert line == (Move(0, 3), Move(0, 1))
    assert board.game.board_lines(replay(board.game, board.state, line)[-1].view)[3] == "4: empty"


def test_every_games_solver_and_hints_are_compiled_ahead():
    keys = [key for job in compile_jobs().values() for key in job.args[0]]
    assert sorted(keys) == sorted([*GAMES, *GAMES])
