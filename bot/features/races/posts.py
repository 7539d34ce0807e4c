"""Keeping the races' messages up to date. In one pass, a channel gets the changes of at most one race."""

import asyncio
import hashlib
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus

import aiohttp
import discord
import structlog

from bot.core.chores import repeat
from bot.discord.replies.outbox import Outbox, Undelivered
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import MESSAGE_GONE, REQUEST_SECONDS, Sent
from bot.discord.replies.uploads import Uploads
from bot.features.daily_post.poster import POSTS_AT_ONCE, is_ours
from bot.features.races.reply import race_post, start_notice, with_podium
from bot.features.races.standings import Standings
from bot.languages import language_for
from bot.service import Service
from data.queries.races import NO_MESSAGE, Race, Watched
from patience.messages import Language

log = structlog.get_logger(__name__)

PASS_SECONDS = 4
WAITS_AFTER_REFUSALS = [timedelta(minutes=minutes) for minutes in (0, 0.25, 1, 5, 30, 120, 360)]
"""They grow, as Discord bans an address for too many refused requests. The last wait is repeated."""
WAIT_AFTER_AN_OUTAGE = timedelta(seconds=15)
GIVE_UP_AFTER = timedelta(days=30)
"""This long after a race's close, only a tap on its post still brings that up to date."""
CHANNEL_GONE = 10003

_POST, _START_NOTICE, _FINAL_TABLE = "message_id", "start_notice_id", "final_table_id"
"""A race's three messages, by the fields that hold their ids."""


@dataclass
class _Progress:
    """How far this process has got with one race's messages."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    token: Sent | None = None
    version: tuple[int, int] | None = None
    """The race's version when its messages were last found up to date."""
    changes_at: datetime | None = None
    """When they will be out of date though nobody has played, as the race starts or closes."""
    tried_at: float = 0
    refusals: int = 0
    retry_at: datetime | None = None

    def has_token(self) -> bool:
        return self.token is not None and time.monotonic() < self.token.expires

    def is_behind(self, race: Watched, now: datetime) -> bool:
        if not race.closed_at and now >= min(race.closes_at, self.changes_at or race.closes_at):
            return True
        is_waiting = self.retry_at is not None and now < self.retry_at
        return not is_waiting and (race.closed_at is not None or race.version != self.version)


