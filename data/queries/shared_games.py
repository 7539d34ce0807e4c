"""A channel's shared game: which it is, who made each step, and who wants to give it up."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import case, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.kinds import Figures
from data.queries.stats import HAS_RESULT, WON, Tally, counts_in
from data.schema import games, shared_games, shared_steps, shared_votes

NOBODY = -1
"""A shared game's owner, so that it outlives any player's /forget."""


class SharedGame(NamedTuple):
    game_id: int
    channel_id: int
    starter: int | None
    moved_at: datetime
    furthest: int = 0
    """The deepest step since the last restart."""


class Credit(NamedTuple):
    """Who made one step of a shared game, and what it was worth."""

    depth: int
    player_id: int | None
    """None once they have been forgotten."""
    moves: int
    """The moves and deals in the step."""
    gained: int
    """The runs or cards that it sent home."""


async def add(connection: AsyncConnection, shared: SharedGame) -> None:
    await connection.execute(insert_for(connection, shared_games), shared._asdict())


async def load(connection: AsyncConnection, game_id: int) -> SharedGame:
    query = select(*(shared_games.c[name] for name in SharedGame._fields))
    return SharedGame(*(await connection.execute(query.where(shared_games.c.game_id == game_id))).one())


async def going_in(connection: AsyncConnection, channel_id: int) -> int | None:
    query = select(games.c.id).join_from(shared_games, games).where(shared_games.c.channel_id == channel_id)
    game_id: int | None = await connection.scalar(query.where(games.c.ending.is_(None)))
    return game_id


async def add_credits(
    connection: AsyncConnection, game_id: int, credits: Sequence[Credit], now: datetime
) -> None:
    """Store new credits in place of those for steps that were undone."""
    mine = shared_steps.c.game_id == game_id
    await connection.execute(delete(shared_steps).where(mine, shared_steps.c.depth >= credits[0].depth))
    rows = [{"game_id": game_id, **credit._asdict()} for credit in credits]
    await connection.execute(insert_for(connection, shared_steps), rows)
    depth, furthest = credits[-1].depth, shared_games.c.furthest
    values = {"moved_at": now, "furthest": case((furthest < depth, depth), else_=furthest)}
    await connection.execute(update(shared_games).where(shared_games.c.game_id == game_id).values(values))


async def credits(connection: AsyncConnection, game_id: int, first: int, last: int) -> list[Credit]:
    query = select(*(shared_steps.c[name] for name in Credit._fields)).order_by(shared_steps.c.depth)
    query = query.where(shared_steps.c.game_id == game_id, shared_steps.c.depth.between(first, last))
    return [Credit(*row) for row in await connection.execute(query)]


async def vote(
    connection: AsyncConnection, game_id: int, player_id: int, proposal: str, now: datetime
) -> None:
    await upsert(connection, shared_votes, game_id=game_id, player_id=player_id, wish=proposal, voted_at=now)


async def voters(connection: AsyncConnection, game_id: int, proposal: str, since: datetime) -> list[int]:
    votes = shared_votes.c
    query = select(votes.player_id).where(
        votes.game_id == game_id, votes.wish == proposal, votes.voted_at >= since
    )
    return list(await connection.scalars(query.order_by(votes.voted_at, votes.player_id)))


async def proposals(connection: AsyncConnection, game_id: int) -> list[str]:
    return list(
        await connection.scalars(select(shared_votes.c.wish).where(shared_votes.c.game_id == game_id))
    )


async def start_afresh(connection: AsyncConnection, game_id: int) -> None:
    await connection.execute(delete(shared_votes).where(shared_votes.c.game_id == game_id))
    await connection.execute(update(shared_games).where(shared_games.c.game_id == game_id).values(furthest=0))


async def tally(connection: AsyncConnection, guild_id: int) -> Tally:
    query = select(func.count().filter(WON), func.count()).where(games.c.guild_id == guild_id)
    return Tally(*(await connection.execute(query.where(counts_in(Figures.SHARED_WINS), HAS_RESULT))).one())
