"""Who has asked to be reminded of their streak, and when they last were."""

from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Exists, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.days import DAY
from data.kinds import Figures
from data.queries.stats import WON, counts_in
from data.schema import games, reminders

IGNORED_FOR = 7 * DAY


class Reminder(NamedTuple):
    player_id: int
    hour: int
    """In UTC."""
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
    query = select(*(reminders.c[name] for name in Reminder._fields)).where(_due(now))
    return [Reminder(*row) for row in await connection.execute(query)]


async def claim(connection: AsyncConnection, player_id: int, now: datetime) -> bool:
    """Note that today's is being sent; False if it is no longer due, or another process has it."""
    statement = update(reminders).where(_of(player_id), _due(now))
    return (
        await connection.execute(statement.values(sent_day=now.date(), awaited_since=now.date()))
    ).rowcount == 1


async def release(connection: AsyncConnection, player_id: int) -> None:
    """It didn't go out, so it is due again."""
    await connection.execute(
        update(reminders).where(_of(player_id)).values(sent_day=None, awaited_since=None)
    )


async def stop_ignored(connection: AsyncConnection, today: date) -> None:
    """Those that no daily has followed for a week."""
    unanswered = ~_a_daily(games.c.day >= reminders.c.awaited_since)
    await connection.execute(
        delete(reminders).where(reminders.c.awaited_since <= today - IGNORED_FOR, unanswered)
    )


def _due(now: datetime) -> ColumnElement[bool]:
    today = now.date()
    at_risk = _a_daily(WON & (games.c.day == today - DAY)) & ~_a_daily(WON & (games.c.day == today))
    not_yet = reminders.c.sent_day.is_(None) | (reminders.c.sent_day < today)
    return (reminders.c.hour <= now.hour) & not_yet & at_risk


def _a_daily(such_that: ColumnElement[bool]) -> Exists:
    mine = games.c.player_id == reminders.c.player_id
    return (
        select(games.c.id)
        .where(mine, counts_in(Figures.DAILY_RANKING), such_that)
        .correlate(reminders)
        .exists()
    )


def _of(player_id: int) -> ColumnElement[bool]:
    return reminders.c.player_id == player_id
