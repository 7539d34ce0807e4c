"""Pictures on their way to Discord, which may refuse them or take them slowly."""

import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from http import HTTPStatus
from typing import NamedTuple, TypeVar

import discord
import structlog
from cachetools import LRUCache

from bot.core.markup import code_block, small
from bot.discord.replies.reply import Reply
from patience.messages import joined, msg

log = structlog.get_logger(__name__)

T = TypeVar("T")

SLOW_SECONDS = 2
SLOW_IN_A_ROW = 2
"""After so many slow uploads, each answer is acknowledged before its picture is sent."""
REFUSED_IN_A_ROW = 3
PAUSE_SECONDS = 60
"""The pause between uploads after REFUSED_IN_A_ROW refusals, as Discord bans an address for too many 403s."""
REMEMBERED = 1000

_TOO_LARGE = msg("Discord found the picture too large, so here it is as text.")
_REASONS = {
    400001: msg("Discord has limited uploads in this server, so pictures come as text for now."),
    20009: msg("Discord's content filter refused the picture, so here it is as text."),
    40005: _TOO_LARGE,
}


class _Refusals(NamedTuple):
    in_a_row: int = 0
    next_try: float = 0


class Uploads:
    def __init__(self) -> None:
        self._refusals: LRUCache[Hashable, _Refusals] = LRUCache(REMEMBERED)
        self._slow_in_a_row = 0

    @property
    def are_slow(self) -> bool:
        return self._slow_in_a_row >= SLOW_IN_A_ROW

    async def send(self, reply: Reply, request: Callable[[Reply], Awaitable[T]], reader: Hashable) -> T:
        """Make `request(reply)`, or if its picture is refused, the same request with the picture as text.

        `reader` is a player in a server, or a channel. They are told why once, until a picture gets through.
        """
        if not reply.picture:
            return await request(reply)
        key, began = (reader, reply.picture.name), time.monotonic()
        refusals = self._refusals.get(key, _Refusals())
        if began < refusals.next_try:
            return await request(_as_text(reply))
        try:
            result = await request(reply)
        except discord.HTTPException as error:
            too_large = error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            if not (reason := _TOO_LARGE if too_large else _REASONS.get(error.code)):
                raise
            in_a_row = refusals.in_a_row + 1
            next_try = began + PAUSE_SECONDS if in_a_row >= REFUSED_IN_A_ROW else 0
            self._refusals[key] = _Refusals(in_a_row, next_try)
            if in_a_row > 1:
                return await request(_as_text(reply))
            log.info("Discord refused a picture, so it goes as text", code=error.code)
            return await request(_as_text(reply, small(reason)))
        self._refusals.pop(key, None)
        self._slow_in_a_row = self._slow_in_a_row + 1 if time.monotonic() - began > SLOW_SECONDS else 0
        return result


def _as_text(reply: Reply, why: str = "") -> Reply:
    assert reply.picture
    text = reply.picture.alt_text
    shown = code_block(text) if "\n" in text else text
    return replace(reply, text=joined("\n", [reply.text, shown, why]), picture=None)
