"""Seasons: the points of a span of days, and each month's champions."""

from datetime import date, timedelta
from typing import NamedTuple

from bot.core import Core
from data.days import DAY, day_in, month_after, month_of
from data.queries import entries, seasons, zones
from data.queries.seasons import Points, Span

LAST_MOVES_SAVED = timedelta(minutes=2)
"""A day is added up no sooner than this after its end, as a move made just before may wait for its commit."""
MOST_CHAMPIONS = 100


class Champions(NamedTuple):
    month: date
    players: list[int]
    points: int


class Seasons:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock

    async def standings(self, span: Span, most: int | None = None) -> dict[int, Points]:
        await self.sum_up(span)
        async with self._database.read() as connection:
            return await seasons.standings(connection, span, most)

    async def champions(self, span: Span) -> list[Champions]:
        """Of each month in the span that has ended, newest first."""
        found = []
        for month in reversed(await self._months(span._replace(last=month_of(span.last) - DAY))):
            totals = await self.standings(month, MOST_CHAMPIONS)
            if best := max((total.points for total in totals.values()), default=0):
                found.append(
                    Champions(month.first, [who for who in totals if totals[who].points == best], best)
                )
        return found

    async def sum_up(self, span: Span) -> None:
        """Bring the stored totals of the span's months up to their last closed day."""
        async with self._database.read() as connection:
            zone = await zones.of_server(connection, span.guild_id)
        closed = day_in(zone, self._clock() - LAST_MOVES_SAVED) - DAY
        for month in await self._months(span._replace(last=min(span.last, closed))):
            async with self._database.read() as connection:
                through = await seasons.summed_through(connection, month)
            while through != month.last:
                async with self._database.write(span.guild_id) as connection:
                    through = await seasons.sum_further(connection, month)

    async def _months(self, span: Span) -> list[Span]:
        """Those that begin within the span, and have a result. The last may be cut short."""
        months, month = [], span.first if span.first.day == 1 else month_after(month_of(span.first))
        async with self._database.read() as connection:
            while (day := await entries.first_day(connection, span.guild_id, month)) and day <= span.last:
                month = month_after(month_of(day))
                months.append(span._replace(first=month_of(day), last=min(span.last, month - DAY)))
        return months
