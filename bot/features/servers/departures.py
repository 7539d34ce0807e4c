"""Deleting a server's settings some weeks after the bot is removed from it."""

from datetime import timedelta

import discord

from bot.core.chores import repeat
from bot.features.daily_post.poster import is_ours
from bot.service import Service
from data.queries import membership

KEPT_FOR = timedelta(days=30)
"""Long enough for a removal by mistake to cost nothing."""
CHECK_SECONDS = 3600
SERVERS_AT_ONCE = 500


async def note_removal(service: Service, guild: int) -> None:
    async with service.database.write(guild) as connection:
        await membership.note(connection, [guild], service.clock().date())


async def watch_departures(client: discord.AutoShardedClient, service: Service) -> None:
    await client.wait_until_ready()
    await repeat(
        service.clock, CHECK_SECONDS, lambda: check_departures(client, service), "couldn't check the servers"
    )


async def check_departures(client: discord.AutoShardedClient, service: Service) -> None:
    """Go by the servers that the bot is in now, as Discord tells of no removal while the bot is down."""
    today = service.clock().date()
    async with service.database.read() as connection:
        last_days = await membership.not_seen_on(connection, today)
    present = [guild for guild in last_days if client.get_guild(guild)]
    for start in range(0, len(present), SERVERS_AT_ONCE):
        async with service.database.write() as connection:
            await membership.note(connection, present[start : start + SERVERS_AT_ONCE], today)
    for guild, last in last_days.items():
        if last and today - last >= KEPT_FOR and is_ours(client, guild) and not client.get_guild(guild):
            await service.servers.delete(guild)