class RacePosts:
    def __init__(self, client: discord.AutoShardedClient, service: Service, painter: Painter) -> None:
        self._client, self._service, self._painter = client, service, painter
        self._uploads = Uploads()
        self._outbox = Outbox(client, self._uploads)
        self._races: defaultdict[int, _Progress] = defaultdict(_Progress)

    async def run(self) -> None:
        await self._client.wait_until_ready()
        await repeat(self._service.clock, PASS_SECONDS, self.catch_up, "couldn't look at the races")

    def turn(self, race_id: int) -> asyncio.Lock:
        """Hold it from reading a race until its post is written, so that an older state never lands last."""
        return self._races[race_id].turn

    async def reached(self, race: Race, token: Sent, editable: bool, says: Reply | None = None) -> None:
        """An interaction has brought a token for the post. `says` is what it has just written there."""
        progress = self._races[race.id]
        progress.token, progress.version, progress.refusals, progress.retry_at = token, None, 0, None
        race = await self._service.races.note(race, message_id=token.message_id, editable=editable)
        if says:
            await self._note_shown(race, token.message_id, says)

    async def catch_up(self) -> None:
        """Close the races that are due, and bring up to date the messages that are behind."""
        watched = [r for r in await self._service.races.watched() if is_ours(self._client, r.guild_id or 0)]
        now, ids = self._service.clock(), {race.id for race in watched}
        for race_id, progress in list(self._races.items()):
            if not (race_id in ids or progress.turn.locked() or progress.has_token()):
                del self._races[race_id]
        by_channel = defaultdict(list)
        for race in sorted(watched, key=lambda race: self._races[race.id].tried_at):
            if self._races[race.id].is_behind(race, now):
                by_channel[race.channel_id].append(race)
        channels = iter(by_channel.values())

        async def work() -> None:
            for behind in channels:
                for race in behind:
                    try:
                        if await self.refresh(race.id, race.version):
                            break
                    except Exception:
                        log.exception("couldn't bring a race's post up to date", race=race.id)

        await asyncio.gather(*(work() for _ in range(POSTS_AT_ONCE)))

    async def refresh(self, race_id: int, version: tuple[int, int] | None = None) -> bool:
        """Bring a race's messages up to date, and return whether that took a request to Discord."""
        progress, races = self._races[race_id], self._service.races
        async with progress.turn:
            tried_at, now = progress.tried_at, self._service.clock()
            standings = await races.standings(race_id)
            race = standings.race
            progress.changes_at = race.opens_at if now < race.opens_at else standings.closes_at
            if is_done := await self._write_messages(progress, standings):
                progress.version, progress.refusals, progress.retry_at = version, 0, None
            else:
                progress.version = None
            if race.closed_at and (is_done or now > race.closed_at + GIVE_UP_AFTER):
                await races.stop_watching(race)
            return progress.tried_at != tried_at

    async def _write_messages(self, progress: _Progress, standings: Standings) -> bool:
        """Send or edit each message that is behind. Returns False if any is to be tried again."""
        race, is_done = standings.race, True
        language = language_for(self._service.languages.servers.get(race.guild_id or 0) or race.locale)
        post = await race_post(self._service, standings, language)
        for which, reply in {_POST: post, _START_NOTICE: start_notice(race), _FINAL_TABLE: post}.items():
            message_id = getattr(race, which)
            token = progress.token if which == _POST and progress.has_token() else None
            if message_id is None:
                is_needed = self._is_time_for(which, race, standings)
            else:
                can_edit = message_id != NO_MESSAGE and (token or race.editable)
                is_needed = can_edit and _digest(message_id, reply) not in (race.post_digest or "").split()
            if not is_needed:
                continue
            progress.tried_at, shown = time.monotonic(), reply
            if which != _START_NOTICE and (token or self._outbox.permissions(race.channel_id).attach_files):
                shown = await with_podium(self._service, self._painter, reply, standings, language)
            try:
                if message_id is None:
                    sent = await self._outbox.post(race.channel_id, shown, language, f"{race.id}/{which}")
                    race = await self._service.races.note(race, **{which: (message_id := sent.id)})
                else:
                    await self._edit(race.channel_id, message_id, token, shown, language)
            except (discord.HTTPException, aiohttp.ClientError, OSError, Undelivered) as error:
                log.info("a race's message wasn't written", race=race.id, error=str(error))
                is_done &= await self._after_failure(progress, race, which, error, had_token=bool(token))
            else:
                race = await self._note_shown(race, message_id, reply)
        return is_done

    def _is_time_for(self, which: str, race: Race, standings: Standings) -> bool:
        """A scheduled race announces its start. It, and any event, posts its final table anew."""
        if not (race.message_id and race.editable):
            return False
        if which == _START_NOTICE:
            return bool(race.starts_at and not race.closed_at and self._service.clock() >= race.starts_at)
        return bool(race.closed_at and (race.starts_at or race.is_event) and standings.ranked)

    async def _edit(
        self, channel: int, message: int, token: Sent | None, reply: Reply, language: Language
    ) -> None:
        edit: Callable[..., Awaitable[object]]
        if token:
            edit = partial(token.webhook.edit_message, message)
        else:
            edit = self._client.get_partial_messageable(channel).get_partial_message(message).edit

        def request(shown: Reply) -> Awaitable[object]:
            fields = shown.for_editing(self._client, language)
            return edit(allowed_mentions=discord.AllowedMentions.none(), **fields)

        async with asyncio.timeout(REQUEST_SECONDS):
            await self._uploads.send(reply, request, channel)

    async def _after_failure(
        self, progress: _Progress, race: Race, which: str, error: Exception, had_token: bool
    ) -> bool:
        """Set the time of the next try, or return True if there is to be none."""
        now = self._service.clock()
        if not isinstance(error, discord.HTTPException) or _will_pass(error):
            progress.retry_at = now + WAIT_AFTER_AN_OUTAGE
        elif error.code in (MESSAGE_GONE, CHANNEL_GONE) or getattr(race, which) is None:
            await self._service.races.note(race, **{which: None if which == _POST else NO_MESSAGE})
            return True
        elif had_token:  # the channel is tried next
            progress.token = None
        else:
            progress.retry_at = (
                now + WAITS_AFTER_REFUSALS[min(progress.refusals, len(WAITS_AFTER_REFUSALS) - 1)]
            )
            progress.refusals += 1
        return False

    async def _note_shown(self, race: Race, message_id: int, reply: Reply) -> Race:
        others = [each for each in (race.post_digest or "").split() if not each.startswith(f"{message_id}:")]
        return await self._service.races.note(
            race, post_digest=" ".join([*others, _digest(message_id, reply)])
        )


def _digest(message_id: int, reply: Reply) -> str:
    return f"{message_id}:{hashlib.sha256(reply.text.encode()).hexdigest()[:16]}"


def _will_pass(error: discord.HTTPException) -> bool:
    return error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status == HTTPStatus.TOO_MANY_REQUESTS
