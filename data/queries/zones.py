"""Whose time zone a day goes by."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.days import DEFAULT_ZONE
from data.schema import players, servers

WITH_THEIR_SERVER = players.outerjoin(servers, servers.c.id == players.c.daily_guild)
PLAYERS_ZONE = func.coalesce(players.c.timezone, servers.c.timezone, DEFAULT_ZONE)
"""For a query that selects from `WITH_THEIR_SERVER`."""
_OF_SERVER = select(servers.c.timezone).where(servers.c.id == bindparam("guild"))


async def of_server(connection: AsyncConnection, guild_id: int) -> str:
    return await connection.scalar(_OF_SERVER, {"guild": guild_id}) or DEFAULT_ZONE


async def where_asked(connection: AsyncConnection, player_id: int, guild_id: int | None) -> str:
    """The server's. In a DM, the player's own, or else that of the server where they last opened a daily."""
    if guild_id is not None:
        return await of_server(connection, guild_id)
    query = select(PLAYERS_ZONE).select_from(WITH_THEIR_SERVER).where(players.c.id == player_id)
    return await connection.scalar(query) or DEFAULT_ZONE


def by_local_time(zones: Iterable[str], now: datetime) -> dict[tuple[date, int], list[str]]:
    """The zones that share each date and hour."""
    groups = defaultdict(list)
    for zone in zones:
        local = now.astimezone(ZoneInfo(zone))
        groups[local.date(), local.hour].append(zone)
    return groups
