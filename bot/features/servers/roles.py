"""The role that passes to each season's champion."""

import discord
import structlog
from cachetools import TTLCache

from bot.core.chores import repeat
from bot.discord.gateway.internals import set_role
from bot.features.moderation.members import anyone_came_or_went
from bot.features.rankings.seasons import Seasons
from bot.service import Service
from data.days import DAY, day_in, month_of
from data.queries import role_holders
from data.queries.seasons import ANY_GAME, Span
from data.records import Server
from patience.errors import Refusal
from patience.messages import msg

log = structlog.get_logger(__name__)

CHECK_SECONDS = 60
RECHECK_SECONDS = 600
"""Within a month, only moderation or a departure changes the champion."""
MOST_SERVERS = 100_000
_POWERS = discord.Permissions.elevated() | discord.Permissions(
    deafen_members=True,
    manage_events=True,
    manage_nicknames=True,
    mention_everyone=True,
    move_members=True,
    mute_members=True,
    pin_messages=True,
    view_audit_log=True,
    view_guild_insights=True,
)


def obstacle(guild: discord.Guild | None, role_id: int) -> str:
    """Why the bot won't give that role; empty if it will."""
    if not guild or not (role := guild.get_role(role_id)):
        return msg("I can't find that role. I have to be a member of this server.")
    in_channels = (channel.overwrites_for(role).pair()[0] for channel in guild.channels)
    if any(permissions & _POWERS for permissions in (role.permissions, *in_channels)):
        return msg(
            "That role can manage or moderate, so no game may award it. Choose one without such permissions."
        )
    if not (guild.me.guild_permissions.manage_roles and role.is_assignable()):
        return msg("I can't give that role. I need Manage Roles, and a role of my own above it.")
    return ""


def checked_for(interaction: discord.Interaction, role_id: int) -> int:
    """Refuse a role that the bot won't give, or that this admin couldn't give by hand."""
    guild, admin = interaction.client.get_guild(interaction.guild_id or 0), interaction.user
    if why_not := obstacle(guild, role_id):
        raise Refusal(why_not)
    role = guild and guild.get_role(role_id)
    assert guild and role and isinstance(admin, discord.Member)
    may_manage = interaction.permissions.manage_roles or interaction.permissions.administrator
    if admin.id != guild.owner_id and not (may_manage and admin.top_role > role):
        raise Refusal(
            msg("You couldn't give that role yourself. That takes Manage Roles, and a role above it.")
        )
    return role_id


class Crowning:
    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client, self._service, self._seasons = client, service, Seasons(service.core)
        self._done = TTLCache[object, None](
            MOST_SERVERS, RECHECK_SECONDS, lambda: service.clock().timestamp()
        )

    async def run(self) -> None:
        await self._client.wait_until_ready()
        await repeat(
            self._service.clock, CHECK_SECONDS, self.pass_roles, "couldn't pass the champions' roles"
        )

    async def pass_roles(self) -> None:
        async with self._service.database.read() as connection:
            servers = await role_holders.servers_with_a_role(connection)
        for server in servers:
            today = day_in(server.timezone, self._service.clock())
            occasion = server.id, server.champion_role, month_of(today)
            if occasion not in self._done and (guild := self._client.get_guild(server.id)):
                self._done[occasion] = None
                await self._crown(
                    guild, server, Span(server.id, ANY_GAME, month_of(month_of(today) - DAY), today)
                )

    async def _crown(self, guild: discord.Guild, server: Server, since_last_month: Span) -> None:
        role, wanted = server.champion_role, set[tuple[int, int]]()
        if role and not obstacle(guild, role):  # asked again, as the role may have gained permissions
            champions = await self._champions(since_last_month)
            if await anyone_came_or_went(self._client, self._service, guild.id, champions):
                champions = await self._champions(since_last_month)
            wanted = {(player, role) for player in champions}
        async with self._service.database.read() as connection:
            held = await role_holders.of_server(connection, guild.id)
        for holder in sorted(held ^ wanted, key=wanted.__contains__):
            await self._change(guild.id, *holder, gives=holder in wanted)

    async def _champions(self, span: Span) -> list[int]:
        return [player for month in await self._seasons.champions(span) for player in month.players]

    async def _change(self, guild: int, player: int, role: int, gives: bool) -> None:
        try:
            await set_role(self._client, guild, player, role, held=gives)
        except discord.HTTPException as error:
            log.info("a champion's role didn't pass", server=guild, code=error.code)
            if gives or not isinstance(error, discord.NotFound):
                return
        async with self._service.database.write(guild) as connection:
            await role_holders.note(connection, guild, player, role, holds=gives)
