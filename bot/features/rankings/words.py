"""Rankings, in words."""

from datetime import date

from bot.core.words.counts import with_rate, won_of
from bot.features.rankings.service import Figure, Leaderboard, Period, Ranking
from data.queries.daily_results import CLEAN_POINTS, WIN_POINTS, DailyResult, Points
from data.queries.puzzle_tries import PuzzleRecord, Try
from data.queries.stats import Streak, Tally
from patience.messages import dated, joined, msg, plural

RANKINGS = {
    Ranking.SEASON: msg("Season"),
    Ranking.DAILY: msg("Today's daily"),
    Ranking.STREAK: msg("Daily streak"),
    Ranking.WIN_RATE: msg("Win rate"),
    Ranking.CLEAN: msg("Clean win rate"),
    Ranking.WINS: msg("Wins"),
    Ranking.PUZZLES: msg("Puzzles"),
}
PERIODS = {Period.WEEK: msg("This week"), Period.MONTH: msg("This month"), Period.ALL_TIME: msg("All time")}

_LONG_RECORD = msg("A long record outranks a short lucky one.")
FOOTNOTES = {
    Ranking.SEASON: msg(
        "A daily won with no hint earns {win} points, {clean} more with no undo, and up to 3 for its place.",
        win=WIN_POINTS,
        clean=CLEAN_POINTS,
    ),
    Ranking.DAILY: msg("Clean wins come first, then wins with an undo, then wins with a hint."),
    Ranking.STREAK: msg("Days in a row with any daily won, in any server."),
    Ranking.WIN_RATE: joined(" ", [_LONG_RECORD, msg("Only wins without a hint count.")]),
    Ranking.CLEAN: joined(" ", [_LONG_RECORD, msg("A clean win has no undo, restart or hint.")]),
    Ranking.WINS: msg("Only wins without a hint count."),
    Ranking.PUZZLES: msg("Only a first try at a rated puzzle changes a rating."),
}


def title(board: Leaderboard, today: date) -> str:
    name, period = RANKINGS[board.ranking], "" if board.period is Period.ALL_TIME else PERIODS[board.period]
    if board.ranking is Ranking.PUZZLES:
        return msg("Puzzle ratings")
    if board.ranking is Ranking.DAILY:
        name, period = name if board.day == today else msg("Daily of {day}", day=iso_day(board.day)), ""
    return joined(" · ", [name, msg("any game") if board.any_game else board.game.title, period])


def iso_day(day: date | None) -> str:
    return dated(day, "yMMMd", "%Y-%m-%d")


def figure(value: Figure) -> str:
    """What a player is ranked by."""
    match value:
        case Tally():
            return with_rate(value)
        case PuzzleRecord():
            solved = msg("{solved} of {played} solved", solved=value.solved, played=value.played)
            return joined(" · ", [brief(value), solved])
        case Try():
            return how_solved(value)
        case Streak():
            return plural("{n} day (best {best})", "{n} days (best {best})", value.current, best=value.best)
        case Points():
            return joined(" · ", [brief(value), plural("{n} day won", "{n} days won", value.days_won)])
    return joined(" · ", [_outcome(value), brief(value), plural("{n} move", "{n} moves", value.moves)])


def brief(value: Figure) -> str:
    """The same in a word or two, for a podium."""
    match value:
        case Tally():
            return won_of(value)
        case PuzzleRecord():
            return str(value.rating)
        case Try():
            return how_solved(value)
        case Streak():
            return plural("{n} day", "{n} days", value.current)
        case Points():
            return plural("{n} point", "{n} points", value.points)
    return msg("score {score}", score=value.score)


def has_won(value: Figure) -> bool:
    """Only such a result stands on a podium."""
    if isinstance(value, DailyResult):
        return value.won or value.won_with_hint
    if isinstance(value, PuzzleRecord):
        return value.solved > 0
    return isinstance(value, Try) or value[0] > 0


def how_solved(attempt: Try) -> str:
    if not attempt.undos:
        return msg("solved at the first try")
    return plural("solved after {n} undo", "solved after {n} undos", attempt.undos)


def _outcome(result: DailyResult) -> str:
    if result.won:
        return msg("clean win") if result.clean else msg("won")
    if result.won_with_hint:
        return msg("won with a hint")
    if not result.tried:
        return msg("resigned at once")
    return msg("lost at {done}/{needed}", done=result.progress[0], needed=result.progress[1])
