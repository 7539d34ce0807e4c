"""What a win meant."""

from bot.core.board import Board
from data.kinds import Figures
from data.records import SavedGame
from patience.games import GAMES
from patience.messages import joined, msg, plural
from patience.rules import Game
from patience.state import Status

_EASIEST_FIRST = ("spider1", "spider2", "spider4")


def win_lines(board: Board) -> list[str]:
    """What follows "You won", in a game of the player's own."""
    saved = board.saved
    if saved.status is not Status.WON or not saved.kind.counts_in & Figures.OWN_RECORD:
        return []
    lines = [
        joined(" ", [_time_played(saved.played_ms // 1000), _beside_par(saved)]),
        _personal_best(board),
    ]
    return [line for line in lines if line]


def par_of(saved: SavedGame) -> int | None:
    """The par to show. None for a daily, and for a game like Golf, where every win takes as many moves."""
    return None if saved.game.one_place_moves or saved.day else saved.par


def next_game(board: Board) -> Game | None:
    """The game to suggest after a win: the next not yet won, skipping Spiders easier than one they've won."""
    if board.earlier_bests is None:
        return None
    keys, this = list(dict.fromkeys([*_EASIEST_FIRST, *GAMES])), board.saved.game.key
    won = {this, *board.earlier_bests}
    won |= {easier for i, key in enumerate(_EASIEST_FIRST) if key in won for easier in _EASIEST_FIRST[:i]}
    after = keys[keys.index(this) + 1 :] + keys
    return GAMES[next((key for key in after if key not in won), after[0])]


def _time_played(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    time = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return msg("Time played: {time}.", time=time)


def _beside_par(saved: SavedGame) -> str:
    if not (par := par_of(saved)):
        return ""
    over = saved.session.here.moves - par
    if over > 0:
        beside = plural("{n} move over par.", "{n} moves over par.", over)
    elif over:
        beside = plural("{n} move under par!", "{n} moves under par!", -over)
    else:
        beside = msg("Level with par!")
    meaning = plural(
        "Par is the {n} move that the solver took, seeing every card.",
        "Par is the {n} moves that the solver took, seeing every card.",
        par,
    )
    return joined(" ", [beside, meaning])


def _personal_best(board: Board) -> str:
    if board.earlier_bests is None:
        return ""
    best = board.earlier_bests.get(board.saved.game.key)
    if best is None:
        return msg("Your first win at this game, so that score is your personal best.")
    if board.scene.score > best:
        return msg("**A personal best!** Your old best score was {score}.", score=best)
    return msg("Your personal best is a score of {score}.", score=best)
