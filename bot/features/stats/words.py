"""A player's record, in words."""

from collections.abc import Sequence
from datetime import date

from bot.core.words.counts import with_rate, won_of
from bot.features.rankings.words import figure
from bot.features.reviews.words import accuracy_lines
from bot.features.stats.service import GameRecord, Record
from data.records import Origin
from patience.messages import dated, joined, msg, percent, plural, wordless

_ORIGINS = {
    Origin.DAILY: msg("Dailies"),
    Origin.WINNABLE: msg("Winnable deals"),
    Origin.PRACTICE: msg("Practice"),
    Origin.LATE: msg("Past dailies"),
}


def record_lines(record: Record, races: Sequence[str] = ()) -> list[str]:
    lines = [*(line for game in record.games for line in _game_lines(game)), *races]
    lines += accuracy_lines(record.reviewed)
    if record.puzzles and record.puzzles.played:
        lines.append(msg("**Puzzle rating**: {rating}", rating=figure(record.puzzles)))
    if not lines and not (record.daily_streak.current or record.late):
        return [msg("No finished game yet. /new starts one, and /daily opens today's challenge.")]
    lines.append(msg("**Daily streak**: {streak}", streak=figure(record.daily_streak)))
    if months := [dated(month, "yMMMM", "%B %Y") for month in record.full_months]:
        lines.append(msg("🌟 **Every day won**: {months}", months=joined(", ", months[-12:])))
    return lines


def kind_of_deal(origin: Origin) -> str:
    return _ORIGINS[origin]


def day_mark(record: Record, day: date) -> str:
    if record.calendar.get(day):
        return msg("won")
    if day in record.late:
        return msg("won late") if record.late[day] else msg("played late")
    return msg("lost") if day in record.calendar else ""


def calendar_text(record: Record) -> str:
    days = sorted(day for day in {*record.calendar, *record.late} if (record.today - day).days < 35)
    if not days:
        return msg("A chart of the win rates above, and a calendar of dailies: none lately.")
    marks = (joined(" ", [dated(day, "MMMd", "%d %b"), day_mark(record, day)]) for day in days)
    return msg("A chart of the win rates above, and a calendar of dailies: {days}.", days=joined(", ", marks))


def _game_lines(record: GameRecord) -> list[str]:
    title = wordless("**{title}**", title=record.game.title)
    kinds = [joined(": ", [kind_of_deal(origin), won_of(tally)]) for origin, tally in record.others.items()]
    skipped = plural("{n} deal skipped", "{n} deals skipped", record.skipped) if record.skipped else ""
    others = joined(" · ", [*kinds, skipped])
    if others and not record.tally.played:
        return [title, others]
    first = [joined(": ", [title, with_rate(record.tally)])]
    if record.server:
        first.append(msg("this server {rate}", rate=percent(record.server.rate)))
    if record.game.people_win_rate:
        first.append(msg("people at large {rate}", rate=percent(record.game.people_win_rate)))
    lines: list[str] = [joined(" · ", first)]
    if record.tally.won:
        lines.append(
            msg(
                "Clean wins {clean} · best score {score} · fewest moves {moves}"
                " · streak {streak} (best {best})",
                clean=record.clean,
                score=record.best_score,
                moves=record.fewest_moves,
                streak=record.streak.current,
                best=record.streak.best,
            )
        )
    return [*lines, others] if others else lines
