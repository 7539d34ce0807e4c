"""What a server leaves out of its rankings and figures: hidden players, void days, and those who left."""

from collections.abc import Collection
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.schema import departures, exclusions, players

EVERY_DAY = date.min
"""The day that is stored for a hidden player."""


class Exclusion(NamedTuple):
    mark: str
    """A keyed hash of the server and the player, by which a player who used /forget is known again."""
    day: date
    player_id: int | None
    moderator: int | None
    made_at: datetime
    starts_at: datetime | None = None
    ends_at: datetime | None = None


def is_listed(guild_id: int, player: ColumnElement[Any]) -> ColumnElement[bool]:
    """The player is neither hidden nor gone."""
    gone = select(departures.c.player_id).where(departures.c.guild_id == guild_id)
    return player.not_in(_players(guild_id).where(exclusions.c.day == EVERY_DAY).union_all(gone))


def not_void_on(guild_id: int, player: ColumnElement[Any], day: ColumnElement[date]) -> ColumnElement[bool]:
    return _not_void(guild_id, player, exclusions.c.day == day)


def not_void_at(
    guild_id: int, player: ColumnElement[Any], when: ColumnElement[datetime]
) -> ColumnElement[bool]:
    return _not_void(guild_id, player, (exclusions.c.starts_at <= when) & (when < exclusions.c.ends_at))


def counts(guild_id: int, player: ColumnElement[Any], when: ColumnElement[datetime]) -> ColumnElement[bool]:
    """Whether that player's result of that moment is in the server's figures."""
    return is_listed(guild_id, player) & not_void_at(guild_id, player, when)


def counts_on(guild_id: int, player: ColumnElement[Any], day: ColumnElement[date]) -> ColumnElement[bool]:
    """The same, for a result that belongs to a date, as a daily's does."""
    return is_listed(guild_id, player) & not_void_on(guild_id, player, day)


async def of_server(connection: AsyncConnection, guild_id: int) -> list[Exclusion]:
    """Newest first."""
    query = select(*(exclusions.c[name] for name in Exclusion._fields)).filter_by(guild_id=guild_id)
    return [Exclusion(*row) for row in await connection.execute(query.order_by(exclusions.c.made_at.desc()))]


async def add(connection: AsyncConnection, guild_id: int, exclusion: Exclusion) -> bool:
    """False if it was there already."""
    statement = insert_for(connection, exclusions).values(guild_id=guild_id, **exclusion._asdict())
    return (await connection.execute(statement.on_conflict_do_nothing())).rowcount == 1


async def lift(connection: AsyncConnection, guild_id: int, mark: str, day: date) -> bool:
    """False if there was none."""
    statement = delete(exclusions).filter_by(guild_id=guild_id, mark=mark, day=day)
    return (await connection.execute(statement)).rowcount == 1


_WAS_AWAY = select(
    select(departures).filter_by(guild_id=bindparam("guild"), player_id=bindparam("player")).exists()
    | select(exclusions)
    .filter_by(guild_id=bindparam("guild"), mark=bindparam("mark"), player_id=None)
    .exists()
)


async def was_away(connection: AsyncConnection, guild_id: int, player_id: int, mark: str) -> bool:
    """Whether the player is noted as gone, or has an exclusion from before they used /forget."""
    return bool(await connection.scalar(_WAS_AWAY, {"guild": guild_id, "player": player_id, "mark": mark}))


async def note_return(connection: AsyncConnection, guild_id: int, player_id: int, mark: str) -> None:
    await connection.execute(delete(departures).filter_by(guild_id=guild_id, player_id=player_id))
    await connection.execute(
        update(exclusions).filter_by(guild_id=guild_id, mark=mark).values(player_id=player_id)
    )


async def note_departure(connection: AsyncConnection, guild_id: int, player_id: int, now: datetime) -> None:
    """Nothing is stored about someone who has never played."""
    if await connection.scalar(select(players.c.id).filter_by(id=player_id)) is not None:
        await upsert(connection, departures, guild_id=guild_id, player_id=player_id, checked_at=now)


async def gone_since(connection: AsyncConnection, guild_id: int, checked: datetime, most: int) -> list[int]:
    """Those who left, and haven't been looked for since then, the longest unchecked first."""
    query = select(departures.c.player_id).filter_by(guild_id=guild_id).order_by(departures.c.checked_at)
    return list(await connection.scalars(query.where(departures.c.checked_at <= checked).limit(most)))


async def tallies(connection: AsyncConnection, guild_ids: Collection[int]) -> dict[int, list[object]]:
    """For each server, figures that change whenever what it leaves out does."""
    found: dict[int, list[object]] = {guild: [] for guild in guild_ids}
    for table in (exclusions, departures):
        query = select(table.c.guild_id, func.count(), func.sum(table.c.player_id % 1_000_003))
        for guild, *figures in await connection.execute(query.group_by(table.c.guild_id)):
            found.get(guild, []).append(figures)
    return found


def _players(guild_id: int) -> Select[int]:
    known = exclusions.c.guild_id == guild_id, exclusions.c.player_id.is_not(None)
    return select(exclusions.c.player_id).where(*known)


def _not_void(guild_id: int, player: ColumnElement[Any], covers: ColumnElement[bool]) -> ColumnElement[bool]:
    # The first test is a set that is made once, and spares nearly every row the second.
    theirs = _players(guild_id).where(exclusions.c.player_id == player, covers).correlate_except(exclusions)
    return player.not_in(_players(guild_id)) | ~theirs.exists()
