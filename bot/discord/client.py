"""The Discord client: what it asks Discord for, and where each interaction goes."""

from functools import partial

import discord
import structlog
from discord import app_commands

from bot.core.limits import Limits
from bot.core.taps import ANYONE, Action, read_tap
from bot.discord.call import Call
from bot.discord.dispatch import Dispatcher
from bot.discord.features import COMMANDS, TAPS
from bot.discord.gateway.certificates import TrustingTheSystem
from bot.discord.gateway.internals import IndependentShards
from bot.discord.gateway.logins import Logins, wait_if_logins_are_low
from bot.discord.gateway.requests import paced_requests
from bot.discord.gateway.sync import sync_commands
from bot.discord.locales import Descriptions
from bot.discord.replies.refusals import bystander_reply
from bot.features.daily_post.poster import INVITE_PERMISSIONS, Poster
from bot.features.races.posts import RacePosts
from bot.features.servers.departures import note_removal
from bot.monitoring import Metrics
from bot.service import Service
from bot.settings import Settings
from patience.errors import Refusal
from patience.messages import msg

log = structlog.get_logger(__name__)

# The bot doesn't use voice, so silence discord.py's warnings about missing voice libraries.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class SpiderClient(TrustingTheSystem, IndependentShards):
    def __init__(self, service: Service, settings: Settings, metrics: Metrics, limits: Limits) -> None:
        ids, count = settings.shard_ids, settings.shard_count
        super().__init__(
            intents=discord.Intents(guilds=True, moderation=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            activity=discord.Game("/new"),
            shard_count=count,
            shard_ids=list(ids) if ids else None,
            http_trace=paced_requests(share=len(ids) / count if ids and count else 1),
        )
        self.service, self._logins = service, Logins()
        self.dispatcher = Dispatcher(service, limits, metrics)
        self.poster = Poster(self, service, self.dispatcher.painter)
        self.race_posts = RacePosts(self, service, self.dispatcher.painter)
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        )
        self.command_ids: dict[str, int] = {}
        self.tree.error(self._on_command_error)
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await self.service.languages.refresh()
        self.dispatcher.painter.warm_up()
        await self.tree.set_translator(Descriptions())
        self.command_ids = await sync_commands(self.tree, self.service.database)
        assert self.application_id
        link = discord.utils.oauth_url(self.application_id, permissions=INVITE_PERMISSIONS)
        log.info(f"Invite the bot to a server: {link}")

    async def before_first_login(self, shards: int) -> None:
        await wait_if_logins_are_low(await self.fetch_session_start_limits(), shards)

    async def before_another_login(self, shard_id: int) -> None:
        await self._logins.back_off(shard_id)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await self._logins.about_to_send(shard_id)

    async def on_ready(self) -> None:
        log.info("ready", servers=len(self.guilds), shards=sorted(self.shards))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await note_removal(self.service, guild.id)

    async def on_member_ban(self, guild: discord.Guild, user: discord.User | discord.Member) -> None:
        await self.service.moderation.note_membership(guild.id, user.id, is_member=False)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            custom_id = str(dict(interaction.data or {}).get("custom_id"))
            await self.dispatcher.handle(interaction, "tap", partial(_route, custom_id=custom_id))

    async def close(self) -> None:
        await super().close()
        await self.dispatcher.painter.close()

    async def _on_command_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Reached when Discord still shows a command or a choice of another release."""

        async def refuse(_: Call) -> None:
            raise Refusal(msg("I don't know that command or option. Type it again, or see /help."))

        log.warning("unknown command or option", error=type(error).__name__)
        await self.dispatcher.handle(interaction, "unknown", refuse)


async def _route(call: Call, custom_id: str) -> None:
    tap = read_tap(custom_id)
    if tap.owner in (ANYONE, call.actor.player) or tap.action is Action.RANKS:
        await TAPS[tap.action](call, tap)
    else:
        await call.responder.send(bystander_reply(call.actor.player))
