"""The champions' roles that the bot has given."""

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for
from data.queries.servers import such_that
from data.records import Server
from data.schema import role_holders, servers


async def servers_with_a_role(connection: AsyncConnection) -> list[Server]:
    """Those that have one to give, or to take back."""
    holding = servers.c.id.in_(select(role_holders.c.guild_id))
    return await such_that(connection, servers.c.champion_role.is_not(None) | holding, servers.c.id)


async def of_server(connection: AsyncConnection, guild_id: int) -> set[tuple[int, int]]:
    """(player, role)."""
    query = select(role_holders.c.player_id, role_holders.c.role_id).filter_by(guild_id=guild_id)
    return {(player, role) for player, role in await connection.execute(query)}


async def note(connection: AsyncConnection, guild_id: int, player_id: int, role_id: int, holds: bool) -> None:
    row = {"guild_id": guild_id, "player_id": player_id, "role_id": role_id}
    added = insert_for(connection, role_holders).values(row).on_conflict_do_nothing()
    await connection.execute(added if holds else delete(role_holders).filter_by(**row))
