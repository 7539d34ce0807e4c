"""Keeping the races' posts up to date. Moves are gathered: a channel gets at most one edit in a pass."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from http import HTTPStatus

import aiohttp
import discord
import structlog

from bot.core.chores import repeat
from bot.discord.replies.outbox import Outbox
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import MESSAGE_GONE, REQUEST_SECONDS, Sent
from bot.discord.replies.uploads import Uploads
from bot.features.daily_post.poster import POSTS_AT_ONCE, is_ours
from bot.features.races.reply import race_reply
from bot.features.races.results import Standings
from bot.languages import language_for
from bot.service import Service
from data.queries.races import Race, Watched

log = structlog.get_logger(__name__)

PASS_SECONDS = 4


@dataclass
class _Post:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held from reading the race until its edit is done, so that an older state never lands last."""
    token: Sent | None = None
    version: tuple[int, int] | None = None
    text: str = ""
    tried_at: float = 0


class RacePosts:
    def __init__(self, client: discord.AutoShardedClient, service: Service, painter: Painter) -> None:
        self._client, self._service, self._painter = client, service, painter
        self._uploads = Uploads()
        self._outbox = Outbox(client, self._uploads)
        self._posts: dict[int, _Post] = {}

    async def run(self) -> None:
        await self._client.wait_until_ready()
        await repeat(self._service.clock, PASS_SECONDS, self.catch_up, "couldn't look at the races")

    async def reachable(self, race: Race, token: Sent, editable: bool, text: str = "") -> None:
        """An interaction has brought a token for the post. With `text`, that is what the post says now."""
        post = self._post(race.id)
        post.token, post.version, post.text = token, None, text or post.text
        await self._service.races.set_post(race, token.message_id, editable)

    def turn(self, race_id: int) -> asyncio.Lock:
        return self._post(race_id).turn

    def shown(self, race_id: int, text: str) -> None:
        self._post(race_id).text = text

    async def catch_up(self) -> None:
        """Close what is due, and edit the posts that are behind, those that have waited longest first."""
        watched = [r for r in await self._service.races.watched() if is_ours(self._client, r.guild_id or 0)]
        now, kept = self._service.clock(), {race.id for race in watched}
        self._posts = {key: post for key, post in self._posts.items() if key in kept or _in_use(post)}
        behind = [
            race
            for race in watched
            if race.closed_at or race.closes_at <= now or race.version != self._post(race.id).version
        ]
        behind.sort(key=lambda race: self._post(race.id).tried_at, reverse=True)
        due = iter({race.channel_id: race for race in behind}.values())

        async def work() -> None:
            for race in due:
                try:
                    await self.refresh(race.id, race)
                except Exception:
                    log.exception("couldn't bring a race's post up to date", race=race.id)

        await asyncio.gather(*(work() for _ in range(POSTS_AT_ONCE)))

    async def refresh(self, race_id: int, seen: Watched | None = None) -> None:
        post = self._post(race_id)
        async with post.turn:
            post.tried_at = time.monotonic()
            standings = await self._service.races.standings(race_id)
            if await self._show(post, standings):
                post.version = seen.version if seen else None
                if standings.race.closed_at:
                    await self._service.races.stop_watching(standings.race)

    async def _show(self, post: _Post, standings: Standings) -> bool:
        """False if it is worth trying again."""
        race, token = standings.race, post.token if _has_token(post) else None
        if not (race.message_id and (token or race.editable)):
            return True
        language = language_for(self._service.languages.servers.get(race.guild_id or 0) or race.locale)
        reply = await race_reply(self._service, self._painter, standings, language)
        if reply.text == post.text:
            return True
        if not (token or self._outbox.permissions(race.channel_id).attach_files):
            reply = replace(reply, picture=None)
        edit = self._editor(race.channel_id, race.message_id, token)

        def request(shown: Reply) -> Awaitable[object]:
            return edit(
                allowed_mentions=discord.AllowedMentions.none(), **shown.for_editing(self._client, language)
            )

        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                await self._uploads.send(reply, request, race.channel_id)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.info("a race's post wasn't edited", race=race.id, error=str(error))
            await self._give_up_if_refused(post, race, error, with_token=token is not None)
            return False
        post.text = reply.text
        return True

    def _editor(self, channel: int, message: int, token: Sent | None) -> Callable[..., Awaitable[object]]:
        if token:
            return lambda **fields: token.webhook.edit_message(message, **fields)
        return self._client.get_partial_messageable(channel).get_partial_message(message).edit

    async def _give_up_if_refused(self, post: _Post, race: Race, error: Exception, with_token: bool) -> None:
        """Discord bans an address for too many refusals. A tap on the post makes it reachable again."""
        if not isinstance(error, discord.HTTPException):
            return
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status == HTTPStatus.TOO_MANY_REQUESTS:
            return
        post.token = None
        if not with_token or error.code == MESSAGE_GONE:
            await self._service.races.set_post(race, race.message_id, editable=False)

    def _post(self, race_id: int) -> _Post:
        return self._posts.setdefault(race_id, _Post())


def _has_token(post: _Post) -> bool:
    return post.token is not None and time.monotonic() < post.token.expires


def _in_use(post: _Post) -> bool:
    return post.turn.locked() or _has_token(post)
