"""The live table's links and sessions, each known only by the hash of its secret."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.schema import games, players
from data.schema import table_sessions as sessions


class TableSession(NamedTuple):
    """A session, with all that tells whether its table is up to date."""

    secret_hash: str
    player_id: int
    guild_id: int | None
    locale: str
    deck: str | None
    game_id: int | None
    revision: int | None
    game_expires_at: datetime | None


_IS_LIVE = sessions.c.expires_at > bindparam("now")
_SESSIONS = (
    select(
        sessions.c.secret_hash,
        sessions.c.player_id,
        sessions.c.guild_id,
        func.coalesce(players.c.language, sessions.c.locale),
        players.c.deck,
        games.c.id,
        games.c.revision,
        games.c.expires_at,
    )
    .outerjoin_from(sessions, players, players.c.id == sessions.c.player_id)
    .outerjoin(games, games.c.id == players.c.current_game)
    .where(sessions.c.secret_hash.in_(bindparam("hashes", expanding=True)), ~sessions.c.is_link, _IS_LIVE)
)


async def add_link(
    connection: AsyncConnection,
    secret_hash: str,
    player_id: int,
    guild_id: int | None,
    locale: str,
    expires_at: datetime,
) -> None:
    row = {"player_id": player_id, "guild_id": guild_id, "locale": locale, "expires_at": expires_at}
    await connection.execute(insert(sessions).values(secret_hash=secret_hash, is_link=True, **row))


async def owner_of_link(connection: AsyncConnection, secret_hash: str, now: datetime) -> int | None:
    query = select(sessions.c.player_id).where(sessions.c.secret_hash == secret_hash, sessions.c.is_link)
    player_id: int | None = await connection.scalar(query.where(_IS_LIVE), {"now": now})
    return player_id


async def open_link(connection: AsyncConnection, link_hash: str, session_hash: str, until: datetime) -> bool:
    """Turn a link into a session. Of several who try at once, one succeeds."""
    link = update(sessions).where(sessions.c.secret_hash == link_hash, sessions.c.is_link)
    opened = await connection.execute(link.values(secret_hash=session_hash, is_link=False, expires_at=until))
    return opened.rowcount == 1


async def keep_newest(connection: AsyncConnection, player_id: int, is_link: bool, count: int) -> None:
    theirs = (sessions.c.player_id == player_id) & (sessions.c.is_link == is_link)
    older = select(sessions.c.secret_hash).where(theirs).order_by(sessions.c.expires_at.desc()).offset(count)
    await connection.execute(delete(sessions).where(sessions.c.secret_hash.in_(older)))


async def find(
    connection: AsyncConnection, hashes: Collection[str], now: datetime
) -> dict[str, TableSession]:
    rows = await connection.execute(_SESSIONS, {"hashes": list(hashes), "now": now})
    return {row[0]: TableSession(*row) for row in rows}


async def end_all(connection: AsyncConnection, player_id: int) -> None:
    await connection.execute(delete(sessions).where(sessions.c.player_id == player_id))


async def purge(connection: AsyncConnection, now: datetime) -> None:
    await connection.execute(delete(sessions).where(sessions.c.expires_at <= now))
