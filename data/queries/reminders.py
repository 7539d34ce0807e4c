"""Who has asked to be reminded of their streak, and when they last were."""

from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.days import DAY
from data.kinds import Origin
from data.queries.zones import PLAYERS_ZONE, WITH_THEIR_SERVER, by_local_time
from data.schema import games, players, reminders, streaks

IGNORED_FOR = 7 * DAY


class Reminder(NamedTuple):
    player_id: int
    hour: int
    """In the player's zone."""
    locale: str
    """Discord's, as last seen: a DM answers no interaction that could tell."""


async def hour_of(connection: AsyncConnection, player_id: int) -> int | None:
    hour: int | None = await connection.scalar(select(reminders.c.hour).where(_of(player_id)))
    return hour


async def put(connection: AsyncConnection, reminder: Reminder) -> None:
    await upsert(connection, reminders, **reminder._asdict(), awaited_since=None)


async def stop(connection: AsyncConnection, player_id: int) -> None:
    await connection.execute(delete(reminders).where(_of(player_id)))


async def due(connection: AsyncConnection, now: datetime) -> list[Reminder]:
    with_zones = reminders.outerjoin(WITH_THEIR_SERVER, players.c.id == reminders.c.player_id)
    in_use = await connection.scalars(select(PLAYERS_ZONE).select_from(with_zones).distinct())
    query = select(*(reminders.c[name] for name in Reminder._fields)).select_from(with_zones)
    return [
        Reminder(*row)
        for local_time, zones in by_local_time(in_use, now).items()
        for row in await connection.execute(query.where(PLAYERS_ZONE.in_(zones), _due(*local_time)))
    ]


async def claim(connection: AsyncConnection, player_id: int, today: date, hour: int) -> bool:
    """Note that today's is being sent; False if it is no longer due, or another process has it."""
    statement = update(reminders).where(_of(player_id), _due(today, hour))
    return (await connection.execute(statement.values(sent_day=today, awaited_since=today))).rowcount == 1


async def release(connection: AsyncConnection, player_id: int) -> None:
    """It didn't go out, so it is due again."""
    await connection.execute(
        update(reminders).where(_of(player_id)).values(sent_day=None, awaited_since=None)
    )


async def stop_ignored(connection: AsyncConnection, today: date) -> None:
    """Those that no daily has followed for a week."""
    theirs = select(games.c.id).filter_by(player_id=reminders.c.player_id, origin=Origin.DAILY)
    answered = theirs.where(games.c.day >= reminders.c.awaited_since).correlate(reminders).exists()
    await connection.execute(
        delete(reminders).where(reminders.c.awaited_since <= today - IGNORED_FOR, ~answered)
    )


def _due(today: date, hour: int) -> ColumnElement[bool]:
    at_risk = select(streaks).filter_by(player_id=reminders.c.player_id, last_day=today - DAY)
    not_yet = reminders.c.sent_day.is_(None) | (reminders.c.sent_day < today)
    return (reminders.c.hour <= hour) & not_yet & at_risk.correlate(reminders).exists()


def _of(player_id: int) -> ColumnElement[bool]:
    return reminders.c.player_id == player_id
