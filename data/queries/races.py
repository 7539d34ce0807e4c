"""Races: their deals, their posts, and when they close."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, insert, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.schema import games, race_deals, race_entries, races


class RankedBy(StrEnum):
    SCORE = "score"
    TIME = "time"


class Format(StrEnum):
    OPEN = "open"
    DUEL = "duel"
    CHALLENGE = "challenge"


class Race(NamedTuple):
    id: int
    format: Format
    ranked_by: RankedBy
    game_key: str
    position: str
    par: int | None
    starter: int | None
    """None once they have been forgotten."""
    created_at: datetime
    closes_at: datetime
    guild_id: int | None
    channel_id: int
    locale: str
    editable: bool
    """The bot can edit the post through its channel. Otherwise it needs an interaction's token."""
    follows: int | None = None
    """The race of a rematch, or the game of a challenge. Each has only one."""
    exposed: bool = False
    """The channel may have seen its cards before it began."""
    message_id: int | None = None
    closed_at: datetime | None = None
    changes: int = 0
    """Counts what changes the post, other than moves."""


class Watched(NamedTuple):
    """A race that is open, or whose post has yet to show how it ended."""

    id: int
    guild_id: int | None
    channel_id: int
    closes_at: datetime
    closed_at: datetime | None
    version: tuple[int, int]
    """Differs whenever its post might."""


async def add(connection: AsyncConnection, race: Race) -> None:
    await connection.execute(insert(races), {**race._asdict(), "watched": True})
    deal = {"race_id": race.id, "deal": 0, "position": race.position, "par": race.par}
    await connection.execute(insert(race_deals), deal)


async def load(connection: AsyncConnection, race_id: int, lock: bool = False) -> Race | None:
    """With `lock`, nobody joins, leaves or closes it until the transaction ends."""
    return await _one(connection, races.c.id == race_id, lock)


async def following(connection: AsyncConnection, earlier: int) -> Race | None:
    return await _one(connection, races.c.follows == earlier)


async def of_game(connection: AsyncConnection, game_id: int) -> Race | None:
    """The race that a game is an attempt at, or set the result to beat in."""
    entered = select(race_entries.c.race_id).where(race_entries.c.game_id == game_id)
    return await _one(connection, races.c.id.in_(entered))


async def change(connection: AsyncConnection, race_id: int, **values: object) -> None:
    values |= {"changes": races.c.changes + 1, "watched": True}
    await connection.execute(update(races).where(races.c.id == race_id).values(values))


async def set_post(connection: AsyncConnection, race_id: int, message_id: int | None, editable: bool) -> None:
    values = {"message_id": message_id, "editable": editable}
    await connection.execute(update(races).where(races.c.id == race_id).values(values))


async def stop_watching(connection: AsyncConnection, race: Race) -> None:
    """Unless it has changed since it was read."""
    same = races.c.id == race.id, races.c.changes == race.changes
    await connection.execute(update(races).where(*same).values(watched=False))


async def watched(connection: AsyncConnection) -> list[Watched]:
    attempts = race_entries.join(games, games.c.id == race_entries.c.game_id)
    moves = select(func.sum(games.c.revision)).select_from(attempts)
    query = select(
        *(races.c[name] for name in Watched._fields[:-1]),
        races.c.changes,
        moves.where(race_entries.c.race_id == races.c.id).scalar_subquery(),
    )
    rows = await connection.execute(query.where(races.c.watched == true()))
    return [Watched._make([*row[:-2], (row[-2], int(row[-1] or 0))]) for row in rows]


async def _one(connection: AsyncConnection, which: ColumnElement[bool], lock: bool = False) -> Race | None:
    query = select(*(races.c[name] for name in Race._fields)).where(which)
    if (row := (await connection.execute(query.with_for_update() if lock else query)).first()) is None:
        return None
    return Race(*row)._replace(format=Format(row.format), ranked_by=RankedBy(row.ranked_by))
