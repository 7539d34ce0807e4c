"""A server's settings, and the sending of its daily post."""

from collections.abc import Callable

from cachetools import LRUCache

from bot.core import Core
from bot.features.daily_post.contents import DailyPost, compile_post
from data.queries import membership, servers
from data.records import PostProblem, Server

CACHED_SERVERS = 10_000


class Servers:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock
        # Safe to keep: a server belongs to one shard, so only this process changes it.
        self._public_channels: LRUCache[int, tuple[int, ...]] = LRUCache(CACHED_SERVERS)

    async def get(self, guild: int) -> Server:
        async with self._database.read() as connection:
            return await servers.load(connection, guild)

    async def change(self, guild: int, change: Callable[[Server], Server]) -> Server:
        async with self._database.write(guild) as connection:
            server = change(await servers.load(connection, guild))
            await servers.save(connection, server)
        self._public_channels[guild] = server.public_channels
        return server

    async def delete(self, guild: int) -> None:
        async with self._database.write(guild) as connection:
            await membership.delete_settings(connection, guild)
        self._public_channels.pop(guild, None)

    async def allows_public_boards(self, guild: int, *channels: int | None) -> bool:
        """`channels` are a channel and, for a thread, its parent."""
        if guild not in self._public_channels:
            loaded = (await self.get(guild)).public_channels
            self._public_channels.setdefault(guild, loaded)
        allowed = self._public_channels[guild]
        return not allowed or any(channel in allowed for channel in channels)

    async def due_for_post(self) -> list[Server]:
        async with self._database.read() as connection:
            return await servers.due_for_post(connection, self._clock())

    async def claim_post(self, server: Server) -> DailyPost | None:
        """Today's post, now noted as being sent; None if it is no longer due."""
        now = self._clock()
        async with self._database.read() as connection:
            post = await compile_post(connection, server, now.date())
        async with self._database.write(server.id) as connection:
            claimed = await servers.claim_post(connection, server.id, now)
        return post if claimed else None

    async def postpone_post(self, guild: int) -> None:
        async with self._database.write(guild) as connection:
            await servers.fail_post(connection, guild, None)

    async def settle_post(self, guild: int, problem: PostProblem | None) -> None:
        async with self._database.write(guild) as connection:
            if problem:
                await servers.fail_post(connection, guild, problem)
            else:
                await servers.confirm_post(connection, guild)
