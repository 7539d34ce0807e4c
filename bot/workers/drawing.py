"""Where boards are drawn: on a thread while the bot is quiet, and in a process once they have queued.

Pillow lets go of the GIL for every sprite, and on a busy bot passing it to and fro costs more than drawing.
"""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor

import structlog

from bot.workers.board_jobs import board_job, warm_up_decks
from bot.workers.process import WorkerFailed, WorkerProcess
from bot.workers.protocol import Lane
from render.board import cool_down, render_board
from render.scene import Deck, Scene

log = structlog.get_logger(__name__)

BUSY_BOARDS = 3
"""This many on the thread at once start the process."""
BOARD_SECONDS = 5
START_SECONDS = 60
REST_SECONDS = 60
"""Between a failure and the next start."""


class BoardDrawer:
    def __init__(self) -> None:
        # One is enough until the process starts, and each thread keeps megabytes that it once used.
        self._thread = ThreadPoolExecutor(1, "boards")
        self._on_thread = 0
        self._keeper: asyncio.Task[None] | None = None
        self._process: WorkerProcess | None = None

    @property
    def pid(self) -> int | None:
        """The process's, while it is ready."""
        return self._process.pid if self._process else None

    def warm_up(self) -> None:
        self._thread.submit(warm_up_decks)

    async def draw(self, scene: Scene, deck: Deck) -> bytes:
        if process := self._process:
            try:
                async with asyncio.timeout(BOARD_SECONDS):
                    png: bytes = await process.send(Lane.SEARCH, board_job(scene, deck), BOARD_SECONDS)
                    return png
            except (WorkerFailed, TimeoutError):
                await process.kill()
        return await self._draw_here(scene, deck)

    async def close(self) -> None:
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _draw_here(self, scene: Scene, deck: Deck) -> bytes:
        self._on_thread += 1
        try:
            if self._on_thread >= BUSY_BOARDS and (not self._keeper or self._keeper.done()):
                self._keeper = asyncio.create_task(self._keep_process())
            return await asyncio.get_running_loop().run_in_executor(self._thread, render_board, scene, deck)
        finally:
            self._on_thread -= 1

    async def _keep_process(self) -> None:
        with contextlib.suppress(OSError, WorkerFailed):
            process = await WorkerProcess.start(low_priority=False)
            try:
                async with asyncio.timeout(START_SECONDS):
                    await process.send(Lane.SEARCH, warm_up_decks, START_SECONDS)
                self._process = process
                self._thread.submit(cool_down)  # the process has sprites of its own
                await process.ended()
            finally:
                self._process = None
                await process.kill()
        log.warning("the drawing process failed, so boards are drawn on a thread")
        await asyncio.sleep(REST_SECONDS)
