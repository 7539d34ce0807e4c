"""What the stand-in holds, and what a server's admin can do to it.

The bot starts as a member of server 200, which has channel 300.
"""

from collections import deque
from typing import Self

from bot.preview.standin import protocol, rest, server
from bot.preview.standin.gateway import Gateway
from bot.preview.standin.guilds import Channel, Guild, Role
from bot.preview.standin.interactions import Interaction
from bot.preview.standin.messages import MessageStore, Recent
from bot.preview.standin.protocol import POSTING, ApiError, Json

GUILD, CHANNEL = 200, 300


class StandIn:
    """As a context it listens on a free port of 127.0.0.1, at `url`."""

    def __init__(
        self,
        shards: int = 1,
        ack_deadline: float = 3.0,
        token_lifetime: float = 900.0,
        *,
        upload_limit: int = 10 << 20,
        history: int | None = None,
    ) -> None:
        """`history` bounds each record, for long runs."""
        self.shards, self.ack_deadline, self.token_lifetime = shards, ack_deadline, token_lifetime
        self.session_start_limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self.integration_types = [0, 1]  # installable to servers and to users
        self.names: dict[int, str] = {}  # display names by user id
        self.closed_dms: set[int] = set()  # users who take no DM from the bot
        self.store = MessageStore(history, upload_limit)
        self.messages, self.files = self.store.messages, self.store.files
        self.commands: dict[str, Json] = {}
        self.interactions: Recent[Interaction] = Recent(history)
        self.nonces: Recent[tuple[float, Json]] = Recent(history)
        self.posts: list[Json] = []  # messages that the bot sent to a channel or a DM by itself
        self.requests: deque[server.Request] | list[server.Request] = deque(maxlen=history) if history else []
        self.errors: list[tuple[str, str, int]] = []  # the method, path and code of each refusal
        self.channels = {CHANNEL: Channel(CHANNEL, GUILD)}
        self.guilds = {GUILD: Guild(GUILD, f"server{GUILD}", dict(self.channels))}  # the bot's
        self.gateway = Gateway(shards, self.guilds)

    async def __aenter__(self) -> Self:
        self._runner = await server.start(self)
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway_url = self.gateway.url = self.url.replace("http", "ws") + "/gateway"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    # What Discord does

    async def answer(self, request: server.Request) -> object:
        return rest.ROUTES[request.route][2](self, request)

    def refused(self, request: server.Request, error: ApiError) -> None:
        self.errors.append((request.method, request.path, error.code))

    async def deliver(self, interaction: Interaction) -> None:
        """Send an interaction to its shard; call it again to deliver one twice."""
        payload = interaction.payload
        await self._announce("INTERACTION_CREATE", payload, int(payload.get("guild_id", 0)))

    def user(self, user_id: int | str) -> Json:
        return protocol.user(user_id, self.names.get(int(user_id)))

    # What a server's admin does

    async def add_guild(
        self, guild_id: int, name: str | None = None, channels: list[int] | None = None
    ) -> None:
        guild = self.guilds[guild_id] = Guild(guild_id, name or f"server{guild_id}")
        for channel_id in channels or [guild_id + 100]:
            self.channels[channel_id] = guild.channels[channel_id] = Channel(channel_id, guild_id)
        await self._announce("GUILD_CREATE", guild.payload(), guild_id)

    async def remove_guild(self, guild_id: int) -> None:
        del self.guilds[guild_id]
        await self._announce("GUILD_DELETE", {"id": str(guild_id)}, guild_id)

    async def set_locale(self, locale: str, guild_id: int = GUILD) -> None:
        self.guilds[guild_id].locale = locale
        await self._announce("GUILD_UPDATE", self.guilds[guild_id].payload(), guild_id)

    async def add_role(
        self, role_id: int, name: str, guild_id: int = GUILD, mentionable: bool = True, **standing: int
    ) -> None:
        """`standing` is its `permissions` and `position`."""
        role = self.guilds[guild_id].roles[role_id] = Role(role_id, name, mentionable, **standing)
        await self._announce(
            "GUILD_ROLE_CREATE", {"guild_id": str(guild_id), "role": role.payload()}, guild_id
        )

    async def give_role(self, user_id: int, role_id: int, guild_id: int = GUILD) -> None:
        """Without the members intent, the bot hears only of its own roles."""
        guild = self.guilds[guild_id]
        guild.worn.add((user_id, role_id))
        if user_id == int(protocol.APP_ID):
            member = guild.member(user_id) | {"guild_id": str(guild_id), "user": self.user(user_id)}
            await self._announce("GUILD_MEMBER_UPDATE", member, guild_id)

    async def remove_member(self, user_id: int, guild_id: int = GUILD, ban: bool = False) -> None:
        """The bot hears only of a ban. They are back with their next command."""
        self.guilds[guild_id].departed.add(user_id)
        if ban:
            await self._announce(
                "GUILD_BAN_ADD", {"guild_id": str(guild_id), "user": self.user(user_id)}, guild_id
            )

    async def add_channel(
        self, channel_id: int, guild_id: int = GUILD, permissions: int = POSTING, name: str | None = None
    ) -> None:
        channel = self.channels[channel_id] = Channel(channel_id, guild_id, permissions, name)
        if guild_id in self.guilds:
            self.guilds[guild_id].channels[channel_id] = channel
            await self._announce("CHANNEL_CREATE", channel.payload(), guild_id)

    async def delete_channel(self, channel_id: int) -> None:
        channel = self.channels.pop(channel_id)
        assert channel.guild_id
        del self.guilds[channel.guild_id].channels[channel_id]
        await self._announce("CHANNEL_DELETE", channel.payload(), channel.guild_id)

    async def set_permissions(self, channel_id: int, permissions: int) -> None:
        """Set what the bot may do in a channel."""
        channel = self.channels[channel_id]
        channel.permissions = permissions
        await self._announce("CHANNEL_UPDATE", channel.payload(), channel.guild_id)

    async def _announce(self, event: str, data: Json, guild_id: int | None) -> None:
        await self.gateway.dispatch(event, data, self.gateway.shard_of(guild_id))
