"""A server's rankings."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.beginnings import game_for
from bot.core.clock import day_streak
from data.days import DAY, end_of, start_of
from data.queries import daily_results, puzzle_tries, servers, skips, stats
from data.queries.daily_results import DailyResult, Points
from data.queries.puzzle_tries import PuzzleRecord, Try
from data.queries.stats import Streak, Tally
from patience.games import DEFAULT_GAME
from patience.rules import Game

LATELY = 30 * DAY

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


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    ALL_TIME = "all"

    def first_day(self, today: date) -> date | None:
        if self is Period.WEEK:
            return today - today.weekday() * DAY
        return today.replace(day=1) if self is Period.MONTH else None


class Standing(NamedTuple):
    player: int
    figure: Figure


class Placed(NamedTuple):
    place: int
    """Equal results share one: 1, 1, 3."""
    player: int
    figure: Figure


@dataclass(frozen=True)
class Leaderboard:
    ranking: Ranking
    period: Period
    game: Game
    overall: dict[str, Tally]
    standings: list[Standing]
    places: Sequence[int] = field(default=())
    any_game: bool = False
    """The ranking isn't about `game` alone."""
    day: date | None = None
    days_puzzle: Sequence[Placed] = ()
    """Beside the puzzle ratings: who has solved that day's."""

    @property
    def placed(self) -> list[Placed]:
        return [Placed(place, *standing) for place, standing in zip(self.places, self.standings, strict=True)]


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


def by_result(results: Sequence[DailyResult]) -> list[Placed]:
    return in_places({result.player_id: result for result in results}, lambda result: result.order)


async def days_ranking(connection: AsyncConnection, guild: int, day: date, key: str) -> list[Placed]:
    return by_result(await daily_results.daily_ranking(connection, guild, day, key, end_of(day)))


async def season(
    connection: AsyncConnection, guild: int, key: str | None, first: date | None, last: date
) -> list[Placed]:
    points = await daily_results.season(connection, guild, key, first, last)
    return in_places(dict(sorted(points.items())), lambda total: total.points)


async def liveliest(
    connection: AsyncConnection, guild: int, period: Period, key: str | None, today: date
) -> Ranking:
    """The season or the win rates, by what the server has played more of: lately or, failing that, at all.

    With neither, the puzzles, if anyone has a result in them.
    """
    first = period.first_day(today)
    for since in (max(first or date.min, today - LATELY), first):
        tries = await daily_results.tries_by_game(connection, guild, since or date.min, today)
        tallies = await stats.server_tallies(connection, guild, start_of(since) if since else None)
        dailies = sum(count for each, count in tries.items() if key in (None, each))
        random = sum(tally.played for each, tally in tallies.items() if key in (None, each))
        if dailies > random and await daily_results.season(connection, guild, key, since, today):
            return Ranking.SEASON
        if random:
            return Ranking.WIN_RATE
    puzzling = key is None and (
        await puzzle_tries.records_in(connection, guild)
        or await puzzle_tries.solved_in(connection, guild, today)
    )
    return Ranking.PUZZLES if puzzling else Ranking.WIN_RATE


async def leaderboard(
    connection: AsyncConnection,
    guild: int,
    ranking: Ranking,
    period: Period,
    key: str | None,
    today: date,
    day: date,
) -> Leaderboard:
    """Without a key, the season and the streaks cover every game, and the others rank the most played."""
    first, any_game = period.first_day(today), False
    since = start_of(first) if first else None
    overall = await stats.server_tallies(connection, guild, since)
    game = game_for(key or max(overall, key=lambda key: overall[key].played, default=DEFAULT_GAME))
    solvers: list[Placed] = []
    match ranking:
        case Ranking.PUZZLES:
            placed = in_places(await puzzle_tries.records_in(connection, guild), lambda record: record.rating)
            solved = {each.player_id: each for each in await puzzle_tries.solved_in(connection, guild, day)}
            solvers, period = in_places(solved, lambda attempt: -attempt.undos), Period.ALL_TIME
        case Ranking.SEASON:
            placed, any_game = await season(connection, guild, key, first, today), key is None
        case Ranking.DAILY:
            tried = await daily_results.tries_by_game(connection, guild, day, day)
            game = game_for(
                key or next(iter(tried), None) or (await servers.load(connection, guild)).keys_on(day)[0]
            )
            placed = await days_ranking(connection, guild, day, game.key)
        case Ranking.STREAK:
            won = await daily_results.days_won_by_members(connection, guild, first)
            streaks = {player: day_streak(won[player], today) for player in sorted(won)}
            placed, any_game = in_places(streaks, tuple), True
        case Ranking.WINS:
            tallies = await stats.player_tallies(connection, guild, game.key, since)
            placed = in_places(dict(sorted(tallies.items())), lambda tally: (tally.won, -tally.played))
        case Ranking.WIN_RATE | Ranking.CLEAN:
            tallies = await stats.player_tallies(connection, guild, game.key, since, ranking is Ranking.CLEAN)
            for player, skipped in (
                await skips.counted_by_player(connection, guild, game.key, since)
            ).items():
                wins, played = tallies.get(player, Tally())
                tallies[player] = Tally(wins, played + skipped)
            placed = in_places(
                dict(sorted(tallies.items())), lambda tally: (lower_bound(tally), -tally.played)
            )
    standings, places = (
        [Standing(each.player, each.figure) for each in placed],
        [each.place for each in placed],
    )
    return Leaderboard(ranking, period, game, overall, standings, places, any_game, day, solvers)
