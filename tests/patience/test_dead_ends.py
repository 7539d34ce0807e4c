from copy import copy

import pytest

from patience.advice.dead_ends import is_dead_end
from patience.advice.hints import suggest
from patience.advice.memory import remembered
from patience.games import GAMES
from patience.places import Kind
from patience.solver.coaching import advise
from patience.state import Status
from tests.support.playing import Board, reshuffled, wander
from tests.support.tables import spider_table


@pytest.mark.parametrize(
    "position",
    [
        "game: pyramid|1: 5H|2: 5C 5D|stock: 2C 3C 4C 6D|pass: 3",
        "game: pyramid|1: 5H|2: 5C 5D|stock: 2C JC 4C 6D 7D KH 9S|waste: AS",
        "game: pyramid|1: 5H|stock: 2C 3C 4C 6D 7H|waste: 8S AS|pass: 3",
        "game: golf|1: 5H|2: 7C KH|waste: 9C|stock: 2C 3C AD 8S 10D",
        "game: tripeaks|1: (2C) -- 5H|2: 5D -- -- -- -- --|waste: 9S|stock: 9C JD KH 8S",
        "game: scorpion|1: (KH) QH|2: 10H 9H 8H 2H JH AH|3: 7H 6H 5H 4H 3H",
    ],
)
def test_a_dead_end_is_seen_and_gets_no_hint(position):
    board = Board.of(position)
    assert board.status is Status.PLAYING
    assert is_dead_end(board.game, board.view)
    assert suggest(board.game, board.view) == advise(board.game, board.view) == []


@pytest.mark.parametrize(
    "position",
    [
        "game: pyramid|1: 5H|2: 5C 5D|stock: 2C 3C 4C 8D 6D|pass: 3",
        "game: pyramid|1: 5H|stock: 2C 3C 4C 6D 7H|waste: 8S AS|pass: 2",
        "game: pyramid|1: 5H|stock: 2C 3C 4C QD 7H|waste: 8S AS KD|pass: 3",
        "game: golf|1: 5H|2: 7C KH|waste: 9C|stock: 2C 3C AD QS 10D",
        # The 4 that would help is face down, but the player can't know where.
        "game: tripeaks|1: (4C) -- 5H|2: 5D -- -- -- -- --|waste: 9S|stock: 9C JD KH 8S",
    ],
)
def test_one_card_that_may_help_is_enough(position):
    board = Board.of(position)
    assert not is_dead_end(board.game, board.view)
    assert suggest(board.game, board.view)


def test_a_dead_stock_is_announced_once_its_order_has_been_seen():
    # 9♣ could go home, but is never a third card. J♥ can only go from one black Queen to the other.
    columns = "1: (9S 9H 9D 10C 10S 10H JC JS JD QD KC KS KH KD) QC JH|2: QS"
    board = Board.of(f"game: klondike3|{columns}|stock: QH 9C 10D")
    start = board.state
    assert not is_dead_end(board.game, board.view)
    for _ in range(3):
        stock = remembered(board.game, start, board.play("deal").state)
        assert board.status is Status.PLAYING
        assert is_dead_end(board.game, board.view, stock)
        assert advise(board.game, board.view, (), stock) == []


def leads_anywhere(game, state):
    """Among the nearest few thousand positions, which in most dead ends are all."""

    def hidden(view):
        return sum(view.piles[i].hidden for i in game.piles_of(Kind.COLUMN))

    seen, waiting = {state}, [state]
    while waiting and len(seen) < 3000:
        here = waiting.pop(0)
        if hidden(here.view) < hidden(state.view) or game.progress(here.view) > game.progress(state.view):
            return True
        fresh = {game.apply(here, move) for move in game.moves(here.view)} - seen
        seen |= fresh
        waiting += fresh
    return False


@pytest.mark.parametrize("key", ["golf", "tripeaks", "pyramid", "klondike1", "klondike3"])
def test_a_stock_is_called_useless_only_if_it_is_in_every_order_that_fits_what_was_seen(key):
    game, claimed = GAMES[key], 0
    for seed in range(20):
        states = wander(game, game.numbered(seed + 1), 200, seed)
        for state in states[:-8:-2]:
            stock = remembered(game, states[0], state)
            if is_dead_end(game, state.view, stock):
                assert not leads_anywhere(game, state if stock else reshuffled(state, seed))
                assert not suggest(game, state.view, (), stock)
                claimed += bool(game.deals_left(state.view))
    assert claimed


@pytest.mark.parametrize("key", ["spider4", "spider2", "scorpion", "fortythieves", "josephine", "freecell"])
@pytest.mark.slow
def test_a_dead_end_is_claimed_only_where_no_move_leads_anywhere(key):
    game, claimed = GAMES[key], 0
    for seed in range(40):
        for state in wander(game, game.numbered(seed + 1), 130, seed)[::-15]:
            if is_dead_end(game, state.view):
                assert not leads_anywhere(game, state)
                claimed += 1
    assert claimed


@pytest.mark.parametrize("key", ["spider4", "spider2", "spider1"])
def test_spiders_own_proof_finds_what_the_general_search_does(key):
    game, general = GAMES[key], copy(GAMES[key])
    general.finds_its_dead_ends, general.is_stuck = False, lambda view, stock: False
    walks = (wander(game, game.numbered(seed + 1), 130, seed)[::-20] for seed in range(20))
    verdicts = {(is_dead_end(game, s.view), is_dead_end(general, s.view)) for walk in walks for s in walk}
    assert {(True, True), (False, False)} <= verdicts and (False, True) not in verdicts


def test_a_spider_game_is_dead_however_many_cards_can_be_shuffled():
    # Each 5 can lie on any 6 and each 9 on any 10, and nothing else ever moves.
    columns = ["AS 6S 5H", "AS 6H 5S", "AH 6S 5H", "AH 6H 5S", "AS 6S", "AH 10S 9H", "AS 10H 9S", "AH 10S"]
    columns += ["KS 10H 9S", "KH 10S"]
    board = Board.of(spider_table(*columns, deals=0))
    assert board.status is Status.PLAYING and is_dead_end(board.game, board.view)
