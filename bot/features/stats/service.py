"""A player's record."""

from calendar import monthrange
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from bot.core import Core
from bot.core.beginnings import game_for
from bot.core.endings import expire_games
from bot.features.reviews.habits import GAMES_KEPT_IN_VIEW
from data.days import day_in
from data.kinds import KINDS, Figures, Origin
from data.queries import deals, puzzle_tries, reviews, skips, stats, streaks, zones
from data.queries.puzzle_tries import PuzzleRecord
from data.queries.reviews import Reviewed
from data.queries.stats import Result, Streak, Tally
from patience.games import GAMES
from patience.rules import Game


@dataclass(frozen=True)
class GameRecord:
    """One game key. All but `others` is about the games that count in win rates."""

    game: Game
    tally: Tally
    clean: int
    best_score: int | None
    fewest_moves: int | None
    streak: Streak
    others: dict[Origin, Tally]
    server: Tally | None
    skipped: int = 0


@dataclass(frozen=True)
class Record:
    games: list[GameRecord]
    daily_streak: Streak
    calendar: dict[date, bool]
    """Whether a daily was won, for each day on which one was played."""
    today: date
    late: dict[date, bool] = field(default_factory=dict)
    """The same, for the days that were played afterwards."""
    first_daily: date | None = None
    reviewed: Sequence[Reviewed] = ()
    """The last Spider games that were reviewed, oldest first."""
    puzzles: PuzzleRecord | None = None

    @property
    def full_months(self) -> list[date]:
        """The first day of each month with every day won, on the day or later."""
        won = {day for days in (self.calendar, self.late) for day in days if days[day]}
        months = Counter(day.replace(day=1) for day in won)
        return sorted(
            month for month, days in months.items() if days == monthrange(month.year, month.month)[1]
        )


class Stats:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock

    async def record(self, player: int, guild: int | None, key: str | None = None) -> Record:
        """In a server, what counts there; elsewhere, everything. The calendar and the streak are one."""
        await expire_games(self._database, self._clock(), player)
        async with self._database.read() as connection:
            results = await stats.player_results(connection, player, guild)
            server = {} if guild is None else await stats.server_tallies(connection, guild)
            skipped = await skips.by_game(connection, player, guild)
            calendar = await stats.calendar(connection, player, Figures.DAILY_RANKING)
            late = await stats.calendar(connection, player, Figures.LATE_CALENDAR)
            reviewed = await reviews.latest(connection, player, guild, key, GAMES_KEPT_IN_VIEW)
            first_daily = await deals.first_daily(connection)
            today = day_in(await zones.where_asked(connection, player, guild), self._clock())
            streak = await streaks.of_player(connection, player, today)
            puzzles = None if key else await puzzle_tries.record_of(connection, player)
        played = {result.game_key for result in results} | skipped.keys()
        shown = [game_for(key)] if key else [game for game in GAMES.values() if game.key in played]
        records = [_record(game, results, server.get(game.key), skipped.get(game.key, 0)) for game in shown]
        return Record(records, streak, calendar, today, late, first_daily, reviewed, puzzles)


def _record(game: Game, results: Sequence[Result], server: Tally | None, skipped: int) -> GameRecord:
    ranked: list[Result] = []
    others: dict[Origin, list[Result]] = {origin: [] for origin in Origin}
    for result in results:
        if result.game_key == game.key:
            origin = Origin(result.origin)
            (ranked if KINDS[origin].counts_in & Figures.WIN_RATES else others[origin]).append(result)
    wins = [result for result in ranked if result.won]
    spells = [len(list(spell)) if won else 0 for won, spell in groupby(result.won for result in ranked)]
    return GameRecord(
        game,
        Tally(len(wins), len(ranked)),
        clean=sum(win.clean for win in wins),
        best_score=max((win.score for win in wins), default=None),
        fewest_moves=min((win.moves for win in wins), default=None),
        streak=Streak(spells[-1], max(spells)) if spells else Streak(),
        others={
            origin: Tally(sum(r.won for r in some), len(some)) for origin, some in others.items() if some
        },
        server=server,
        skipped=skipped,
    )
