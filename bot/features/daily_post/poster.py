"""Each server's daily post."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import aiohttp
import discord
import structlog

from bot.core.chores import Chore, repeat
from bot.core.controls import Button
from bot.core.markup import time_left
from bot.core.taps import Action, Tap
from bot.discord.locales import server_language
from bot.discord.replies.outbox import Outbox, Undelivered
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import MAX_CONTENT, MAX_EMBED, Picture, Reply, in_rows
from bot.discord.replies.responder import REQUEST_SECONDS
from bot.discord.replies.uploads import Uploads
from bot.features.daily.buttons import play_button
from bot.features.daily_post.service import MOST_NAMED, PODIUM, DailyPost, Posts
from bot.features.daily_post.words import post_lines
from bot.features.moderation.members import anyone_came_or_went
from bot.features.rankings.podiums import podium_picture
from bot.features.rankings.words import has_won, month_name
from bot.service import Service
from data.days import DAY, day_in, end_of, month_of
from data.queries.posts import Posted
from data.records import PostProblem, Server
from patience.games import GAMES
from patience.messages import Language, dated, joined, msg

log = structlog.get_logger(__name__)

POST_PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True)
"""What a post can't do without. Its picture is left out where the bot may not attach one."""
INVITE_PERMISSIONS = POST_PERMISSIONS | discord.Permissions(attach_files=True)
CHECK_SECONDS = 15
EDIT_SECONDS = 30
"""No post is edited more often than this, however many play."""
POSTS_AT_ONCE = 8
"""Enough to keep up with `pace` on a slow line. No more than these are in doubt after a crash."""


