"""A server's rankings."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import game_for
from bot.features.rankings.seasons import Champions, Seasons
from bot.workers.errands import FairShare
from data.days import DAY, day_in, end_of, month_after, month_of, start_of
from data.queries import deals, entries, puzzle_tries, servers, skips, stats, streaks, zones
from data.queries.deals import CoachResult
from data.queries.entries import DailyResult
from data.queries.puzzle_tries import PuzzleRecord, Try
from data.queries.seasons import ANY_GAME, Points, Span
from data.queries.stats import Streak, Tally, Times
from patience.errors import Refusal
from patience.games import DEFAULT_GAME, GAMES
from patience.messages import msg
from patience.rules import Game

LATELY = 30 * DAY
AT_ONCE = 2
"""Rankings that are worked out at a time. It leaves connections for everything else."""
REST_PER_SECOND, LONGEST_REST_SECONDS = 4, 1
_LONG_AGO = date(1970, 1, 1)

Figure: TypeAlias = Tally | DailyResult | Streak | Points | PuzzleRecord | Try
AnyFigure = TypeVar("AnyFigure", bound=Figure)


class Ranking(StrEnum):
    SEASON = "season"
    DAILY = "daily"
    STREAK = "streak"
    WIN_RATE = "rate"
    CLEAN = "clean"
    WINS = "wins"
    PUZZLES = "puzzles"
    CHAMPIONS = "champions"


OF_RANDOM_DEALS = (Ranking.WIN_RATE, Ranking.CLEAN, Ranking.WINS)


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    LAST_MONTH = "last"
    ALL_TIME = "all"

    def around(self, day: date, today: date) -> tuple[date, date]:
        """Its first and last days. A month is that of `day`."""
        if self is Period.WEEK:
            return today - today.weekday() * DAY, today
        if self is Period.ALL_TIME:
            return _LONG_AGO, today
        month = month_of(day if self is Period.MONTH else month_of(today) - DAY)
        return month, min(today, month_after(month) - DAY)


class Placed(NamedTuple):
    place: int
    """Equal results share one: 1, 1, 3."""
    player: int
    figure: Figure


@dataclass
class Leaderboard:
    ranking: Ranking
    period: Period
    today: date
    day: date
    """That of a daily, or the first of the period."""
    game: Game | None = None
    """None if it covers every game."""
    placed: Sequence[Placed] = ()
    overall: dict[str, Tally] = field(default_factory=dict)
    """Beside the win rates: the whole server's."""
    skipped: dict[int, int] = field(default_factory=dict)
    """In the win rates: how many of a player's games are skips."""
    days_puzzle: Sequence[Placed] = ()
    """Beside the puzzle ratings: who has solved that day's."""
    coach: CoachResult | None = None
    champions: Sequence[Champions] = ()


def lower_bound(tally: Tally) -> float:
    """Wilson's 95% lower bound: the win rate that a record of this size can vouch for."""
    if not tally.won:
        return 0.0
    z, n, p = 1.96, tally.played, tally.rate
    return (p + z * z / (2 * n) - z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n)


def in_places(figures: Mapping[int, AnyFigure], order: Callable[[AnyFigure], Any]) -> list[Placed]:
    places = places_by({player: order(figure) for player, figure in figures.items()})
    return [Placed(place, player, figures[player]) for player, place in places.items()]


def places_by(orders: Mapping[int, Any]) -> dict[int, int]:
    """Highest first. Those whose results are equal share a place, and keep the order that they came in."""
    places: dict[int, int] = {}
    before = None
    for number, who in enumerate(sorted(orders, key=orders.__getitem__, reverse=True), 1):
        places[who] = places[before] if before is not None and orders[before] == orders[who] else number
        before = who
    return places


def by_points(totals: Mapping[int, Points]) -> list[Placed]:
    return in_places(totals, lambda total: total.points)


async def days_ranking(connection: AsyncConnection, guild: int, day: date, key: str) -> list[Placed]:
    results = await entries.of_day(connection, guild, day, key)
    return in_places({result.player_id: result for result in results}, lambda result: result.merit)


def not_yet(zone: str) -> Refusal:
    return Refusal(msg("That day hasn't come yet. Days change at midnight {zone}.", zone=zone))


