import random
from functools import cache

import pytest

from patience.advice import Verdict
from patience.advice.dead_ends import is_dead_end
from patience.advice.hints import MAX_HINTS, follow, suggest
from patience.advice.memory import remembered, unseen
from patience.cards import rank
from patience.games import GAMES
from patience.messages import Message
from patience.session import replay
from patience.solver.coaching import advise, autoplay
from patience.solver.fair import golf_tripeaks
from patience.solver.fair import hints as without_guessing
from patience.solver.fair.sampling import by_wins
from patience.state import DEAL, Move, Pile, State, View
from tests.support.playing import Board

FREECELL = GAMES["freecell"]
KEYS = [key for key in GAMES if not key.startswith("spider")]
fair_games = pytest.mark.parametrize("game", [GAMES[key] for key in KEYS], ids=KEYS)


@cache
def played(game):
    moves = autoplay(game, game.numbered(2)).moves
    return replay(game, game.numbered(2), moves), moves


def with_unseen_shuffled(game, start, later):
    """The deal, with the cards that haven't been shown by `later` in another order."""
    stock = remembered(game, start, later)
    kept = [
        0 if stock and down == stock else min(len(down), len(first))
        for down, first in zip(later.face_down, start.face_down, strict=True)
    ]
    cards = [card for down, count in zip(start.face_down, kept, strict=True) for card in down[:count]]
    assert sorted(cards) == unseen(game, later.view, stock)
    random.Random(0).shuffle(cards)
    piles = zip(start.face_down, kept, strict=True)
    return State(
        start.view, tuple((*(cards.pop() for _ in range(count)), *down[count:]) for down, count in piles)
    )


@pytest.mark.parametrize(
    "game",
    [pytest.param(GAMES[key], id=key, marks=[pytest.mark.slow] * (key == "scorpion")) for key in KEYS],
)
def test_shuffling_the_unseen_cards_changes_no_hint(game):
    states, moves = played(game)
    cut = len(moves) // 4
    twin = with_unseen_shuffled(game, states[0], states[cut])
    assert twin != states[0] or game is FREECELL
    assert autoplay(game, twin).moves[: cut + 1] == moves[: cut + 1]


@fair_games
@pytest.mark.slow
def test_autoplay_plays_the_hints_which_are_legal_and_never_circle(game):
    (states, moves), plan = played(game), ()
    assert len(set(states)) == len(states)
    for state, move in zip(states, [*moves, None], strict=True):
        stock = remembered(game, states[0], state)
        # While a plan lasts, asking about one move in several is enough.
        if len(plan) % 8 > 1 and move:
            assert plan[0] == move
            plan = plan[1:]
            continue
        hints = advise(game, state.view, plan, stock)
        assert (hints[0].move if hints else None) == move
        assert len({hint.move for hint in hints}) == len(hints) <= MAX_HINTS
        assert all(hint.move in game.moves(state.view) and isinstance(hint.reason, Message) for hint in hints)
        assert not (hints and is_dead_end(game, state.view, stock))
        for hint in hints:
            if hint.reason == "turns a card":
                assert game.foresee(state.view, hint.move)[1]
        plan = hints[0].plan if hints else ()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["tripeaks", "pyramid"])
def test_they_win_more_than_the_simple_hint(key):
    game = GAMES[key]
    starts = [game.numbered(deal) for deal in range(1, 13)]
    fair, simple = ([play(game, start).verdict for start in starts] for play in (autoplay, follow))
    assert fair.count(Verdict.WON) > simple.count(Verdict.WON)


def test_with_a_short_stock_and_no_card_to_turn_the_chance_is_exact():
    game, picker, in_doubt = GAMES["golf"], random.Random(1), 0

    @cache
    def chance(columns, top, stock):
        played = [
            chance(columns - {cards} | {cards[:-1]}, cards[-1], stock)
            for cards in columns
            if cards and rank(cards[-1]) in game.neighbours[rank(top)]
        ]
        dealt = sum(chance(columns, card, stock - {card}) / len(stock) for card in stock)
        return max([dealt, *played]) if any(columns) else 1

    for _ in range(30):
        top, *cards = picker.sample([card for card in game.deck if rank(card) < 6], 11)
        columns, stock = [tuple(cards[:3]), tuple(cards[3:6])], cards[6:]
        piles = [Pile(0, column) for column in columns] + [Pile() for _ in game.places[2:]]
        piles[game.stock], piles[game.waste] = Pile(4), Pile(0, (*set(game.deck) - {top, *cards}, top))
        exact = chance(frozenset(columns), top, frozenset(stock))
        layouts, _, _ = golf_tripeaks.chances(game, View(tuple(piles)))
        assert layouts[0]["chance"][0, rank(top) - 1] == pytest.approx(exact, abs=0.003)
        in_doubt += 0.05 < exact < 0.95
    assert in_doubt > 5


@pytest.mark.parametrize(
    ("position", "typed", "reason"),
    [
        # Only a Queen takes the King, and none is in the stock.
        ("game: golf|1: KC|2: 5D 6C|3: QH|waste: JS|stock: 4C 7D", "3", "starts a chain of 2 cards"),
        ("game: pyramid|1: 2C|2: 5H 6S|stock: JC 8D 7D", "deal", "brings a new card"),
        ("game: scorpion|1: (KH 2H) QH|2: (AH) JH 10H 9H 8H|3: 7H 6H 5H 4H 3H", "3 2", "empties column 3"),
    ],
)
def test_a_hint_says_why(position, typed, reason):
    board = Board.of(position)
    hints = {board.game.typed(board.view, hint.move): hint.reason for hint in advise(board.game, board.view)}
    assert hints[typed] == reason


def test_a_stock_is_remembered_only_once_it_has_been_shown():
    board = Board.of("game: pyramid|1: 2C|stock: 5D 9C JC 4H|pass: 2")
    start = board.state
    assert remembered(board.game, start, board.play("deal").state) == ()
    stock = remembered(board.game, start, board.play("deal, deal, deal, deal").state)
    assert stock == start.face_down[board.game.stock]
    hint = advise(board.game, board.view, (), stock)[0]
    assert (hint.move, *hint.plan[:-1]) == (DEAL, DEAL)
    assert hint.reason == "starts 3 moves; the last makes 13"


def test_choices_are_ranked_by_the_guesses_that_they_win():
    for seed in range(50):
        dice = random.Random(seed)
        table = {choice: {guess for guess in range(12) if dice.random() < 0.6} for choice in "abcd"}
        table[None] = set().union(*table.values())
        ranked = by_wins("abcd", range(12), 12, lambda guess, choice, table=table: guess in table[choice])
        assert list(ranked) == sorted("abcd", key=lambda choice, table=table: -len(table[choice]))


@pytest.mark.parametrize("deal", range(1, 9))
def test_following_the_hints_wins_freecell(deal):
    assert autoplay(FREECELL, FREECELL.numbered(deal)).verdict is Verdict.WON


@pytest.mark.parametrize("plan", [(Move(0, 8),), (Move(8, 0),)], ids=["idle", "illegal"])
def test_a_plan_that_does_not_win_gives_way_to_one_that_does(plan):
    view = FREECELL.numbered(1).view
    assert advise(FREECELL, view, plan) == advise(FREECELL, view)


def test_the_solver_is_not_asked_while_a_card_is_hidden():
    golf = GAMES["golf"]
    assert without_guessing.advise(golf, golf.numbered(1).view) == suggest(golf, golf.numbered(1).view)
