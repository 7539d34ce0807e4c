"""The coach's own attempt at a daily."""

from bot.workers.protocol import Expired
from patience.advice.how_far import how_far
from patience.advice.memory import remembered
from patience.games import GAMES
from patience.session import Session
from patience.solver import coaching
from patience.state import Move, State


def play_fairly(key: str, start: State, expired: Expired) -> tuple[int, int, int] | None:
    """How far following its hints gets, with the moves and the score. None if time ran out.

    The coach is given what a player would see, and has no undo. Its line goes nowhere.
    """
    game = GAMES[key]
    session, far = Session.begin(game, start), 0
    plan: tuple[Move, ...] = ()
    while hints := coaching.advise(game, session.view, plan, remembered(game, start, session.here.state)):
        if expired():
            return None
        move, _, plan = hints[0]
        session.play(move)
        far = max(far, how_far(game, start.view, session.view))
    return far, session.here.moves, session.score
