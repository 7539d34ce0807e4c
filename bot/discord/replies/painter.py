"""Drawing, off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from cachetools import LRUCache

from bot.discord.replies.reply import Picture
from bot.workers.drawing import BoardDrawer
from bot.workers.errands import FairShare
from patience.errors import Refusal
from patience.messages import Language, msg
from render.scene import Deck, Scene
from render.text import board_text

MAX_SLOW_PICTURES = 32
"""The most replays and charts that may be queued or being drawn at once. A player has one at a time."""
SHARED_PICTURES = 32


class Painter:
    def __init__(self) -> None:
        self._boards = BoardDrawer()
        self._slow = ThreadPoolExecutor(1, "pictures")
        self._slow_waiting = 0
        self._share = FairShare()
        self._first_pictures: LRUCache[tuple[Scene, Deck], asyncio.Task[Picture]] = LRUCache(SHARED_PICTURES)

    def warm_up(self) -> None:
        self._boards.warm_up()

    async def board(self, scene: Scene, deck: Deck, language: Language) -> Picture:
        scene = replace(scene, language=language)
        return await (self._draw(scene, deck) if scene.moves else self._first_picture(scene, deck))

    async def slowly(self, draw: Callable[[], bytes], player: int | None = None) -> bytes:
        """For replays and charts. They have a thread of their own, so that no board waits for them."""
        async with self._share.turn(player):
            if self._slow_waiting >= MAX_SLOW_PICTURES:
                raise Refusal(msg("I'm busy drawing for other players. Try again in a minute."))
            self._slow_waiting += 1
            try:
                return await asyncio.get_running_loop().run_in_executor(self._slow, draw)
            finally:
                self._slow_waiting -= 1

    async def _draw(self, scene: Scene, deck: Deck) -> Picture:
        return Picture(await self._boards.draw(scene, deck), "board.png", board_text(scene))

    async def _first_picture(self, scene: Scene, deck: Deck) -> Picture:
        """Everyone starts a daily or a race from the same picture, so it is drawn once."""
        key, recent = (scene, deck), self._first_pictures
        drawing = recent[key] = recent.get(key) or asyncio.create_task(self._draw(scene, deck))
        try:
            return await asyncio.shield(drawing)
        except Exception:
            recent.pop(key, None)
            raise

    async def close(self) -> None:
        self._slow.shutdown(wait=False, cancel_futures=True)
        await self._boards.close()
