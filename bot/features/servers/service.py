"""A server's settings."""

from collections.abc import Callable

from cachetools import LRUCache

from bot.core import Core
from data.queries import entries, membership, servers
from data.records import Server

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
            before = await servers.load(connection, guild)
            await servers.save(connection, server := change(before))
            if server.timezone != before.timezone:
                await entries.change_zone(connection, guild, server.timezone, self._clock())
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
