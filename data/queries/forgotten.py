"""Erasing players' rows, and the hashes by which a restore knows whom to leave out."""

import hmac
import secrets
from collections.abc import Collection, Iterator
from datetime import date

from sqlalchemy import Column, Delete, MetaData, Update, delete, func, select, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for
from data.days import DAY
from data.schema import forgotten_players, games, metadata, race_entries, races

_PLAYER_COLUMNS = ("player_id", "starter", "moderator")
"""Every column that holds a player's id has one of these names, but for `players.id`."""
_OWN_COLUMNS = ("game_id", "title")
"""Columns that are cleared along with the player's id, in a row that stays because others share it."""


def erasure(tables: MetaData, player_ids: Collection[int]) -> Iterator[Delete | Update]:
    """The statements that erase these players from a database of any format, with foreign keys on or off.

    A row that others share, which is one whose player may be null, stays without the player.
    """
    if (all_games := tables.tables.get(games.name)) is not None:
        theirs = select(all_games.c.id).where(all_games.c.player_id.in_(player_ids))
        for table in tables.tables.values():
            for key in table.foreign_keys:
                if key.references(all_games):
                    yield delete(table).where(key.parent.in_(theirs))
    for column in _player_columns(tables):
        if column.nullable and not column.primary_key:
            own = [each for each in column.table.c if each.name in _OWN_COLUMNS and each.nullable]
            yield update(column.table).where(column.in_(player_ids)).values(dict.fromkeys([column, *own]))
        else:
            yield delete(column.table).where(column.in_(player_ids))


async def erase_past_games(connection: AsyncConnection, player_id: int, today: date, most: int) -> int:
    """Delete some of the games that no open race or daily needs, and return how many."""
    racing = select(race_entries.c.game_id).join_from(race_entries, races).where(races.c.closed_at.is_(None))
    past = select(games.c.id).where(
        games.c.player_id == player_id,
        games.c.day.is_(None) | (games.c.day < today - 2 * DAY),  # in some zone it may still be that day
        ~racing.where(race_entries.c.game_id == games.c.id).exists(),
    )
    some = past.limit(most).correlate(None)
    return (await connection.execute(delete(games).where(games.c.id.in_(some)))).rowcount


async def mark_race_posts(connection: AsyncConnection, player_id: int) -> None:
    """Have the posts of a player's closed races edited again, which takes the name off them."""
    entered = select(race_entries.c.race_id).where(race_entries.c.player_id == player_id)
    theirs = races.c.id.in_(entered) | (races.c.starter == player_id), races.c.closed_at.is_not(None)
    in_order = select(races.c.id).where(*theirs).order_by(races.c.id).with_for_update().correlate(None)
    changed = {"changes": races.c.changes + 1, "watched": True}
    await connection.execute(update(races).where(races.c.id.in_(in_order)).values(changed))


async def everyone(connection: AsyncConnection) -> list[int]:
    """The id of each player of whom anything is stored."""
    ids = [select(column).where(column.is_not(None)) for column in _player_columns(metadata)]
    return list(await connection.scalars(union(*ids)))


async def add(connection: AsyncConnection, player_id: int) -> None:
    """Rows share a salt where they can, since a restore hashes every player once for each salt."""
    salt = await connection.scalar(select(func.min(forgotten_players.c.salt))) or secrets.token_hex(16)
    row = {"id_hash": id_hash(salt, player_id), "salt": salt, "times": 1}
    again = {"times": forgotten_players.c.times + 1}
    statement = insert_for(connection, forgotten_players).values(row)
    await connection.execute(statement.on_conflict_do_update(index_elements=["id_hash"], set_=again))


def id_hash(salt: str, player_id: int) -> str:
    return hmac.digest(salt.encode(), str(player_id).encode(), "sha256").hex()


def _player_columns(tables: MetaData) -> list[Column[int]]:
    return [
        column
        for table in tables.tables.values()
        for column in table.c
        if column.name in _PLAYER_COLUMNS or (table.name, column.name) == ("players", "id")
    ]
