"""How hard a deal is, by how a panel of fair players fares on it."""

import random
from collections.abc import Callable
from itertools import islice

from patience.advice.difficulty import PANEL, WINS, Difficulty
from patience.cards import suit
from patience.rules import Game
from patience.solver.coach.planner import plans
from patience.state import State, Status

SLIPS = {4: 0.12, 2: 0.12, 1: 0.4}
"""By suits: how often a player takes their second-best plan, so that no two play a deal alike."""


def has_difficulty(
    game: Game, state: State, wanted: Difficulty, expired: Callable[[], bool] = lambda: False
) -> bool:
    """The panel stops as soon as the answer is certain, which for most deals is after a game or two."""
    wins, needed = 0, WINS[wanted]
    for played in range(1, PANEL + 1):
        wins += wins_for(game, state, random.Random(played))
        if expired() or wins > needed[-1] or wins + PANEL - played < needed[0]:
            return False
    return True


def wins_for(game: Game, state: State, dice: random.Random) -> bool:
    """One game by the coach's quick judgement, with no look-ahead, no peeking and no undo."""
    slips = SLIPS[len({suit(card) for card in game.deck})]
    while game.status(state.view) is Status.PLAYING:
        choices = list(islice(plans(game, state.view, quick=True), 1 + (dice.random() < slips)))
        if not choices:
            break
        for move in choices[-1]:
            state = game.apply(state, move)
    return game.status(state.view) is Status.WON
