"""Rankings, in words."""

from collections.abc import Mapping, Sequence
from datetime import date

from bot.core.words.counts import with_rate, won_of
from bot.features.rankings.seasons import Champions
from bot.features.rankings.service import Figure, Leaderboard, Period, Ranking
from data.days import month_of
from data.queries.deals import CoachResult
from data.queries.entries import DailyResult, Outcome
from data.queries.puzzle_tries import PuzzleRecord, Try
from data.queries.seasons import Points
from data.queries.stats import Streak, Tally
from patience.messages import dated, joined, listed, msg, percent, plural

RANKINGS = {
    Ranking.SEASON: msg("Season"),
    Ranking.DAILY: msg("Today's daily"),
    Ranking.STREAK: msg("Daily streak"),
    Ranking.WIN_RATE: msg("Win rate"),
    Ranking.CLEAN: msg("Clean win rate"),
    Ranking.WINS: msg("Wins"),
    Ranking.PUZZLES: msg("Puzzles"),
    Ranking.CHAMPIONS: msg("Champions"),
}
PERIODS = {
    Period.WEEK: msg("This week"),
    Period.MONTH: msg("This month"),
    Period.LAST_MONTH: msg("Last month"),
    Period.ALL_TIME: msg("All time"),
}
JOINT_CHAMPIONS_NAMED = 8

_LONG_RECORD = msg("A long record outranks a short lucky one.")
FOOTNOTES = {
    Ranking.SEASON: msg(
        "Each day's best daily earns 10 to 30 points for a win, half as much again if clean, "
        "or some for how far it got; and up to 3 for its place. A hint earns none."
    ),
    Ranking.DAILY: msg(
        "Clean wins come first, then wins with an undo, then with a hint, then how far the rest got."
    ),
    Ranking.STREAK: msg("Days in a row with any daily at least a fifth of the way, in any server."),
    Ranking.WIN_RATE: joined(" ", [_LONG_RECORD, msg("Only wins without a hint count.")]),
    Ranking.CLEAN: joined(" ", [_LONG_RECORD, msg("A clean win has no undo, restart or hint.")]),
    Ranking.WINS: msg("Only wins without a hint count."),
    Ranking.PUZZLES: msg("Only a first try at a rated puzzle changes a rating."),
    Ranking.CHAMPIONS: msg("Whoever has the most season points when a month ends."),
}
WINS = {Outcome.CLEAN: msg("clean win"), Outcome.WON: msg("won"), Outcome.HINTED: msg("won with a hint")}


def title(board: Leaderboard) -> str:
    name, period = RANKINGS[board.ranking], "" if board.period is Period.ALL_TIME else PERIODS[board.period]
    if board.ranking is Ranking.PUZZLES:
        return msg("Puzzle ratings")
    if board.ranking is Ranking.CHAMPIONS:
        period = ""
    elif board.ranking is Ranking.DAILY:
        name, period = name if board.day == board.today else msg("Daily of {day}", day=iso_day(board.day)), ""
    elif board.period in (Period.MONTH, Period.LAST_MONTH) and board.day < month_of(board.today):
        period = month_name(board.day)
    return joined(" · ", [name, board.game.title if board.game else msg("any game"), period])


def iso_day(day: date | None) -> str:
    return dated(day, "yMMMd", "%Y-%m-%d")


def month_name(month: date) -> str:
    return dated(month, "yMMMM", "%B %Y")


def in_percent(how_far: int) -> str:
    return percent(how_far / 100, 0)


def time_played(milliseconds: int) -> str:
    """Empty for a game from before times were kept."""
    minutes, seconds = divmod(milliseconds // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return (
        (f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}") if milliseconds else ""
    )


def some_of(names: Sequence[str], most: int) -> str:
    """The first so many, and how many more there are."""
    more = [plural("{n} more", "{n} more", len(names) - most)] if len(names) > most else []
    return listed([*names[:most], *more])


def champions_line(champions: Champions, names: Mapping[int, str]) -> str:
    players = some_of([names.get(player, "") for player in champions.players], JOINT_CHAMPIONS_NAMED)
    return joined(
        " · ", [joined(" ", ["🏆", month_name(champions.month)]), players, brief(Points(champions.points, 0))]
    )


def coachs_line(coach: CoachResult) -> str:
    if coach.how_far == 100:
        return plural("The coach won in {n} move.", "The coach won in {n} moves.", coach.moves)
    return msg("The coach got {far} of the way.", far=in_percent(coach.how_far))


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
            won = plural("{n} day won", "{n} days won", value.days_won) if value.days_won else ""
            return joined(" · ", [brief(value), won])
    if not value.outcome:
        return joined(" · ", [brief(value), msg("with a hint") if value.hinted else ""])
    moves = plural("{n} move", "{n} moves", value.moves)
    return joined(" · ", [WINS[value.outcome], brief(value), moves, time_played(value.played_ms)])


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
    return msg("score {score}", score=value.score) if value.outcome else in_percent(value.how_far)


def has_won(value: Figure) -> bool:
    """Only such a result stands on a podium."""
    if isinstance(value, DailyResult):
        return bool(value.outcome)
    if isinstance(value, PuzzleRecord):
        return value.solved > 0
    return isinstance(value, Try) or value[0] > 0


def how_solved(attempt: Try) -> str:
    if not attempt.undos:
        return msg("solved at the first try")
    return plural("solved after {n} undo", "solved after {n} undos", attempt.undos)
