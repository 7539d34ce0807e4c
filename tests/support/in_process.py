"""The real client and service in the test's own process, on a clock that the test sets."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.core.board import Actor
from bot.core.limits import Limits
from bot.discord.client import SpiderClient
from bot.monitoring import Metrics
from bot.preview.standin.protocol import TOKEN
from bot.service import Service
from bot.settings import Settings
from bot.workers.pool import SolverPool
from tests.loopback.fake_discord import GUILD, until
from tests.support import service as shortcuts
from tests.support.clock import Clock
from tests.support.migrated import open_sqlite
from tests.support.player import Player, Seen
from tests.support.process import pointed_at


class Bot:
    """As a context it is logged in to `fake`. It has no solver unless it is lent a pool."""

    def __init__(self, fake, directory, pool=None):
        self.fake, self.clock, self._pool = fake, Clock(), pool or SolverPool(0)
        self._file = Path(directory, "spiderbot.db")
        self._done = defaultdict(asyncio.Event)

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            stack.enter_context(pointed_at(self.fake))
            database = await open_sqlite(self._file)
            stack.push_async_callback(database.close)
            self.service = await Service.start(database, self._pool, "a seed for tests", self.clock)
            stack.push_async_callback(self.service.dealer.close)
            self.client = await stack.enter_async_context(self._logged_in())
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self):
        """Keep nothing but the database."""
        await self.__aexit__()
        await until(lambda: not self.fake.sockets)
        await self.__aenter__()

    def player(self, user_id=1, guild_id=GUILD, **where):
        return Player(self.fake, user_id, guild_id, finished=self._finished, **where)

    async def seat(self, position, user_id=1, **where):
        """A player who looks at a practice game from this position."""
        await shortcuts.practise(self.service, Actor(user_id), position)
        player = self.player(user_id, **where)
        await player.slash("board")
        return player

    async def stored(self, player):
        return await self.service.play.board(Actor(player.id))

    def messages(self):
        """What is still in the channels, private messages included."""
        return [Seen(dict(message)) for message in self.fake.messages.values()]

    def public_boards(self):
        return [seen for seen in self.messages() if seen.board and not seen.private]

    async def _finished(self, interaction):
        await asyncio.wait_for(self._done[int(interaction.payload["id"])].wait(), 120)
        self.clock.advance(milliseconds=1)

    @asynccontextmanager
    async def _logged_in(self):
        client = SpiderClient(self.service, Settings(), Metrics(), Limits(0, self.clock))
        client._connection.guild_ready_timeout = 0
        handle = client.dispatcher.handle

        async def handle_and_tell(interaction, *rest):
            await handle(interaction, *rest)
            self._done[interaction.id].set()

        client.dispatcher.handle = handle_and_tell
        async with client:
            await client.login(TOKEN)
            connection = asyncio.create_task(client.connect())
            await asyncio.wait_for(client.wait_until_ready(), 30)
            await until(lambda: not any(guild.unavailable for guild in client.guilds))
            yield client
        await connection
