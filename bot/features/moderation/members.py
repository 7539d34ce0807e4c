"""Asking Discord whether players are still in a server. Without the members intent it tells nobody."""

import asyncio
from collections.abc import Collection

import aiohttp
import discord
import structlog

from bot.service import Service

log = structlog.get_logger(__name__)

WAIT_SECONDS = 0.5
"""An answer that comes later counts from the next ranking on."""
_UNKNOWN_MEMBER, _UNKNOWN_USER = 10007, 10013
_asking: set[asyncio.Task[bool]] = set()


async def anyone_came_or_went(
    client: discord.Client, service: Service, guild_id: int, players: Collection[int]
) -> bool:
    """Check the players who are about to be named. Only a bot that is a member of the server can."""
    if not (guild := client.get_guild(guild_id)):
        return False
    unknown = await service.moderation.to_ask_about(guild_id, players)
    tasks = [asyncio.create_task(_ask(guild, service, player)) for player in unknown]
    for task in tasks:
        _asking.add(task)
        task.add_done_callback(_asking.discard)
    return bool(tasks) and any(task.result() for task in (await asyncio.wait(tasks, timeout=WAIT_SECONDS))[0])


async def _ask(guild: discord.Guild, service: Service, player: int) -> bool:
    try:
        await guild.fetch_member(player)
    except (discord.HTTPException, OSError, aiohttp.ClientError) as error:
        if isinstance(error, discord.NotFound) and error.code in (_UNKNOWN_MEMBER, _UNKNOWN_USER):
            return await service.moderation.note_membership(guild.id, player, is_member=False)
        log.info("couldn't ask about a member", server=guild.id, error=str(error))
        return False
    return await service.moderation.note_membership(guild.id, player, is_member=True)
