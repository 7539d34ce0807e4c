"""Players: their settings, and which games are theirs now."""

from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.records import Player
from data.schema import players


async def load(connection: AsyncConnection, player_id: int) -> Player:
    row = (await connection.execute(select(players).where(players.c.id == player_id))).mappings().first()
    return Player(**row) if row else Player(player_id)


async def save(connection: AsyncConnection, player: Player) -> None:
    await upsert(connection, players, **asdict(player))


async def change(connection: AsyncConnection, player_id: int, **values: object) -> None:
    """Set these columns and no others, adding the player if they are new."""
    statement = insert_for(connection, players).values(asdict(Player(player_id)) | values)
    await connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=values))


async def names(connection: AsyncConnection, player_ids: Collection[int]) -> dict[int, str]:
    query = select(players.c.id, players.c.name).where(players.c.id.in_(player_ids))
    return {player_id: name for player_id, name in await connection.execute(query) if name}
