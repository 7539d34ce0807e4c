"""What discord.py's public interface can't do: independent shards, Entry Point commands, and roles by id.

pyproject.toml caps its version for these, and tests/discord/test_internals.py fails when one moves.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, cast

import discord
import yarl
from discord.http import Route
from discord.shard import EventItem, EventType

_COMMANDS = "/applications/{application_id}/commands"


class IndependentShards(discord.AutoShardedClient):
    """Each shard reconnects in a task of its own.

    discord.py reconnects them one after another, and calls its only hook inside a 60 s time-out with the
    socket already open. A shard that waited there would keep every other from resuming.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._reconnecting: set[asyncio.Task[None]] = set()

    async def before_first_login(self, shards: int) -> None:
        """May take any time."""

    async def before_another_login(self, shard_id: int) -> None:
        """May take any time. It isn't called for a resume."""

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        if initial:
            await self.before_first_login(len(self.shard_ids or range(self.shard_count)))
        # discord.py calls this again after a failure, so a shard may be taken over twice, to no harm.
        await super().launch_shard(gateway, shard_id, initial=initial)
        shard = self.shards[shard_id]._parent
        enqueue = shard._queue_put

        def take_over(event: EventItem) -> None:
            if event.type == EventType.resume:
                self._start(lambda: shard.reidentify(cast(Any, event.error)))
            elif event.type in (EventType.identify, EventType.reconnect):
                self._start(log_in_again)
            else:
                enqueue(event)

        async def log_in_again() -> None:
            await self.before_another_login(shard_id)
            # Unlike `reconnect`, this survives a session that is refused at once.
            await shard.reidentify(discord.gateway.ReconnectWebSocket(shard_id, resume=False))

        shard._queue_put = take_over

    async def close(self) -> None:
        for task in self._reconnecting:
            task.cancel()
        await super().close()

    def _start(self, reconnect: Callable[[], Awaitable[None]]) -> None:
        task = asyncio.ensure_future(reconnect())
        self._reconnecting.add(task)
        task.add_done_callback(self._reconnecting.discard)


async def fetch_commands(client: discord.Client) -> list[dict[str, Any]]:
    """As Discord describes them. `CommandTree.fetch_commands` drops an Entry Point command's handler."""
    route = Route("GET", _COMMANDS, application_id=client.application_id)
    return list(await client.http.request(route, params={"with_localizations": "true"}))


async def overwrite_commands(client: discord.Client, commands: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """`CommandTree.sync` can't include an Entry Point command."""
    route = Route("PUT", _COMMANDS, application_id=client.application_id)
    return list(await client.http.request(route, json=commands))


async def set_role(client: discord.Client, guild: int, player: int, role: int, held: bool) -> None:
    """`Member.add_roles` needs the member, which would cost a request, as the bot keeps no list of them."""
    change = client.http.add_role if held else client.http.remove_role
    await change(guild, player, role, reason="Season champion")
