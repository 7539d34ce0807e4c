"""A player's games of the dailies, on time or late."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Origin
from data.schema import games


class Attempt(NamedTuple):
    id: int
    day: date
    key: str
    is_late: bool
    started: bool
    is_open: bool


async def between(connection: AsyncConnection, player_id: int, first: date, last: date) -> list[Attempt]:
    """Those that got furthest come first."""
    started = (games.c.actions + games.c.hints > 0) | games.c.ending.is_not(None)
    states = games.c.origin == Origin.LATE, started, games.c.ending.is_(None)
    query = select(games.c.id, games.c.day, games.c.game_key, *states).filter_by(player_id=player_id)
    query = query.where(games.c.origin.in_([Origin.DAILY, Origin.LATE]), games.c.day.between(first, last))
    rows = await connection.execute(query.order_by(games.c.how_far.desc(), games.c.id))
    return list(map(Attempt._make, rows))


async def at_deal(connection: AsyncConnection, player_id: int, day: date, key: str) -> list[Attempt]:
    return [attempt for attempt in await between(connection, player_id, day, day) if attempt.key == key]
