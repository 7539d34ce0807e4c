"""The bookkeeping that sends a server's daily post once, and keeps it up to date."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Integer, case, false, func, literal, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.days import DAY, earliest_today
from data.queries import exclusions
from data.queries.entries import LEAST_WIN, each
from data.queries.servers import such_that
from data.queries.zones import by_local_time
from data.records import PostProblem, Server
from data.schema import Timestamp, daily_entries, servers

RETRY_WINDOW = timedelta(minutes=2)
"""A post that a crash left in doubt is sent again only while Discord would drop a repeat by its nonce."""


class Posted(NamedTuple):
    guild_id: int
    day: date
    channel: int
    message: int
    digest: str
    """Of what the message shows."""


async def due(connection: AsyncConnection, now: datetime) -> list[Server]:
    """Those in doubt come first, as their time to be sent again is short."""
    in_use = await connection.scalars(select(servers.c.timezone).distinct())
    conditions = (
        servers.c.timezone.in_(zones) & _due(now, *local_time)
        for local_time, zones in by_local_time(in_use, now).items()
    )
    return await such_that(connection, or_(false(), *conditions), servers.c.posting_since.is_(None))


async def claim(connection: AsyncConnection, server: Server, now: datetime) -> bool:
    """Note that today's post is about to be sent; False if it is no longer due."""
    ((today, hour),) = by_local_time([server.timezone], now)
    first_try = case((servers.c.posted_day == today, servers.c.posting_since), else_=literal(now, Timestamp))
    statement = update(servers).where(servers.c.id == server.id, _due(now, today, hour))
    values = {"posted_day": today, "posting_since": first_try, "posted_message": None}
    return (await connection.execute(statement.values(values))).rowcount == 1


async def confirm(connection: AsyncConnection, posted: Posted, ends_a_season: bool) -> None:
    values = {f"posted_{name}": getattr(posted, name) for name in ("channel", "message", "digest")}
    announced = {"announced_on": posted.day} if ends_a_season else {}
    await _change(connection, posted.guild_id, posting_since=None, **values, **announced)


async def fail(connection: AsyncConnection, guild_id: int, problem: PostProblem | None) -> None:
    """It didn't go out, so it is due again: at once, or when the admin has mended the problem."""
    await _change(connection, guild_id, post_problem=problem, posted_day=None, posting_since=None)


async def announced_on(connection: AsyncConnection, guild_id: int) -> date | None:
    """The day of the last post that named a season's champion."""
    day: date | None = await connection.scalar(select(servers.c.announced_on).filter_by(id=guild_id))
    return day


async def live(connection: AsyncConnection, now: datetime) -> dict[Posted, list[object]]:
    """Each server's latest post, if it is recent, with figures that change whenever its text could."""
    names = ("day", "channel", "message", "digest")
    its_days = (each.guild_id == servers.c.id) & each.day.between(
        servers.c.posted_day - literal(1, Integer), servers.c.posted_day
    )
    query = (
        select(servers.c.id, *(servers.c[f"posted_{name}"] for name in names))
        .add_columns(func.count(each.game_id), func.count().filter(each.merit >= LEAST_WIN))
        .select_from(servers.outerjoin(daily_entries, its_days))
        .where(servers.c.posted_message.is_not(None), servers.c.posted_day >= earliest_today(now) - DAY)
        .group_by(servers.c.id)
    )
    rows = (await connection.execute(query)).all()
    left_out = await exclusions.tallies(connection, [row.id for row in rows])
    return {Posted(*row[:5]): [*row[5:], *left_out[row.id]] for row in rows}


async def note_edit(connection: AsyncConnection, posted: Posted, digest: str | None) -> None:
    """Without a digest, the message can't be edited any more."""
    statement = update(servers).filter_by(id=posted.guild_id, posted_message=posted.message)
    await connection.execute(
        statement.values({"posted_digest": digest} if digest else {"posted_message": None})
    )


async def _change(connection: AsyncConnection, guild_id: int, **values: object) -> None:
    await connection.execute(update(servers).filter_by(id=guild_id).values(values))


def _due(now: datetime, today: date, hour: int) -> ColumnElement[bool]:
    not_yet = servers.c.posted_day.is_(None) | (servers.c.posted_day < today)
    unconfirmed = (servers.c.posted_day == today) & (servers.c.posting_since > now - RETRY_WINDOW)
    wanted = servers.c.post_channel.is_not(None) & servers.c.post_problem.is_(None)
    return wanted & (servers.c.post_hour <= hour) & (not_yet | unconfirmed)
