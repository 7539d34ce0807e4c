"""Servers' settings."""

from typing import Any

from sqlalchemy import ColumnElement, RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.records import PostProblem, Server
from data.schema import servers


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


async def such_that(
    connection: AsyncConnection, condition: ColumnElement[bool], order: ColumnElement[Any]
) -> list[Server]:
    rows = await connection.execute(select(servers).where(condition).order_by(order))
    return list(map(_from_row, rows.mappings()))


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
