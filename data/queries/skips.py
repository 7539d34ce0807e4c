"""Random deals that were left before their first move. Only one between two finished games is free."""

from datetime import datetime

from sqlalchemy import ScalarSelect, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Figures
from data.queries.stats import HAS_RESULT, counts_in
from data.records import SavedGame
from data.schema import games, skips


async def next_one_counts(connection: AsyncConnection, player_id: int) -> bool:
    earlier = select(skips).where(skips.c.player_id == player_id, skips.c.after_games == _finished(player_id))
    return bool(await connection.scalar(select(earlier.exists())))


async def add(connection: AsyncConnection, saved: SavedGame, when: datetime) -> None:
    await connection.execute(
        insert(skips).values(
            game_id=saved.id,
            player_id=saved.player_id,
            guild_id=saved.guild_id,
            game_key=saved.game.key,
            skipped_at=when,
            after_games=_finished(saved.player_id),
            counted=await next_one_counts(connection, saved.player_id),
        )
    )


async def by_game(connection: AsyncConnection, player_id: int, guild_id: int | None) -> dict[str, int]:
    """A player's skips, free or not: in one server, or everywhere."""
    query = select(skips.c.game_key, func.count()).where(skips.c.player_id == player_id)
    if guild_id is not None:
        query = query.where(skips.c.guild_id == guild_id)
    return {key: count for key, count in await connection.execute(query.group_by(skips.c.game_key))}  # noqa: C416


async def counted_by_player(
    connection: AsyncConnection, guild_id: int, key: str, since: datetime | None
) -> dict[int, int]:
    query = select(skips.c.player_id, func.count()).group_by(skips.c.player_id)
    query = query.where(skips.c.guild_id == guild_id, skips.c.game_key == key, skips.c.counted)
    rows = await connection.execute(query.where(skips.c.skipped_at >= since) if since else query)
    return {player: count for player, count in rows}  # noqa: C416


def _finished(player_id: int) -> ScalarSelect[int]:
    mine = games.c.player_id == player_id, counts_in(Figures.OWN_RECORD), HAS_RESULT
    return select(func.count()).select_from(games).where(*mine).scalar_subquery()
