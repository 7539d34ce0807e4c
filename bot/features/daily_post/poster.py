"""Each server's daily post."""

import asyncio
from dataclasses import replace

import discord
import structlog

from bot.core.chores import repeat
from bot.core.controls import Button, Colour
from bot.core.markup import time_left
from bot.core.taps import Action, Tap
from bot.discord.locales import server_language
from bot.discord.replies.outbox import Outbox, Undelivered
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import MAX_CONTENT, Picture, Reply, in_rows
from bot.discord.replies.uploads import Uploads
from bot.features.daily_post.contents import PODIUM, DailyPost
from bot.features.daily_post.words import post_lines
from bot.features.rankings.podiums import podium_picture
from bot.service import Service
from data.days import DAY, end_of
from data.records import PostProblem, Server
from patience.games import GAMES
from patience.messages import Language, dated, joined, msg

log = structlog.get_logger(__name__)

POST_PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True)
"""What a post can't do without. Its picture is left out where the bot may not attach one."""
INVITE_PERMISSIONS = POST_PERMISSIONS | discord.Permissions(attach_files=True)
CHECK_SECONDS = 15
POSTS_AT_ONCE = 8
"""Enough to keep up with `pace` on a slow line. No more than these are in doubt after a crash."""


class Poster:
    def __init__(
        self, client: discord.AutoShardedClient, service: Service, painter: Painter | None = None
    ) -> None:
        self._client, self._service, self._outbox = client, service, Outbox(client, Uploads())
        self._painter = painter or Painter()

    async def run(self) -> None:
        await repeat(
            self._service.clock, CHECK_SECONDS, self.post_what_is_due, "couldn't look for daily posts"
        )

    async def post_what_is_due(self) -> None:
        due = (each for each in await self._service.servers.due_for_post() if is_ours(self._client, each.id))

        async def work() -> None:
            for server in due:
                try:
                    await self._post(server)
                except Exception:
                    log.exception("daily post failed", server=server.id)

        await asyncio.gather(*(work() for _ in range(POSTS_AT_ONCE)))

    async def _post(self, server: Server) -> None:
        if not server.post_channel or not (post := await self._service.servers.claim_post(server)):
            return
        try:
            problem = await self._send(server, server.post_channel, post)
        except Exception as error:
            await self._service.servers.postpone_post(server.id)
            if not isinstance(error, Undelivered):
                raise
            log.warning("a daily post waits for the next pass", server=server.id, error=str(error))
        else:
            await self._service.servers.settle_post(server.id, problem)

    async def _send(self, server: Server, channel: int, post: DailyPost) -> PostProblem | None:
        language = server_language(self._client, server.id, self._service.languages)
        named = {win.player_id for podium in post.podiums.values() for win in podium}
        names = await self._service.preferences.shown_names(
            named | {each.player for each in post.leaders + post.champions}
        )
        allowed, role = self._outbox.permissions(channel), server.post_role
        fitted = post if allowed.embed_links and not role else _shortened(post, names, language, role)
        reply = _reply(fitted, names, role)
        if allowed.attach_files:
            reply = replace(reply, picture=await self._podium(post, language))
        try:
            await self._outbox.post(channel, reply, language, f"{server.id}/{post.day}")
        except discord.HTTPException as error:
            problem = self._problem(server, error)
            log.warning("daily post stopped until /server mends it", server=server.id, problem=str(problem))
            return problem
        return None

    async def _podium(self, post: DailyPost, language: Language) -> Picture | None:
        """Of the most tried game that anyone won."""
        if not (key := next((key for key, podium in post.podiums.items() if podium), None)):
            return None
        title = joined(" · ", [GAMES[key].title, dated(post.day - DAY, "MMMd", "%d %b")])
        return await podium_picture(self._service, self._painter, title, post.placed(key), language)

    def _problem(self, server: Server, error: discord.HTTPException) -> PostProblem:
        if isinstance(error, discord.NotFound):
            return PostProblem.CHANNEL_GONE
        if not isinstance(error, discord.Forbidden):
            return PostProblem.REFUSED
        left = self._client.is_ready() and not self._client.get_guild(server.id)
        return PostProblem.NOT_A_MEMBER if left and error.code == 50001 else PostProblem.NO_PERMISSION


def is_ours(client: discord.AutoShardedClient, guild: int) -> bool:
    """Whether this process has that server's shard. DMs are on shard 0."""
    ids, count = client.shard_ids, client.shard_count
    return not (ids and count) or (guild >> 22) % count in ids


def play_button(key: str, label: str) -> Button:
    """Opens today's daily for whoever taps it."""
    return Button(label, Tap(Action.DAILY).with_arguments(key), Colour.BLUE)


def _shortened(post: DailyPost, names: dict[int, str], language: Language, role: int | None) -> DailyPost:
    """A longer text would need an embed, where no mention pings. So the podiums lose places until it fits."""
    for places in range(PODIUM - 1, 0, -1):
        if len(language.say(_reply(post, names, role).text)) > MAX_CONTENT:
            post = replace(post, podiums={key: podium[:places] for key, podium in post.podiums.items()})
    while len(language.say(_reply(post, names, role).text)) > MAX_CONTENT:
        post = replace(post, tries=dict(list(post.tries.items())[:-1]))
    return post


def _reply(post: DailyPost, names: dict[int, str], role: int | None) -> Reply:
    heading, *lines = post_lines(post, names, time_left(end_of(post.day)))
    text = joined("\n", [joined(" ", [f"<@&{role}>" if role else "", heading]), *lines])
    pings = discord.AllowedMentions(roles=[discord.Object(role)]) if role else None
    buttons = [play_button(key, msg("Play {game}", game=GAMES[key].title)) for key in post.keys]
    return Reply(text, in_rows(buttons), private=False, shared=True, pings=pings)
