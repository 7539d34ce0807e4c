"""Links that work once, and the sessions that they open. Only a hash of each secret is stored."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from bot.core import Core
from bot.core.board import Actor
from data.queries import table_sessions
from data.queries.table_sessions import TableSession
from patience.errors import Refusal
from patience.messages import msg

LINK_LIFE = timedelta(minutes=5)
SESSION_LIFE = timedelta(days=30)
MOST_FOR_A_PLAYER = 10
"""Of links, and of sessions. One more ends the oldest."""


def hashed(secret: str) -> str:
    """A secret has 256 random bits, so a plain hash can't be reversed by guessing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class TableSessions:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock
        self.url: str | None = None
        """The live table's address, while this process serves it."""

    async def new_link(self, actor: Actor, locale: str) -> str:
        """Its secret follows the #, which a browser sends to no server, log or referrer.

        Games that are begun at its table count in the actor's server.
        """
        if self.url is None:
            raise Refusal(msg("This bot's host hasn't turned the live table on."))
        secret, until = secrets.token_urlsafe(32), self._clock() + LINK_LIFE
        async with self._database.write(actor.player) as connection:
            await table_sessions.keep_newest(connection, actor.player, True, MOST_FOR_A_PLAYER - 1)
            await table_sessions.add_link(
                connection, hashed(secret), actor.player, actor.guild, locale, until
            )
        return f"{self.url}#{secret}"

    async def open(self, link: str) -> str | None:
        """Spend a link, and return its session's secret; or None if it is unknown, spent or expired."""
        async with self._database.read() as connection:  # so that a stranger's guess holds up no move
            player = await table_sessions.owner_of_link(connection, hashed(link), self._clock())
        if player is None:
            return None
        secret, until = secrets.token_urlsafe(32), self._clock() + SESSION_LIFE
        async with self._database.write(player) as connection:
            if not await table_sessions.open_link(connection, hashed(link), hashed(secret), until):
                return None
            await table_sessions.keep_newest(connection, player, False, MOST_FOR_A_PLAYER)
        return secret

    async def find(self, hashes: Collection[str]) -> dict[str, TableSession]:
        """Those that haven't ended."""
        async with self._database.read() as connection:
            return await table_sessions.find(connection, hashes, self._clock())

    async def end_all(self, player: int) -> None:
        async with self._database.write(player) as connection:
            await table_sessions.end_all(connection, player)

    async def purge(self) -> None:
        async with self._database.write() as connection:
            await table_sessions.purge(connection, self._clock())
