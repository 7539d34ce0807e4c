"""The proofs that Forty Thieves and Josephine are lost, against trying every move."""

import random

import pytest

from patience.advice import Budget, Verdict
from patience.cards import KING, rank
from patience.games import GAMES
from patience.session import replay
from patience.solver.dispatch import solve
from patience.solver.freecell_fortythieves.relaxed import Relaxed
from patience.solver.freecell_fortythieves.rounds import Round
from patience.solver.freecell_fortythieves.tableau import load
from patience.solver.machinery.kernels import EXHAUSTED
from patience.state import StateBuilder

both_games = pytest.mark.parametrize(
    "game",
    [GAMES["fortythieves"], pytest.param(GAMES["josephine"], marks=pytest.mark.slow)],
    ids=lambda game: game.key,
)


def small_position(game, seed):
    """Some sixty cards, with a deep waste, a short stock and uneven foundations."""
    dice, table = random.Random(seed), StateBuilder.empty(len(game.places))
    home = [card for ace in [0, 13, 26, 39] * 2 for card in range(ace, ace + dice.randint(2, 8))]
    cards = list(game.deck)
    for card in home:
        cards.remove(card)
    dice.shuffle(cards)
    for column in range(10):
        table.set(column, up=[cards.pop() for _ in range(dice.randint(2, 4))])
    table.set(10, down=cards[: (stock := dice.randrange(6))])
    table.set(11, up=cards[stock:])
    game.fill_in(table, home)
    return table.state()


def can_be_won(game, state, limit):
    """By the rules, on bare tuples for speed; None if there is too much to try."""
    piles = [pile.cards for pile in state.view.piles]
    homes = sorted(cards[-1] for cards in piles[12:])
    start = tuple(sorted(piles[:10])), piles[11], state.face_down[10], tuple(homes)
    seen, waiting = {start}, [start]
    while waiting and len(seen) < limit:
        here = waiting.pop()
        if all(rank(card) == KING for card in here[3]):
            return True
        for after in _successors(game, *here):
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return None if waiting else False


def _successors(game, columns, waste, stock, homes):
    """Cards go home last, so that a win is tried first."""
    piles, sent = [*columns, waste], []
    if stock:
        yield columns, waste + stock[-1:], stock[:-1], homes
    for source, cards in enumerate(piles):
        longest = min(game.run_length(cards), game.longest_move if source < 10 else 1)
        for size in range(1, longest + 1):
            rest, run = [*piles[:source], cards[:-size], *piles[source + 1 :]], cards[-size:]
            for target, onto in enumerate(columns):
                if target != source and (not onto or game.fits(onto[-1], run[0])):
                    moved = [*rest[:target], onto + run, *rest[target + 1 : 10]]
                    yield tuple(sorted(moved)), rest[10], stock, homes
            if size == 1 and run[0] - 1 in homes:
                at = homes.index(run[0] - 1)
                tops = sorted(homes[:at] + run + homes[at + 1 :])
                sent.append((tuple(sorted(rest[:10])), rest[10], stock, tuple(tops)))
    yield from sent


def is_refuted(game, state, nodes):
    return Relaxed(load(game, state)).run(nodes, Budget(), 0) == EXHAUSTED


@both_games
def test_no_small_position_that_can_be_won_is_proven_lost(game):
    truths = []
    for seed in range(100):
        state = small_position(game, seed)
        if is_refuted(game, state, 2000) or Round(load(game, state), 500).run(Budget(), 0) == EXHAUSTED:
            truths.append(can_be_won(game, state, 500))
    assert True not in truths
    assert truths.count(False) >= 5


@both_games
def test_the_easier_game_is_never_lost_on_the_way_to_a_win(game):
    starts = [game.numbered(2019), *(small_position(game, seed) for seed in range(40))]
    wins = [(start, moves) for start in starts if (moves := solve(game, start, Budget(9000)).moves)]
    assert len(wins) >= 5
    for start, moves in wins:
        assert not any(is_refuted(game, state, 100) for state in replay(game, start, moves)[::7])


@both_games
def test_a_deal_whose_waste_must_grow_too_deep_is_lost_in_a_few_nodes(game):
    assert solve(game, game.numbered(2023), Budget(50)).verdict is Verdict.LOST
