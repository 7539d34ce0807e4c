"""The end of a daily, in words: for its player, and for the channel."""

from collections.abc import Sequence
from itertools import pairwise

from bot.core.words.boards import title
from bot.features.daily.service import SharedResult
from data.records import Ending, SavedGame
from patience.messages import joined, msg, plural, wordless
from patience.session import replay
from patience.state import DEAL, Move, Status, View

STRETCHES = SQUARES = 8

_ENDS = {Ending.WON: "🏆", Ending.STUCK: "🧱", Ending.EXPIRED: "⌛"}


def standing(result: SharedResult) -> str:
    place = ""
    if result.place:
        place = msg("Place {place} of {of} so far", place=result.place, of=result.players)
    streak = plural("streak {n} day", "streak {n} days", result.streak)
    points = plural("{n} season point", "{n} season points", result.points) if result.place else ""
    return joined(" · ", [place, streak, points])


def story(saved: SavedGame, moves: Sequence[Move]) -> str:
    """An emoji for each eighth of the game, and one for its end. It tells no card, and no move."""
    views = [state.view for state in replay(saved.game, saved.start, moves)]
    count = min(STRETCHES, len(moves))
    cuts = [len(moves) * stretch // count for stretch in range(count + 1)] if count else []
    stretches = [_stretch(saved, views[start], views[end], moves[start:end]) for start, end in pairwise(cuts)]
    return "".join(stretches) + _ENDS.get(saved.ending or Ending.RESIGNED, "🏳️")


def _stretch(saved: SavedGame, before: View, after: View, moves: Sequence[Move]) -> str:
    (was, needed), (now, _) = saved.game.progress(before), saved.game.progress(after)
    if now > was:
        return "🔥" if (now - was) * STRETCHES > needed else "✨"
    if DEAL in moves:
        return "🃏"
    return "🔍" if sum(p.hidden for p in after.piles) < sum(p.hidden for p in before.piles) else "🐌"


def shared_result(result: SharedResult) -> list[str]:
    """A daily's result, with no card in it."""
    saved, session = result.board.saved, result.board.saved.session
    done, needed = saved.game.progress(session.view)
    filled = SQUARES * done // needed
    figures = [
        msg("won") if saved.status is Status.WON else msg("lost"),
        msg("score {score}", score=session.score),
        plural("{n} move", "{n} moves", session.here.moves),
        plural("{n} undo", "{n} undos", session.undos),
        plural("{n} restart", "{n} restarts", session.restarts) if session.restarts else "",
        plural("{n} hint", "{n} hints", session.hints),
        msg("streak {days}", days=result.streak),
    ]
    return [
        wordless("**{title}**", title=title(result.board)),
        joined(" · ", figures),
        "🟩" * filled + "⬛" * (SQUARES - filled),
    ]
