"""Messages that the bot sends by itself, outside any interaction."""

import asyncio
import hashlib
from dataclasses import replace
from http import HTTPStatus

import aiohttp
import discord

from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import REQUEST_SECONDS
from bot.discord.replies.uploads import Uploads
from patience.messages import Language

RETRY_SECONDS = (1, 4)
"""Retries come quickly, because Discord drops a duplicate (by its nonce) for only a few minutes."""


class Undelivered(Exception):
    """Discord is down or out of reach. It hasn't refused the message, so that can be sent again later."""


class Outbox:
    def __init__(self, client: discord.Client, uploads: Uploads) -> None:
        self._client, self._uploads = client, uploads

    def permissions(self, channel_id: int) -> discord.Permissions:
        """What the bot may do there. In a DM, or a channel that it hasn't seen yet, it tries anything."""
        channel = self._client.get_channel(channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
            return channel.permissions_for(channel.guild.me)
        return discord.Permissions.all()

    async def post(self, channel_id: int, reply: Reply, language: Language, occasion: str) -> discord.Message:
        """Send one message for `occasion`, however many tries it takes. A refusal raises HTTPException."""
        channel = self._client.get_partial_messageable(channel_id)
        nonce = hashlib.sha256(occasion.encode()).hexdigest()[:24]
        if not self.permissions(channel_id).attach_files:
            reply = replace(reply, picture=None)

        async def attempt() -> discord.Message:
            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    return await self._uploads.send(reply, request, channel_id)
            except discord.HTTPException as error:
                if error.status < 500 and error.status != HTTPStatus.TOO_MANY_REQUESTS:
                    raise
                raise Undelivered(str(error)) from error
            except (OSError, aiohttp.ClientError) as error:
                raise Undelivered(str(error) or type(error).__name__) from error

        async def request(shown: Reply) -> discord.Message:
            return await channel.send(nonce=nonce, **shown.for_sending(self._client, language))

        for seconds in RETRY_SECONDS:
            try:
                return await attempt()
            except Undelivered:
                await asyncio.sleep(seconds)
        return await attempt()
