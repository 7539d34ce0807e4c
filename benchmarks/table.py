"""The live table's server in the real bot process: a move's CPU beside chat's, and many open tables.

python -m benchmarks.table [--tables 500] [--rate 100] [--seconds 15] [cpu] [crowd]
"""

import argparse
import asyncio
import time
from collections import deque
from contextlib import asynccontextmanager
from random import Random
from statistics import median

import aiohttp

from benchmarks.crowd import IN_FLIGHT, Tally
from benchmarks.harness import heading, measure, running
from bot.table.server import COOKIE
from tests.support.player import Player
from tests.table.rig import Client, free_port, trade

PLAYERS, ROUNDS = 100, 3
FIRST_PLAYER = 10_000


class Tables:
    """Players at the table, each thirty steps into a game of Spider with four suits, like chat's crowd."""

    def __init__(self, crowd, http, url):
        self._crowd, self._http, self._url = crowd, http, url
        self._idle, self._random = deque(), Random(1)

    async def gather(self, count):
        numbers = iter(range(1, count + 1))

        async def usher():
            for number in numbers:
                seat = await self._crowd.seat(FIRST_PLAYER + number, deal=number)
                await self._crowd.play_line(seat, self._crowd._opening(seat.game, 30))
                link = (await Player(self._crowd.fake, seat.id).slash("table")).button("Open the table")[
                    "url"
                ]
                table = await Client.join(
                    self._http, self._url, (await trade(self._http, link)).cookies[COOKIE].value
                )
                await table.hear()
                self._rest(table)

        await asyncio.gather(*(usher() for _ in range(8)))

    async def flat_out(self, seconds):
        tally, started = Tally(), time.monotonic()

        async def lane():
            while time.monotonic() - started < seconds:
                await self._move(self._idle.popleft(), tally)

        await asyncio.gather(*(lane() for _ in range(IN_FLIGHT)))
        tally.seconds = time.monotonic() - started
        return tally

    async def at_rate(self, rate, seconds):
        """Moves arrive at random, however slow the answers are. Each wait counts from when it was due."""
        tally, started, due = Tally(), time.monotonic(), 0
        async with asyncio.TaskGroup() as tasks:
            while (due := due + self._random.expovariate(rate)) < seconds:
                await asyncio.sleep(started + due - time.monotonic())
                tasks.create_task(self._move(self._idle.popleft(), tally, started + due))
        tally.seconds = time.monotonic() - started
        return tally

    async def _move(self, resting, tally, due=None):
        """Mostly a card's best move, and now and then a deal or an undo."""
        table, listening = resting
        listening.cancel()
        await asyncio.wait([listening])
        started, best = due or time.monotonic(), [choice for choice in table.state["choices"] if choice[3]]
        if best and self._random.random() > 0.05:
            answer = await table.move(*self._random.choice(best)[:3])
        else:
            answer = await table.order("deal" if table.state["canDeal"] else "undo")
        if "refusal" in answer:
            tally.busy += 1
        else:
            tally.waits.append(time.monotonic() - started)
        self._rest(table)

    def _rest(self, table):
        """A table listens between its moves, as a browser does, or the server would take it for dead."""
        table.heard.clear()
        self._idle.append((table, asyncio.create_task(table.hear(seconds=None))))


@asynccontextmanager
async def bot_with_tables(count):
    port = free_port()
    url, unlimited = f"http://127.0.0.1:{port}/", aiohttp.TCPConnector(limit=0)
    async with (
        running(TABLE_URL=url, TABLE_PORT=port) as (crowd, process),
        aiohttp.ClientSession(connector=unlimited) as http,
    ):
        tables = Tables(crowd, http, url)
        await tables.gather(count)
        yield crowd, tables, process


async def cpu(options):
    """Taps in chat and moves at the table take turns in one process, so that both meet the same machine."""
    async with bot_with_tables(PLAYERS) as (crowd, tables, process):
        await crowd.gather(PLAYERS)
        await crowd.flat_out(2, taps=True)
        await tables.flat_out(1)
        heading(f"{PLAYERS} players in each")
        ratios, seconds = [], options.seconds / ROUNDS / 2
        for _ in range(ROUNDS):
            chat = await measure("chat", process, crowd.flat_out(seconds, taps=True))
            table = await measure("table", process, tables.flat_out(seconds))
            ratios.append(table.cpu_seconds / chat.cpu_seconds)
        print(f"A move at the table takes {median(ratios):.2f} times the CPU of one in chat.")


async def crowd(options):
    async with bot_with_tables(options.tables) as (_, tables, process):
        heading(f"{options.tables} open tables")
        await measure(
            f"{options.rate} moves a second", process, tables.at_rate(options.rate, options.seconds)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help="cpu or crowd; both if left out")
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--rate", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=15)
    options = parser.parse_args()
    parts = {"cpu": cpu, "crowd": crowd}
    if not set(options.parts) <= parts.keys():
        parser.error("a part is cpu or crowd")
    for part in options.parts or parts:
        asyncio.run(parts[part](options))


if __name__ == "__main__":
    main()
