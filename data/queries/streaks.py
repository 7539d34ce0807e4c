"""Days in a row on which a daily was won, or got far enough."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.days import DAY
from data.kinds import Origin
from data.queries import exclusions, seasons
from data.queries.entries import counted, each
from data.queries.stats import Streak
from data.schema import dailies, daily_entries, games, streaks
from patience.advice.how_far import KEEPS_A_STREAK

_FAR_ENOUGH = games.c.how_far >= KEEPS_A_STREAK


class Spell(NamedTuple):
    """The latest days in a row, and the length of the longest."""

    last_day: date = date.min
    length: int = 0
    best: int = 0

    def on(self, today: date) -> Streak:
        """A streak that reached yesterday is still alive."""
        return Streak(self.length if self.last_day >= today - DAY else 0, self.best)


_SPELL = [streaks.c[name] for name in Spell._fields]


def spell_of(days: Iterable[date]) -> Spell:
    last, length, best = Spell()
    for day in sorted(set(days)):
        length = length + 1 if day == last + DAY else 1
        last, best = day, max(best, length)
    return Spell(last, length, best)


async def add_day(connection: AsyncConnection, player_id: int, day: date) -> None:
    """It is counted afresh, as yesterday's daily may be finished after today's."""
    spell = spell_of([day, *await _days_of(connection, player_id)])
    await upsert(connection, streaks, player_id=player_id, **spell._asdict())


async def of_player(connection: AsyncConnection, player_id: int, today: date) -> Streak:
    row = (await connection.execute(select(*_SPELL).filter_by(player_id=player_id))).first()
    return Spell(*row or ()).on(today)


async def of_members(connection: AsyncConnection, span: seasons.Span, today: date) -> dict[int, Streak]:
    """For those who played a daily in the server then. Days anywhere count, but for those that it voided."""
    guild, player = span.guild_id, streaks.c.player_id
    query = select(player, *_SPELL).where(player.in_(select(seasons.shares(span).c.player_id)))
    rows = await connection.execute(query.where(exclusions.is_listed(guild, player)).order_by(player))
    spells = {member: Spell(*spell) for member, *spell in rows.all()}
    void = {(it.player_id, it.day) for it in await exclusions.of_server(connection, guild)}
    for member in spells.keys() & {member for member, _ in void}:
        days = await _days_of(connection, member)
        spells[member] = spell_of(day for day in days if (member, day) not in void)
    return {member: spell.on(today) for member, spell in spells.items() if spell.best}


async def of_server(connection: AsyncConnection, guild_id: int, last: date) -> int:
    """The days in a row, up to `last`, on which any member kept their own streak."""
    days = select(dailies.c.day).where(dailies.c.day <= last).distinct().subquery()
    kept = select(1).select_from(daily_entries.join(games)).where(counted(guild_id), _FAR_ENOUGH)
    found = await connection.scalars(select(days.c.day).where(kept.where(each.day == days.c.day).exists()))
    return spell_of(found).on(last + DAY).current


async def _days_of(connection: AsyncConnection, player_id: int) -> list[date]:
    query = select(games.c.day).filter_by(player_id=player_id, origin=Origin.DAILY).where(_FAR_ENOUGH)
    return list(await connection.scalars(query))
