"""Servers: their settings, and the bookkeeping that keeps a daily post from going out twice."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, RowMapping, case, literal, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.records import PostProblem, Server
from data.schema import Timestamp, servers

RETRY_WINDOW = timedelta(minutes=2)
"""A post that a crash left in doubt is sent again only while Discord would drop a repeat by its nonce."""


async def load(connection: AsyncConnection, guild_id: int) -> Server:
    row = (await connection.execute(select(servers).where(servers.c.id == guild_id))).mappings().first()
    return _from_row(row) if row else Server(guild_id)


async def save(connection: AsyncConnection, server: Server) -> None:
    values = {
        "public_channels": " ".join(map(str, server.public_channels)),
        "post_channel": server.post_channel,
        "post_hour": server.post_hour,
        "post_keys": " ".join(server.post_keys),
        "post_problem": server.post_problem,
        "post_role": server.post_role,
        "language": server.language,
        "post_rotates": server.post_rotates,
        "timezone": server.timezone,
        "champion_role": server.champion_role,
    }
    await upsert(connection, servers, id=server.id, **values)


async def due_for_post(connection: AsyncConnection, now: datetime) -> list[Server]:
    """Those in doubt come first, as their time to be sent again is short."""
    query = select(servers).where(_due(now)).order_by(servers.c.posting_since.is_(None))
    return [_from_row(row) for row in (await connection.execute(query)).mappings()]


async def claim_post(connection: AsyncConnection, guild_id: int, now: datetime) -> bool:
    """Note that today's post is about to be sent; False if it is no longer due."""
    first_try = case(
        (servers.c.posted_day == now.date(), servers.c.posting_since), else_=literal(now, Timestamp)
    )
    statement = update(servers).where(servers.c.id == guild_id, _due(now))
    done = await connection.execute(statement.values(posted_day=now.date(), posting_since=first_try))
    return done.rowcount == 1


async def confirm_post(connection: AsyncConnection, guild_id: int) -> None:
    await connection.execute(update(servers).where(servers.c.id == guild_id).values(posting_since=None))


async def fail_post(connection: AsyncConnection, guild_id: int, problem: PostProblem | None) -> None:
    """It didn't go out, so it is due again: at once, or when the admin has mended the problem."""
    values = {"post_problem": problem, "posted_day": None, "posting_since": None}
    await connection.execute(update(servers).where(servers.c.id == guild_id).values(values))


def _due(now: datetime) -> ColumnElement[bool]:
    not_yet = servers.c.posted_day.is_(None) | (servers.c.posted_day < now.date())
    unconfirmed = servers.c.posting_since > now - RETRY_WINDOW
    wanted = servers.c.post_channel.is_not(None) & servers.c.post_problem.is_(None)
    return wanted & (servers.c.post_hour <= now.hour) & (not_yet | unconfirmed)


def _from_row(row: RowMapping) -> Server:
    return Server(
        row["id"],
        tuple(map(int, row["public_channels"].split())),
        row["post_channel"],
        row["post_hour"],
        tuple(row["post_keys"].split()),
        row["post_problem"] and PostProblem(row["post_problem"]),
        row["post_role"],
        row["post_rotates"],
        row["language"],
        row["timezone"],
        row["champion_role"],
    )
