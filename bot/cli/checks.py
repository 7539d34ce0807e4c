"""What `spiderbot doctor` looks at. No check changes anything, apart from compiling the solver."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple, TypeAlias

from bot.cli.common import count
from bot.cli.front_ends import NO_TOKEN
from bot.settings import ENV_FILE, Settings, SettingsProblem, likely_slips, load_settings
from bot.workers import jobs
from bot.workers.pool import COMPILE_SECONDS
from bot.workers.process import WorkerFailed, WorkerProcess
from bot.workers.protocol import Lane
from bot.workers.solver_jobs import why_no_solver
from data.admin.checkup import examine
from data.admin.disks import require_lasting_database
from data.admin.formats import Formats
from data.errors import DatabaseProblem, cause_of
from data.location import Location
from patience.advice import Verdict
from patience.games import GAMES

_REINSTALL = "Reinstall spiderbot in an environment of its own."
_SOLVE_SECONDS = 30


class Grade(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"
    SKIP = "skip"


class Finding(NamedTuple):
    grade: Grade
    text: str


Findings: TypeAlias = AsyncIterator[Finding]


async def run_checks() -> AsyncIterator[tuple[str, Finding]]:
    """Each finding with its subject, as soon as it is known."""
    try:
        settings = load_settings()
    except SettingsProblem as problem:
        yield "settings", Finding(Grade.FAIL, str(problem))
        yield "the rest", Finding(Grade.SKIP, "Mend the settings, and run this again.")
        return
    checks = {"settings": _settings, "token": _token, "database": _database, "font": _font}
    checks |= {"table": _table, "solver": _solver}
    for subject, check in checks.items():
        try:
            async for finding in check(settings):
                yield subject, finding
        except (SettingsProblem, DatabaseProblem) as problem:
            yield subject, Finding(Grade.FAIL, str(problem))
        except ImportError as error:
            yield subject, Finding(Grade.FAIL, f"A library won't load ({cause_of(error)}). {_REINSTALL}")


async def _settings(_: Settings) -> Findings:
    source = (
        f"the environment and {ENV_FILE.absolute()}"
        if ENV_FILE.is_file()
        else "the environment; no .env here"
    )
    yield Finding(Grade.OK, f"Read from {source}.")
    for slip in likely_slips():
        yield Finding(Grade.WARN, slip)


async def _token(settings: Settings) -> Findings:
    if settings.discord_token is None:
        raise SettingsProblem(NO_TOKEN)
    from bot.discord.gateway.checkup import ask_discord

    account = await ask_discord(settings.discord_token.get_secret_value())
    yield Finding(Grade.OK, f"Discord knows it as {account.name}. Invite it with {account.invite_link}")
    for fault in account.faults:
        yield Finding(Grade.FAIL, fault)


async def _database(settings: Settings) -> Findings:
    location, formats = Location.parse(settings.database_url.get_secret_value()), Formats()
    require_lasting_database(location)
    found = await examine(location, formats)
    if found.format is None:
        yield Finding(Grade.OK, f"{location} will be set up at the first start.")
    else:
        held = f"{count(found.games, 'game')} of {count(found.players, 'player')}"
        due = "" if found.format == formats.newest else f" The next start migrates it to {formats.newest}."
        yield Finding(Grade.OK, f"{location} is sound: format {found.format}, {held}.{due}")
    if found.unreadable:
        yield Finding(
            Grade.WARN,
            f"{count(len(found.unreadable), 'open game')} can't be read, such as {found.unreadable[0]}. "
            "A player's /new sets such a game aside at no cost.",
        )


async def _font(_: Settings) -> Findings:
    from render.board import render_board
    from render.scene import Deck, Scene

    game = GAMES["spider4"]
    try:
        picture = render_board(Scene(game, game.numbered(1).view), Deck.FOUR_COLOUR)
    except OSError as error:
        yield Finding(Grade.FAIL, f"The font in render/fonts won't load ({cause_of(error)}). {_REINSTALL}")
    else:
        yield Finding(Grade.OK, f"Drew a board ({len(picture) // 1000} KB).")


async def _table(settings: Settings) -> Findings:
    if settings.table_url is None:
        yield Finding(Grade.SKIP, "TABLE_URL isn't set, so the live table is off.")
        return
    from bot.table.checkup import examine_table

    is_up, text = await examine_table(settings)
    yield Finding(Grade.OK if is_up else Grade.WARN, text)


async def _solver(settings: Settings) -> Findings:
    if not settings.solver_workers:
        yield Finding(Grade.SKIP, "SOLVER_WORKERS is 0: hints are simple, and no deal is proven winnable.")
        return
    if find_spec("numba") is None:
        yield Finding(Grade.WARN, f"{why_no_solver()} Hints are simple, and no deal is proven winnable.")
        return
    began = time.monotonic()
    try:
        verdict = await _solve_in_a_worker()
    except (WorkerFailed, OSError) as error:
        cause = str(error).strip().rpartition("\n")[2] or f"no answer in {COMPILE_SECONDS} s"
        fix = f"Check free memory and that NUMBA_CACHE_DIR is writable. {_REINSTALL}"
        yield Finding(Grade.FAIL, f"The worker failed ({cause}). {fix} SOLVER_WORKERS=0 does without it.")
        return
    if verdict is Verdict.WON:
        yield Finding(
            Grade.OK, f"A worker gave a hint and solved a deal in {time.monotonic() - began:.1f} s."
        )
    else:
        yield Finding(
            Grade.FAIL, f"An easy deal took over {_SOLVE_SECONDS} s. Give the bot more processor time."
        )


async def _solve_in_a_worker() -> Verdict:
    easy = partial(jobs.solve, "spider1", GAMES["spider1"].numbered(1))
    note = "The solver is compiling, which it does once for each release."
    slow = asyncio.get_running_loop().call_later(8, partial(print, note, file=sys.stderr))
    worker = await WorkerProcess.start()
    try:
        async with asyncio.timeout(COMPILE_SECONDS):
            if cause := await worker.send(Lane.SEARCH, why_no_solver, _SOLVE_SECONDS):
                raise SettingsProblem(f"{cause} Until then the bot runs without it.")
            await worker.send(Lane.SEARCH, jobs.load_coach, _SOLVE_SECONDS)
            verdict: Verdict = (await worker.send(Lane.SEARCH, easy, _SOLVE_SECONDS)).verdict
            return verdict
    finally:
        slow.cancel()
        await worker.kill()
