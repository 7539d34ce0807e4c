"""The end of a daily, in words: for its player, and for the channel."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from bot.core.words.boards import title
from bot.features.daily.service import SharedResult
from bot.features.rankings.words import in_percent
from data.queries.deals import CoachResult
from data.records import Ending, SavedGame
from patience.advice.how_far import for_place, how_far
from patience.messages import joined, msg, plural, wordless
from patience.session import replay
from patience.state import DEAL, Move, Status, View

STRETCHES = SQUARES = 8

_ENDS = {Ending.WON: "🏆", Ending.STUCK: "🧱", Ending.EXPIRED: "⌛"}
_MEANINGS = {
    "🔥": msg("a leap"),
    "✨": msg("progress"),
    "🃏": msg("a deal"),
    "🐌": msg("no progress"),
    "🏆": msg("won"),
    "🧱": msg("no move left"),
    "⌛": msg("expired"),
    "🏳️": msg("resigned"),
}


def standing(result: SharedResult, now: datetime) -> str:
    streak = plural("streak {n} day", "streak {n} days", result.streak) if result.streak else ""
    if not (ranked := result.place):
        return streak
    figures = {"place": ranked.above + 1, "of": ranked.players}
    place = msg("Place {place} of {of} so far", **figures)
    if now >= ranked.closes_at:
        place = msg("Place {place} of {of} when the day closed", **figures)
    points = ranked.result.points + for_place(ranked.result.points, ranked.below)
    return joined(" · ", [place, streak, plural("{n} season point", "{n} season points", points)])


def beside_the_coach(saved: SavedGame, coach: CoachResult) -> str:
    """Two wins are compared by their moves. With a hint, the coach helped."""
    if not saved.ending or saved.session.hints:
        return ""
    lead = (
        coach.moves - saved.session.here.moves
        if saved.how_far == coach.how_far == 100
        else saved.how_far - coach.how_far
    )
    return msg("**You beat it!**") if lead > 0 else "" if lead else msg("You matched it.")


def story(saved: SavedGame, moves: Sequence[Move]) -> list[str]:
    """An emoji for each eighth of the game, and one for its end. It tells no card, and no move."""
    views = [state.view for state in replay(saved.game, saved.start, moves)]
    count = min(STRETCHES, len(moves))
    cuts = [len(moves) * stretch // count for stretch in range(count + 1)] if count else []
    stretches = [_stretch(saved, views[start], views[end], moves[start:end]) for start, end in pairwise(cuts)]
    return [*stretches, _ENDS.get(saved.ending or Ending.RESIGNED, "🏳️")]


def legend(emoji: Sequence[str]) -> str:
    return joined(
        " · ", (joined(" ", [each, meaning]) for each, meaning in _MEANINGS.items() if each in emoji)
    )


def _stretch(saved: SavedGame, before: View, after: View, moves: Sequence[Move]) -> str:
    was, now = (how_far(saved.game, saved.start.view, view) for view in (before, after))
    if now > was:
        return "🔥" if (now - was) * STRETCHES > 100 else "✨"
    return "🃏" if DEAL in moves else "🐌"


def shared_result(result: SharedResult) -> list[str]:
    """A daily's result, with no card in it."""
    saved, session = result.board.saved, result.board.saved.session
    filled = SQUARES * saved.how_far // 100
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
        joined(" ", ["🟩" * filled + "⬛" * (SQUARES - filled), in_percent(saved.how_far)]),
    ]
