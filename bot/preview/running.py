"""The preview's life: the stand-in, the bot and the site, in one process."""

import asyncio
import errno
import os
import socket
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from bot.discord.running import run_bot
from bot.preview.scenery import Scenery
from bot.preview.site import Site
from bot.preview.standin.protocol import TOKEN
from bot.preview.standin.redirect import redirected
from bot.settings import Settings, SettingsProblem

READY_POLL_SECONDS = 0.05


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = (
            "is in use, perhaps by another preview"
            if taken
            else f"can't be used ({os.strerror(error.errno or 0)})"
        )
        raise SettingsProblem(
            f"Port {port} {cause}. Give another with --port, or --port 0 for a free one."
        ) from None


def table_port(listener: socket.socket) -> int:
    """The next port up if it is free, so that an open table finds the preview again after a restart."""
    try:
        probe = socket.create_server(("127.0.0.1", listener.getsockname()[1] + 1))
    except (OSError, OverflowError):
        probe = socket.create_server(("127.0.0.1", 0))
    with probe:
        return int(probe.getsockname()[1])


async def run_preview(
    settings: Settings, folder: Path, listener: socket.socket, ready: Callable[[str], None]
) -> None:
    """Run until SIGTERM or Ctrl-C. `ready` is given the address once the bot answers."""
    scenery = Scenery(folder / "preview.json")
    runner = web.AppRunner(Site(scenery).app, shutdown_timeout=0.5, access_log=None)

    async def open_site() -> None:
        while not (scenery.commands and scenery.gateway.sockets):  # noqa: ASYNC110
            await asyncio.sleep(READY_POLL_SECONDS)
        await web.SockSite(runner, listener).start()
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/")

    async with scenery:
        await runner.setup()
        opening = asyncio.create_task(open_site())
        try:
            with redirected(scenery.url):
                await run_bot(settings, TOKEN, clock=scenery.clock)
        finally:
            opening.cancel()
            await runner.cleanup()