class Rankings:
    def __init__(self, core: Core) -> None:
        self._database, self._clock, self._seasons = core.database, core.clock, Seasons(core)
        self._share, self._room = FairShare(), asyncio.Semaphore(AT_ONCE)
        self._rests_until = LRUCache[int, float](1000)

    async def leaderboard(
        self,
        guild: int,
        ranking: Ranking | None,
        period: Period | None,
        key: str | None,
        day: date | None = None,
        asker: int | None = None,
    ) -> Leaderboard:
        """Without a key, the season and the streaks cover every game, and the others rank the most played."""
        game = game_for(key) if key else None
        async with self._turn_of(asker):
            async with self._database.read() as connection:
                zone = await zones.of_server(connection, guild)
                today = day_in(zone, self._clock())
                if day and day > today:
                    raise not_yet(zone)
                ranking = ranking or await _likeliest(connection, guild, period, today)
            period = period or (Period.MONTH if ranking is Ranking.SEASON else Period.ALL_TIME)
            first, last = period.around(day or today, today)
            board = Leaderboard(ranking, period, today, first, game)
            span = Span(guild, key or ANY_GAME, first, last)
            if ranking is Ranking.SEASON:
                board.placed = by_points(await self._seasons.standings(span))
            elif ranking is Ranking.CHAMPIONS:
                board.champions = await self._seasons.champions(span._replace(first=_LONG_AGO, last=today))
            elif ranking is Ranking.STREAK:
                await self._seasons.sum_up(span := span._replace(key=ANY_GAME))
                async with self._database.read() as connection:
                    board.game, board.placed = (
                        None,
                        in_places(await streaks.of_members(connection, span, today), tuple),
                    )
            else:
                async with self._database.read() as connection:
                    if ranking in OF_RANDOM_DEALS:
                        await _rank_deals(
                            connection, guild, board, Times(start_of(first, zone), end_of(last, zone))
                        )
                    else:
                        board.day = day or today
                        await (_rank_daily if ranking is Ranking.DAILY else _rank_puzzles)(
                            connection, guild, board
                        )
            return board

    @asynccontextmanager
    async def _turn_of(self, asker: int | None) -> AsyncIterator[None]:
        """A player's rankings come one at a time, with rests that keep them from taking the whole machine."""
        async with self._share.turn(asker):
            await asyncio.sleep(self._rests_until.get(asker or 0, 0) - time.monotonic())
            async with self._room:
                began = time.monotonic()
                yield
            if asker:
                ended = time.monotonic()
                self._rests_until[asker] = ended + min(
                    REST_PER_SECOND * (ended - began), LONGEST_REST_SECONDS
                )


async def _likeliest(connection: AsyncConnection, guild: int, period: Period | None, today: date) -> Ranking:
    """The season, unless the server has played no daily lately, but has played something else."""
    since = period.around(today, today)[0] if period else today - LATELY
    if await entries.first_day(connection, guild, since):
        return Ranking.SEASON
    if await stats.server_tallies(connection, guild):
        return Ranking.WIN_RATE
    puzzled = await puzzle_tries.records_in(connection, guild) or await puzzle_tries.solved_in(
        connection, guild, today
    )
    return Ranking.PUZZLES if puzzled else Ranking.SEASON


async def _rank_daily(connection: AsyncConnection, guild: int, board: Leaderboard) -> None:
    if not board.game:
        tried = await entries.tries_by_game(connection, guild, board.day)
        board.game = game_for([*tried, *(await servers.load(connection, guild)).keys_on(board.day)][0])
    board.placed = await days_ranking(connection, guild, board.day, board.game.key)
    board.coach = await deals.coachs_result(connection, board.day, board.game.key)


async def _rank_puzzles(connection: AsyncConnection, guild: int, board: Leaderboard) -> None:
    board.placed = in_places(await puzzle_tries.records_in(connection, guild), lambda record: record.rating)
    solved = {each.player_id: each for each in await puzzle_tries.solved_in(connection, guild, board.day)}
    board.days_puzzle = in_places(solved, lambda attempt: -attempt.undos)


async def _rank_deals(connection: AsyncConnection, guild: int, board: Leaderboard, when: Times) -> None:
    overall = board.overall = await stats.server_tallies(connection, guild, when)
    board.game = board.game or GAMES[max(overall, key=lambda key: overall[key].played, default=DEFAULT_GAME)]
    tallies = await stats.player_tallies(
        connection, guild, board.game.key, when, board.ranking is Ranking.CLEAN
    )
    if board.ranking is Ranking.WINS:
        board.placed = in_places(dict(sorted(tallies.items())), lambda tally: (tally.won, -tally.played))
        return
    board.skipped = await skips.counted_by_player(connection, guild, board.game.key, when)
    for player, skipped in board.skipped.items():
        wins, played = tallies.get(player, Tally())
        tallies[player] = Tally(wins, played + skipped)
    board.placed = in_places(dict(sorted(tallies.items())), lambda tally: (lower_bound(tally), -tally.played))
