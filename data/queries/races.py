"""Races: their terms, their deals, their messages, and when they close."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.records import Deal
from data.schema import games, race_deals, race_entries, races
from patience.games import GAMES


class RankedBy(StrEnum):
    SCORE = "score"
    TIME = "time"
    POINTS = "points"
    """The sum over an event's deals."""


class Format(StrEnum):
    OPEN = "open"
    DUEL = "duel"
    CHALLENGE = "challenge"


class ClosedBy(StrEnum):
    CLOCK = "clock"
    FINISH = "finish"
    """Both players of a duel had finished."""
    STARTER = "starter"
    MODERATOR = "moderator"


class Race(NamedTuple):
    id: int
    format: Format
    ranked_by: RankedBy
    game_key: str
    starter: int | None
    """None once they have been forgotten."""
    created_at: datetime
    closes_at: datetime
    guild_id: int | None
    channel_id: int
    locale: str
    editable: bool
    """The bot can edit the post through its channel. Otherwise it needs an interaction's token."""
    starts_at: datetime | None = None
    """None if it was open from its creation."""
    title: str | None = None
    follows: int | None = None
    """The race of which it is the rematch, or the won game on whose deal it is a challenge."""
    exposed: bool = False
    """The channel may have seen its cards before it began."""
    pinged: bool = False
    """The post of this duel pings the opponent."""
    message_id: int | None = None
    """Its post. None until that is sent, and again once it is deleted."""
    start_notice_id: int | None = None
    final_table_id: int | None = None
    """These two are None until they are sent, and `NO_MESSAGE` if Discord refused or deleted them."""
    post_digest: str | None = None
    """Hashes of what its messages say now, so that a restart edits none of them for nothing."""
    closed_at: datetime | None = None
    closed_by: ClosedBy | None = None
    void: bool = False
    """It was closed before everyone had finished, and so has no result."""
    changes: int = 0
    """Goes up with each change, other than a move, for which the post must be edited."""
    deals: int = 1
    winnable: bool = True
    """Every deal is proven winnable."""

    @property
    def opens_at(self) -> datetime:
        return self.starts_at or self.created_at

    @property
    def is_event(self) -> bool:
        return self.deals > 1


NO_MESSAGE = 0


class Watched(NamedTuple):
    """A race that is open, or whose messages have yet to show how it ended."""

    id: int
    guild_id: int | None
    channel_id: int
    closes_at: datetime
    closed_at: datetime | None
    version: tuple[int, int]
    """Changes whenever the race's post may need editing."""


_ITS_DEALS = select().select_from(race_deals).where(race_deals.c.race_id == races.c.id)
_FROM_DEALS = {
    "deals": _ITS_DEALS.add_columns(func.count()).scalar_subquery(),
    "winnable": ~_ITS_DEALS.add_columns(1).where(race_deals.c.par.is_(None)).exists(),
}
_STORED = [name for name in Race._fields if name not in _FROM_DEALS]
_RACES = select(*(races.c[name] for name in _STORED), *_FROM_DEALS.values())


async def add(connection: AsyncConnection, race: Race, deals: Sequence[Deal]) -> None:
    values = {name: getattr(race, name) for name in _STORED}
    await connection.execute(insert(races), {**values, "watched": True})
    rows = [
        {"race_id": race.id, "deal": number, "position": codec.encode_state(state), "par": par}
        for number, (state, par) in enumerate(deals)
    ]
    await connection.execute(insert(race_deals), rows)


async def remove(connection: AsyncConnection, race_id: int) -> None:
    await connection.execute(delete(races).where(races.c.id == race_id))


async def load(connection: AsyncConnection, race_id: int, lock: bool = False) -> Race | None:
    """With `lock`, nobody joins, leaves or closes it until the transaction ends."""
    return next(iter(await _where(connection, races.c.id == race_id, lock=lock)), None)


async def load_deal(connection: AsyncConnection, race: Race, number: int) -> Deal:
    which = race_deals.c.race_id == race.id, race_deals.c.deal == number
    query = select(race_deals.c.position, race_deals.c.par).where(*which)
    position, par = (await connection.execute(query)).one()
    return Deal(codec.decode_state(GAMES[race.game_key], position), par)


async def following(connection: AsyncConnection, earlier: int) -> Race | None:
    """The rematch of a race, or the challenge on a won game."""
    return next(iter(await _where(connection, races.c.follows == earlier)), None)


async def of_game(connection: AsyncConnection, game_id: int) -> Race | None:
    """The race in which a game is an attempt, or is the result to beat."""
    entered = select(race_entries.c.race_id).where(race_entries.c.game_id == game_id)
    return next(iter(await _where(connection, races.c.id.in_(entered))), None)


async def open_by(
    connection: AsyncConnection, starter: int, guild_id: int | None, channel_id: int, now: datetime
) -> list[Race]:
    """A player's open and scheduled races in a server or, outside any, in a channel. Oldest first."""
    here = races.c.guild_id == guild_id if guild_id else races.c.channel_id == channel_id
    is_open = races.c.closed_at.is_(None), races.c.closes_at > now
    return await _where(connection, races.c.starter == starter, here, *is_open)


async def has_pinged(connection: AsyncConnection, starter: int, opponent: int, since: datetime) -> bool:
    """Whether `starter` has pinged `opponent` since then. Any forgotten starter counts, to stop abuse."""
    theirs = (races.c.starter == starter) | races.c.starter.is_(None)
    query = select(races.c.id).join_from(race_entries, races).where(race_entries.c.player_id == opponent)
    query = query.where(race_entries.c.seat == 1, theirs, races.c.pinged, races.c.created_at > since)
    return await connection.scalar(query.limit(1)) is not None


async def change(connection: AsyncConnection, race_id: int, **values: object) -> None:
    """Set these columns, and have the race's messages brought up to date."""
    await note(connection, race_id, **values, changes=races.c.changes + 1, watched=True)


async def note(connection: AsyncConnection, race_id: int, **values: object) -> None:
    """Set columns that change nothing in the race's messages, such as those messages' ids."""
    await connection.execute(update(races).where(races.c.id == race_id).values(values))


async def stop_watching(connection: AsyncConnection, race: Race) -> None:
    """Do nothing if the race has changed since it was read."""
    same = races.c.id == race.id, races.c.changes == race.changes
    await connection.execute(update(races).where(*same).values(watched=False))


async def watched(connection: AsyncConnection) -> list[Watched]:
    attempts = race_entries.join(games, games.c.id == race_entries.c.game_id)
    moves = select(func.sum(games.c.revision)).select_from(attempts)
    query = select(
        *(races.c[name] for name in Watched._fields[:-1]),
        races.c.changes,
        moves.where(race_entries.c.race_id == races.c.id, races.c.closed_at.is_(None)).scalar_subquery(),
    )
    rows = await connection.execute(query.where(races.c.watched == true()))
    return [Watched._make([*row[:-2], (row[-2], int(row[-1] or 0))]) for row in rows]


async def _where(connection: AsyncConnection, *which: ColumnElement[bool], lock: bool = False) -> list[Race]:
    query = _RACES.where(*which).order_by(races.c.id)
    rows = await connection.execute(query.with_for_update(of=races) if lock else query)
    return [
        Race(*row)._replace(
            format=Format(row.format),
            ranked_by=RankedBy(row.ranked_by),
            closed_by=row.closed_by and ClosedBy(row.closed_by),
        )
        for row in rows
    ]
