"""What a server's daily post reports."""

from dataclasses import dataclass, field
from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import day_streak
from bot.features.rankings import service as rankings
from bot.features.rankings.service import Placed
from data.days import DAY, end_of
from data.queries import daily_results
from data.queries.daily_results import DailyResult, Points
from data.records import Server

PODIUM = 3
MONDAY = 0


@dataclass(frozen=True)
class DailyPost:
    day: date
    podiums: dict[str, list[DailyResult]]
    """Yesterday's best winners, for each game key that was tried, the most tried first."""
    streak: int
    keys: tuple[str, ...] = ()
    """Today's games."""
    tries: dict[str, int] = field(default_factory=dict)
    leaders: list[Placed] = field(default_factory=list)
    """Of the season, in yesterday's month."""
    champions: list[Placed] = field(default_factory=list)
    """On a Monday, whoever had the most points last week."""

    def placed(self, key: str) -> list[Placed]:
        return rankings.by_result(self.podiums[key])


async def compile_post(connection: AsyncConnection, server: Server, today: date) -> DailyPost:
    yesterday, podiums = today - DAY, {}
    tries = await daily_results.tries_by_game(connection, server.id, yesterday, yesterday)
    for key in tries:
        ranking = await daily_results.daily_ranking(connection, server.id, yesterday, key, end_of(yesterday))
        podiums[key] = [result for result in ranking[:PODIUM] if result.won or result.won_with_hint]
    streak = day_streak(await daily_results.days_won_in_server(connection, server.id), today).current
    leaders = await _leaders(connection, server, yesterday.replace(day=1), yesterday)
    week = await _leaders(connection, server, today - 7 * DAY, yesterday) if today.weekday() == MONDAY else []
    champions = [each for each in week if each.place == 1]
    return DailyPost(today, podiums, streak, server.keys_on(today), tries, leaders, champions)


async def _leaders(connection: AsyncConnection, server: Server, first: date, last: date) -> list[Placed]:
    season = await rankings.season(connection, server.id, None, first, last)
    return [each for each in season[:PODIUM] if isinstance(each.figure, Points) and each.figure.points]
