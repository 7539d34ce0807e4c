"""What a server's daily post reports, and the record of its sending."""

from dataclasses import dataclass
from datetime import date

from bot.core import Core
from bot.features.rankings.seasons import MOST_CHAMPIONS, Seasons
from bot.features.rankings.service import Placed, by_points, days_ranking
from bot.features.rankings.words import has_won
from data.days import DAY, day_in, month_of
from data.queries import entries, posts, streaks
from data.queries.entries import DailyResult
from data.queries.posts import Posted
from data.queries.seasons import ANY_GAME, Points, Span
from data.records import PostProblem, Server

PODIUM = 3
FINAL_TABLE = 10
MOST_NAMED = 40
"""Of those who share a place. The rest are counted."""
PLAYERS_NAMED = 12
MONDAY = 0


@dataclass(frozen=True)
class DailyPost:
    day: date
    keys: tuple[str, ...]
    """Today's games."""
    playing: dict[int, bool]
    """Today's players, and whether each has won."""
    tries: dict[str, int]
    """Yesterday's, by game key, the most tried first."""
    podiums: dict[str, list[Placed]]
    """For each of those, its best winners or, with none, whoever got furthest."""
    streak: int
    leaders: list[Placed]
    """Of this month's season, up to yesterday."""
    week: list[Placed]
    """On a Monday, whoever had the most points last week."""
    final_table: list[Placed]
    """Last month's, in the first post after its end."""

    @property
    def champions(self) -> list[Placed]:
        return [each for each in self.final_table if each.place == 1]

    @property
    def winners(self) -> set[int]:
        """The first few of each list."""
        lists = (
            *(podium[: PODIUM + 1] for podium in self.podiums.values()),
            self.leaders,
            self.week,
            self.final_table,
        )
        return {each.player for placed in lists for each in placed[:FINAL_TABLE]}

    @property
    def named(self) -> set[int]:
        lists = *self.podiums.values(), self.leaders, self.week, self.final_table
        placed = {each.player for some in lists for each in some[: MOST_NAMED + FINAL_TABLE]}
        return placed | set(list(self.playing)[:PLAYERS_NAMED])


class Posts:
    def __init__(self, core: Core) -> None:
        self._database, self._clock, self._seasons = core.database, core.clock, Seasons(core)

    async def compile(self, server: Server, day: date) -> DailyPost:
        guild, yesterday, month = server.id, day - DAY, month_of(day)
        async with self._database.read() as connection:
            playing = await entries.players_of_day(connection, guild, day)
            tries = await entries.tries_by_game(connection, guild, yesterday)
            podiums = {key: _podium(await days_ranking(connection, guild, yesterday, key)) for key in tries}
            streak = await streaks.of_server(connection, guild, yesterday)
            announced = await posts.announced_on(connection, guild) or date.min
        leaders = await self._top(guild, month, yesterday, PODIUM) if day > month else []
        week = await self._top(guild, day - 7 * DAY, yesterday, 1) if day.weekday() == MONDAY else []
        ends_a_season = announced < month or announced == day
        final = (
            await self._top(guild, month_of(month - DAY), month - DAY, FINAL_TABLE) if ends_a_season else []
        )
        return DailyPost(day, server.keys_on(day), playing, tries, podiums, streak, leaders, week, final)

    async def due(self) -> list[Server]:
        async with self._database.read() as connection:
            return await posts.due(connection, self._clock())

    async def claim(self, server: Server, day: date) -> bool:
        """Note that the day's post is being sent; False if it is no longer due."""
        async with self._database.write(server.id) as connection:
            now = self._clock()
            return day == day_in(server.timezone, now) and await posts.claim(connection, server, now)

    async def confirm(self, posted: Posted, ends_a_season: bool) -> None:
        async with self._database.write(posted.guild_id) as connection:
            await posts.confirm(connection, posted, ends_a_season)

    async def fail(self, guild: int, problem: PostProblem | None) -> None:
        async with self._database.write(guild) as connection:
            await posts.fail(connection, guild, problem)

    async def live(self) -> dict[Posted, list[object]]:
        async with self._database.read() as connection:
            return await posts.live(connection, self._clock())

    async def note_edit(self, posted: Posted, digest: str | None) -> None:
        async with self._database.write(posted.guild_id) as connection:
            await posts.note_edit(connection, posted, digest)

    async def _top(self, guild: int, first: date, last: date, places: int) -> list[Placed]:
        placed = by_points(await self._seasons.standings(Span(guild, ANY_GAME, first, last), MOST_CHAMPIONS))
        return [
            it for it in placed if it.place <= places and isinstance(it.figure, Points) and it.figure.points
        ]


def _podium(ranking: list[Placed]) -> list[Placed]:
    winners = [each for each in ranking if each.place <= PODIUM and has_won(each.figure)]
    return winners or [
        it for it in ranking if it.place == 1 and isinstance(it.figure, DailyResult) and it.figure.how_far
    ]
