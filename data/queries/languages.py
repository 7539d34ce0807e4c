"""The languages that players and servers have chosen in place of Discord's."""

from sqlalchemy import Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.schema import players, servers


async def of_players(connection: AsyncConnection) -> dict[int, str]:
    return await _chosen(connection, players)


async def of_servers(connection: AsyncConnection) -> dict[int, str]:
    return await _chosen(connection, servers)


async def _chosen(connection: AsyncConnection, table: Table) -> dict[int, str]:
    query = select(table.c.id, table.c.language).where(table.c.language.is_not(None))
    return dict((await connection.execute(query)).all())
