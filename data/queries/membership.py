"""When the bot was last in each server that has settings."""

from collections.abc import Collection
from datetime import date

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.schema import departures, exclusions, role_holders, season_sums, season_totals, servers


async def not_seen_on(connection: AsyncConnection, day: date) -> dict[int, date | None]:
    """The last day of membership, if any, of each server in which the bot hasn't been seen on `day`."""
    last = servers.c.last_member_day
    rows = await connection.execute(select(servers.c.id, last).where(last.is_distinct_from(day)))
    return dict(rows.all())


async def note(connection: AsyncConnection, guild_ids: Collection[int], day: date) -> None:
    await connection.execute(update(servers).where(servers.c.id.in_(guild_ids)).values(last_member_day=day))


async def delete_settings(connection: AsyncConnection, guild_id: int) -> None:
    await connection.execute(delete(servers).where(servers.c.id == guild_id))
    for table in (exclusions, departures, role_holders, season_sums, season_totals):
        await connection.execute(delete(table).where(table.c.guild_id == guild_id))
