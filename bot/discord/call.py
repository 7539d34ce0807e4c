"""What a command or a tap is handled with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import discord

from bot.core.board import Actor
from bot.core.limits import Limits
from bot.core.taps import Tap, UnknownButton
from bot.discord.board.edits import Edits
from bot.discord.board.live import LiveBoards
from bot.discord.locales import readers_of
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import Responder
from bot.service import Service
from data.records import Player
from patience.errors import Refusal
from patience.messages import Language, msg

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    interaction: discord.Interaction
    responder: Responder
    service: Service
    painter: Painter
    live: LiveBoards
    limits: Limits
    edits: Edits

    @property
    def actor(self) -> Actor:
        here, user = self.interaction, self.interaction.user
        return Actor(user.id, here.guild_id, user.global_name or user.name, here.permissions.manage_messages)

    @property
    def language(self) -> Language:
        """The player's language, for pictures and typed moves. A reply's text is translated when sent."""
        return self.responder.readers.player

    @property
    def values(self) -> list[str]:
        """What was chosen in a menu."""
        values = dict(self.interaction.data or {}).get("values")
        return [str(value) for value in values] if isinstance(values, list) else []

    @property
    def value(self) -> str:
        if not self.values:
            raise UnknownButton
        return self.values[0]

    @property
    def on_private_message(self) -> bool:
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    async def in_order(self, action: Awaitable[T]) -> T:
        """Run a quick action after this player's earlier ones."""
        async with self.limits.turn(self.actor.player):
            return await action

    async def wants_privacy(self, player: Player | None = None) -> bool:
        """Whether the player or the server keeps boards out of this channel."""
        if (player or await self.service.preferences.get(self.actor.player)).private:
            return True
        return not await self.allows_public()

    @property
    def has_an_audience(self) -> bool:
        """Whether anyone but the player could see a public reply."""
        return not (self.interaction.context.dm_channel or self._is_forced_private)

    @property
    def _is_forced_private(self) -> bool:
        """A user-installed app's replies are private in a server that has turned off Use External Apps."""
        here = self.interaction
        if here.guild_id is None or here.is_guild_integration() or here.client.get_guild(here.guild_id):
            return False
        return not (here.permissions.use_external_apps or here.permissions.administrator)

    def is_repeat(self, *request: object) -> bool:
        """Whether the player has just asked for the same thing here. The channel needn't see it twice."""
        return self.limits.is_asked_again((self.actor.player, self.interaction.channel_id, *request))

    async def allows_public(self) -> bool:
        """Whether the server lets games be seen in this channel."""
        if self._is_forced_private:
            return False
        guild, channel = self.interaction.guild_id, self.interaction.channel
        if guild is None:
            return True
        parent = channel.parent_id if isinstance(channel, discord.Thread) else None
        return await self.service.servers.allows_public_boards(guild, self.interaction.channel_id, parent)

    async def require_public(self, sharing: bool = False) -> None:
        """Refuse a post that is of no use unless others see it."""
        if self.interaction.context.dm_channel:
            raise Refusal(msg("Nobody else can see this DM. Do that in a server or a group DM."))
        if self._is_forced_private:
            raise Refusal(
                msg("Only you see my replies here. An admin can add me, or turn on Use External Apps.")
            )
        if await self.allows_public():
            return
        if sharing:
            raise Refusal(
                msg("This server keeps games out of this channel. Share it from one that allows them.")
            )
        raise Refusal(msg("This server keeps games out of this channel. Try one that allows them."))

    async def follow_chosen_languages(self) -> None:
        """Reload the chosen languages after a change, so that this call's reply already uses the new one."""
        await self.service.languages.refresh()
        self.responder.readers = readers_of(self.interaction, self.service.languages)

    async def close_question(self, text: str) -> None:
        """Replace a question and its buttons with what came of it."""
        await self.responder.update(Reply(text))


TapHandler: TypeAlias = Callable[[Call, Tap], Awaitable[None]]
