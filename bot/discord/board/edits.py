"""Two taps on one message can be answered in either order, and the newer board must be the one that stays."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

from bot.core.board import Ref
from bot.discord.replies.reply import Reply
from bot.discord.replies.responder import Responder, Sent


@dataclass
class _Newest:
    ref: Ref
    make_reply: Callable[[bool], Awaitable[Reply]]


class Edits:
    def __init__(self) -> None:
        self._under_way: WeakValueDictionary[int, _Newest] = WeakValueDictionary()

    async def show(
        self, message: int, ref: Ref, make_reply: Callable[[bool], Awaitable[Reply]], responder: Responder
    ) -> Sent:
        """Edit the message, and again if a newer board was sent meanwhile, as ours may have landed last.

        `make_reply` is told whether it must include the picture, because another edit may have changed it.
        """
        crossed = message in self._under_way
        newest = self._under_way.setdefault(message, _Newest(ref, make_reply))
        if ref >= newest.ref:
            newest.ref, newest.make_reply = ref, make_reply
        while True:
            sending = newest.make_reply
            sent = await responder.update(await sending(crossed))
            if newest.make_reply is sending:
                return sent
            crossed = True
