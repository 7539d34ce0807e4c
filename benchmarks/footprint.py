"""The parts of the load benchmark that measure memory and disk, and a long game."""

import asyncio
import itertools
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.crowd import Tally
from benchmarks.harness import MB, peak_memory, resident, running
from patience.games import GAMES
from tests.faults.ledger import Action
from tests.faults.model import Game
from tests.support.process import ROOT

_BYTES_IN_USE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""


async def memory(options):
    async with running() as (crowd, process):
        await crowd.gather(100)
        print("memory after so many boards, typed and tapped by turns:")
        for thousands in range(1, options.boards // 1000 + 1):
            await crowd.flat_out(boards=1000, taps=thousands % 2 == 0)
            if thousands % 10 == 0 or thousands == 2:
                print(f"{1000 * thousands:8,}: {resident(process) / MB:.1f} MB", flush=True)


async def solver(options):
    """First with the solver still to be compiled, as on a fresh dyno, and then from its cache."""
    with tempfile.TemporaryDirectory() as cache:
        for state in ("compiling", "compiled"):
            async with running(SOLVER_WORKERS=1, NUMBA_CACHE_DIR=cache) as (crowd, process):
                _, peak = await peak_memory(process, _keep_the_solver_busy(crowd))
            print(f"with one solver worker, {state}: at most {peak / MB:.0f} MB in all", flush=True)


async def _keep_the_solver_busy(crowd):
    """A proven daily and a hint in every game, and a review, with 100 players at their tables."""

    async def ask(name, user_id, **options):
        return (await (await crowd.fake.slash(name, options, user_id=user_id)).wait(300)).shown[0]

    await crowd.gather(100)
    for user_id, key in enumerate(GAMES, 1000):
        while not (await ask("daily", user_id, game=key))["attachments"]:
            await asyncio.sleep(1)
        await ask("hint", user_id)
    await ask("resign", 1)
    await ask("review", 1)


async def long_game(options):
    """Games go back and forth between the same two positions, so that only their length differs."""
    deal, opening, there_and_back = next(_shuttles())
    line = [opening, *there_and_back * 1010]
    async with running() as (crowd, _):
        tallies, seats = {20: Tally(), 2000: Tally()}, []
        for user_id, length in enumerate([20, 2000] * 8, 1):
            seat = await crowd.seat(user_id, deal)
            for start in range(0, length - 10, 50):
                await crowd.play_line(seat, line[start : min(start + 50, length - 10)])
            seats.append((seat, tallies[length]))
        for _, (seat, tally) in itertools.product(range(20), seats):
            await crowd.act(seat, line[seat.game.cursor], tally)
    early, late = (1000 * median(tally.waits) for tally in tallies.values())
    print(f"move 20: {early:.1f} ms, move 2,000: {late:.1f} ms, ratio {late / early:.2f}")


def _shuttles():
    """Each is a deal, its first move, and two more that undo each other."""
    for deal in itertools.count(1):
        start = Game.numbered("spider4", deal).here
        for first in start.legal_moves():
            here = start.moved(*first)
            for source, target, size in here.legal_moves():
                there, back = (source, target, size), (target, source, size)
                if len(here.up[source]) > size and back in here.moved(*there).legal_moves():
                    yield deal, Action("move", first), [Action("move", there), Action("move", back)]


async def servers(options):
    sizes = []
    for guilds in (0, 2500):
        async with running(guilds=guilds) as (crowd, process):
            await crowd.gather(32)
            sizes.append(process.memory_info().rss)
    print(f"memory for each server of 30 channels: {(sizes[1] - sizes[0]) / 2500 / 1000:.1f} KB")


async def disk(options):
    """SQLite's pages in use, just before and just after 90 players win."""
    wins = json.loads((ROOT / "tests" / "cases" / "wins.json").read_text()) * 30
    async with running() as (crowd, process):

        async def send(user_id, name, **given):
            await (await crowd.fake.slash(name, given, user_id=user_id)).wait()

        def used():
            with closing(sqlite3.connect(Path(process.cwd()) / "spiderbot.db")) as connection:
                return connection.execute(_BYTES_IN_USE).fetchone()[0]

        await send(1, "board")
        empty = used()
        for user_id, win in enumerate(wins, 1):
            await send(user_id, "new", game=win["game"], deal=win["deal"])
            for start in range(0, len(win["moves"]) - 1, 50):
                await send(user_id, "move", move=",".join(win["moves"][:-1][start : start + 50]))
        a_move = (used() - empty) / sum(len(win["moves"]) - 1 for win in wins)
        for user_id, win in enumerate(wins, 1):
            await send(user_id, "move", move=win["moves"][-1])
        a_game = (used() - empty) / len(wins)
    print(f"disk: {a_move:.0f} bytes a move of an open game, {a_game / 1000:.1f} KB a won game")
