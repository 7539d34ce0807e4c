"""Random deals that were left before their first move.

A player gets one free skip for each game and server, and finishing a ranked deal of that game there renews
it. Other results don't, as they put nothing at stake in the win rate that skipping could raise.
"""

from datetime import datetime

from sqlalchemy import ColumnElement, ScalarSelect, Table, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Figures
from data.queries.exclusions import counts
from data.queries.stats import HAS_RESULT, Times, counts_in
from data.records import SavedGame
from data.schema import games, skips


async def would_count(connection: AsyncConnection, saved: SavedGame) -> bool:
    earlier = select(skips).where(*_like(skips, saved), skips.c.after_games == _results(saved))
    return bool(await connection.scalar(select(earlier.exists())))


async def add(connection: AsyncConnection, saved: SavedGame, when: datetime) -> None:
    await connection.execute(
        insert(skips).values(
            game_id=saved.id,
            player_id=saved.player_id,
            guild_id=saved.guild_id,
            game_key=saved.game.key,
            skipped_at=when,
            after_games=_results(saved),
            counted=await would_count(connection, saved),
        )
    )


async def by_game(connection: AsyncConnection, player_id: int, guild_id: int | None) -> dict[str, int]:
    """A player's skips, free or not: in one server, or everywhere."""
    query = select(skips.c.game_key, func.count()).where(skips.c.player_id == player_id)
    if guild_id is not None:
        query = query.where(skips.c.guild_id == guild_id)
    return {key: count for key, count in await connection.execute(query.group_by(skips.c.game_key))}  # noqa: C416


async def counted_by_player(
    connection: AsyncConnection, guild_id: int, key: str, when: Times
) -> dict[int, int]:
    query = select(skips.c.player_id, func.count()).group_by(skips.c.player_id)
    query = query.where(skips.c.guild_id == guild_id, skips.c.game_key == key, skips.c.counted)
    then = when.hold(skips.c.skipped_at), counts(guild_id, skips.c.player_id, skips.c.skipped_at)
    rows = await connection.execute(query.where(*then))
    return {player: count for player, count in rows}  # noqa: C416


def _results(saved: SavedGame) -> ScalarSelect[int]:
    query = select(func.count()).where(*_like(games, saved), counts_in(Figures.WIN_RATES), HAS_RESULT)
    return query.scalar_subquery()


def _like(table: Table, saved: SavedGame) -> list[ColumnElement[bool]]:
    columns = table.c
    return [
        columns.player_id == saved.player_id,
        columns.guild_id == saved.guild_id,
        columns.game_key == saved.game.key,
    ]
