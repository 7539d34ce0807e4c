"""The terminal's loop: read a line, answer it, show the board."""

import asyncio
import contextlib
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path

import structlog

from bot.core.lobby import NewGame
from bot.opening import open_service
from bot.settings import Settings
from bot.terminal.commands import Commands
from bot.terminal.screen import Screen
from bot.workers import jobs
from data.errors import UnreadableGame
from patience.errors import Refusal
from patience.messages import msg

log = structlog.get_logger(__name__)

QUIT = ("quit", "exit", "q")


def play_in_terminal(settings: Settings, wanted: NewGame | None, png: Path | None) -> None:
    screen = Screen(png)
    # The loop runs only while a command does, so reading a line can block, and Ctrl-C just works.
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            service = runner.run(stack.enter_async_context(open_service(settings)))
            commands = Commands(service, screen)
            if sys.stdin.isatty():
                stack.callback(runner.get_loop().create_task(service.pool.warm_up(jobs.load_coach)).cancel)
            with _reporting_faults(screen):
                runner.run(commands.begin(wanted))
            for line in _lines():
                try:
                    with _reporting_faults(screen):
                        runner.run(commands.answer(line))
                except Refusal as refusal:
                    screen.refuse(refusal.text)
        finally:
            runner.run(stack.aclose())


@contextlib.contextmanager
def _reporting_faults(screen: Screen) -> Iterator[None]:
    try:
        yield
    except (Refusal, BrokenPipeError):
        raise
    except UnreadableGame:
        screen.refuse(msg("I can't read this saved game. /new starts another."))
    except Exception as error:
        log.debug("command failed", exc_info=error)
        cause = str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__
        screen.refuse(
            msg("That failed ({cause}). Your game is safe. LOG_LEVEL=debug shows more.", cause=cause)
        )


def _lines() -> Iterator[str]:
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    if interactive:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (gives input() history and line editing)
    while True:
        try:
            line = input("> " if interactive else "").strip().lstrip("\ufeff")
        except (EOFError, KeyboardInterrupt):
            return
        if line.lower().lstrip("/") in QUIT:
            return
        if line:
            yield line