class Poster:
    def __init__(
        self, client: discord.AutoShardedClient, service: Service, painter: Painter | None = None
    ) -> None:
        self._client, self._service, self._uploads = client, service, Uploads()
        self._outbox = Outbox(client, self._uploads)
        self._painter, self._posts = painter or Painter(), Posts(service.core)
        self._shown: dict[Posted, list[object]] = {}
        """The posts that are known to be up to date, with the figures from which they were made."""

    async def run(self) -> None:
        clock = self._service.clock
        await asyncio.gather(
            repeat(clock, CHECK_SECONDS, self.post_what_is_due, "couldn't look for daily posts"),
            repeat(clock, EDIT_SECONDS, self.edit_what_has_changed, "couldn't look for posts to edit"),
        )

    async def post_what_is_due(self) -> None:
        due = [(server.id, partial(self._post, server)) for server in await self._posts.due()]
        await self._each(due, "daily post failed")

    async def edit_what_has_changed(self) -> None:
        live = await self._posts.live()
        self._shown = {
            posted: figures for posted, figures in self._shown.items() if live.get(posted) == figures
        }
        changed = [(it.guild_id, partial(self._edit, it, live[it])) for it in live if it not in self._shown]
        await self._each(changed, "couldn't edit a daily post")

    async def _each(self, jobs: Sequence[tuple[int, Chore]], failure: str) -> None:
        ours = ((guild, job) for guild, job in jobs if is_ours(self._client, guild))

        async def work() -> None:
            for guild, job in ours:
                try:
                    await job()
                except Exception:
                    log.exception(failure, server=guild)

        await asyncio.gather(*(work() for _ in range(POSTS_AT_ONCE)))

    async def _post(self, server: Server) -> None:
        day, channel = day_in(server.timezone, self._service.clock()), server.post_channel
        post = await self._posts.compile(server, day)
        if await anyone_came_or_went(self._client, self._service, server.id, post.winners):
            post = await self._posts.compile(server, day)
        if not channel or not await self._posts.claim(server, day):
            return
        try:
            reply, language, digest = await self._compose(server, channel, post)
            reply = replace(reply, picture=await self._podium(channel, post, language))
            sent = await self._outbox.post(channel, reply, language, f"{server.id}/{day}")
        except discord.HTTPException as error:
            problem = self._problem(server, error)
            log.warning("daily post stopped until /server mends it", server=server.id, problem=str(problem))
            await self._posts.fail(server.id, problem)
        except Exception as error:
            await self._posts.fail(server.id, None)
            if not isinstance(error, Undelivered):
                raise
            log.warning("a daily post waits for the next pass", server=server.id, error=str(error))
        else:
            await self._posts.confirm(
                Posted(server.id, day, channel, sent.id, digest), bool(post.final_table)
            )

    async def _edit(self, posted: Posted, figures: list[object]) -> None:
        server = await self._service.servers.get(posted.guild_id)
        post = await self._posts.compile(server, posted.day)
        reply, language, digest = await self._compose(server, posted.channel, post)
        # After a restore, the message can be an earlier day's.
        if digest != posted.digest and posted.digest.startswith(str(posted.day)):
            reply = replace(reply, picture=await self._podium(posted.channel, post, language))
            message = self._client.get_partial_messageable(posted.channel).get_partial_message(posted.message)

            async def request(shown: Reply) -> None:
                await message.edit(**shown.for_editing(self._client, language))

            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    await self._uploads.send(reply, request, posted.channel)
            except (discord.HTTPException, OSError, aiohttp.ClientError) as error:
                log.info("a daily post wasn't edited", server=server.id, error=str(error))
                if isinstance(error, discord.NotFound | discord.Forbidden):
                    await self._posts.note_edit(posted, None)
                return
            await self._posts.note_edit(posted, digest)
            posted = posted._replace(digest=digest)
        self._shown[posted] = figures

    async def _compose(self, server: Server, channel: int, post: DailyPost) -> tuple[Reply, Language, str]:
        """The post without its picture, and its day with a digest of its text."""
        language = server_language(self._client, server.id, self._service.languages)
        names = await self._service.preferences.shown_names(post.named)
        # A longer text needs an embed, where no mention pings.
        room = (
            MAX_EMBED
            if self._outbox.permissions(channel).embed_links and not server.post_role
            else MAX_CONTENT
        )
        reply = next(it for it in _ever_shorter(post, names, server) if len(language.say(it.text)) <= room)
        return reply, language, f"{post.day} {hashlib.sha256(language.say(reply.text).encode()).hexdigest()}"

    async def _podium(self, channel: int, post: DailyPost, language: Language) -> Picture | None:
        """Of the season that has just ended, or else of the most tried game that anyone won."""
        if not self._outbox.permissions(channel).attach_files:
            return None
        if post.final_table:
            title, placed = month_name(month_of(post.day) - DAY), post.final_table
        elif key := next(
            (key for key, podium in post.podiums.items() if podium and has_won(podium[0].figure)), None
        ):
            title, placed = (
                joined(" · ", [GAMES[key].title, dated(post.day - DAY, "MMMd", "%d %b")]),
                post.podiums[key],
            )
        else:
            return None
        return await podium_picture(self._service, self._painter, title, placed, language)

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


def _ever_shorter(post: DailyPost, names: dict[int, str], server: Server) -> Iterator[Reply]:
    """Lower places go first, then names within a shared place, and last the least tried games."""
    for places, most in ((PODIUM, MOST_NAMED), (1, MOST_NAMED), (1, 10), (1, 3)):
        yield _reply(post, names, server, places, most)
    for games in reversed(range(len(post.tries) + 1)):
        shorter = replace(
            post,
            tries=dict(list(post.tries.items())[:games]),
            final_table=post.final_table if games else post.champions,
        )
        yield _reply(shorter, names, server, 1, 1)


def _reply(post: DailyPost, names: dict[int, str], server: Server, places: int, most: int) -> Reply:
    role, closes = server.post_role, time_left(end_of(post.day, server.timezone))
    heading, *lines = post_lines(post, names, closes, places, most)
    text = joined("\n", [joined(" ", [f"<@&{role}>" if role else "", heading]), *lines])
    pings = discord.AllowedMentions(roles=[discord.Object(role)]) if role else None
    buttons = [play_button(key, msg("Play {game}", game=GAMES[key].title)) for key in post.keys]
    buttons.append(Button(msg("Today's puzzle"), Tap(Action.PUZZLE).with_arguments("daily")))
    return Reply(text, in_rows(buttons), private=False, shared=True, pings=pings)
