"""The real bot process under load on loopback, beside a plain bot and the ceiling.

python -m benchmarks.load [--postgres URL] [--players 100] [--seconds 10] [PART ...]

With no part named, all run.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from statistics import median

from benchmarks import footprint
from benchmarks.crowd import Tally
from benchmarks.harness import Figures, cpu_seconds, heading, measure, running
from bot.core.limits import MAX_UNDER_WAY
from tests.discord.test_many_posts import subscribe
from tests.loopback.fake_discord import FakeDiscord
from tests.support.in_process import Bot

ROUNDS = 3
PLAIN, CEILING = ("benchmarks.bots.plain",), ("benchmarks.bots.ceiling",)
ON_A_THREAD = ("benchmarks.bots.on_a_thread", "run")
SERVERS = 2000
DAILIES, RUSH_SECONDS, MOVES_IN_THE_RUSH = 500, 5, 50


async def speed(options):
    """Typed moves and taps at full speed, beside the baselines."""
    for players in options.players:
        async with AsyncExitStack() as stack:
            real = {"spiderbot": await _warmed_up(stack, players)}
            boards = sorted(real["spiderbot"][0].fake.files.values(), key=len)
            baselines = {
                "ceiling": await _warmed_up(stack, players, CEILING, png=boards[len(boards) // 2]),
                "plain bot": await _warmed_up(stack, players, PLAIN),
            }
            await _take_turns(f"{players:,} players, typing", real | baselines, options.seconds)
            await _take_turns(f"{players:,} players, tapping", real, options.seconds, taps=True)


async def _warmed_up(stack, players, *command, **settings):
    crowd, process = await stack.enter_async_context(running(*command, **settings))
    await crowd.gather(players)
    await crowd.flat_out(2)
    return crowd, process


async def _take_turns(title, bots, seconds, taps=False):
    """A machine's speed drifts, so the first bot is compared with each other one round by round."""
    heading(title)
    rounds = {name: [] for name in bots}
    for _ in range(ROUNDS):
        for name, (crowd, process) in bots.items():
            rounds[name].append(await measure(name, process, crowd.flat_out(seconds / ROUNDS, taps=taps)))
    first, *others = rounds
    for other in others:
        pairs = list(zip(rounds[first], rounds[other], strict=True))
        ratios = Figures(*(median(a[i] / b[i] for a, b in pairs) for i in range(len(Figures._fields))))
        print(
            f"{first} over {other}: {ratios.rate:.2f} times the moves a second, "
            f"{ratios.cpu_seconds:.2f} the CPU a move ({ratios.main_seconds:.2f} in the main process), "
            f"{ratios.memory:.2f} the memory"
        )


async def drawing(options):
    """What the drawing process is worth."""
    async with AsyncExitStack() as stack:
        bots = {
            "with the process": await _warmed_up(stack, options.players[0]),
            "on a thread": await _warmed_up(stack, options.players[0], ON_A_THREAD),
        }
        await _take_turns("typing", bots, options.seconds)


async def posts(options):
    """The daily post in 2,000 servers, on a slow line and a quick one. One request in 50 fails."""
    for latency in (0.25, 0.02):
        with tempfile.TemporaryDirectory() as directory:
            async with FakeDiscord() as fake, Bot(fake, directory) as bot:
                channels, fake.latency = await subscribe(bot, SERVERS), latency
                sending = asyncio.create_task(bot.client.poster.post_what_is_due())
                started, failures = time.monotonic(), 0
                while not sending.done():
                    if len(fake.posts) > 50 * failures:
                        fake.inject("post", 503)
                        failures += 1
                    await asyncio.wait([sending], timeout=0.1)
                limited = sum(request.status == 429 for request in fake.requests)
                print(
                    f"at {1000 * latency:.0f} ms: {len(fake.posts):,} posts in {len(channels):,} servers, "
                    f"{time.monotonic() - started:.0f} s, {failures} failures, {limited} replies of 429"
                )


async def rush(options):
    """A crowd opens the daily on a bot that has been quiet, while others go on with their own games."""
    async with running() as (crowd, process):
        await crowd.gather(100, at_once=1)
        await crowd.open_dailies(range(10_000, 10_001), 0)
        before = cpu_seconds(process)
        dailies, moves = await asyncio.gather(
            crowd.open_dailies(range(20_000, 20_000 + DAILIES), RUSH_SECONDS),
            crowd.at_rate(MOVES_IN_THE_RUSH, RUSH_SECONDS),
        )
        print(f"{DAILIES} /daily in {RUSH_SECONDS} s, {cpu_seconds(process) - before:.1f} s of CPU")
        for kind, tally in {"/daily": dailies, "others' moves": moves}.items():
            _print_waits(kind, tally)


def _print_waits(kind, tally: Tally):
    waits = f"p50 {tally.milliseconds(50):.0f} ms, p99 {tally.milliseconds(99):.0f} ms"
    print(f"  {kind:14} {len(tally.waits):4} boards, {tally.busy} busy, {tally.missed} missed; {waits}")


async def rates(options):
    """Moves that arrive at their own rate, below the bot's and far above it."""
    stores = {"SQLite": None} | ({"PostgreSQL": options.postgres} if options.postgres else {})
    for players in options.players:
        heading(f"{players:,} players")
        for name, postgres in stores.items():
            async with AsyncExitStack() as stack:
                crowd, process = await _warmed_up(stack, players, postgres=postgres)
                rate = (await measure(name, process, crowd.flat_out(options.seconds))).rate
                await measure(f"{name}, at 80%", process, crowd.at_rate(0.8 * rate, options.seconds))
                if players > MAX_UNDER_WAY:  # fewer can't overload it, as each waits for their board
                    await measure(f"{name}, at 300%", process, crowd.at_rate(3 * rate, options.seconds))


PARTS = {
    "speed": speed,
    "rush": rush,
    "rates": rates,
    "drawing": drawing,
    "posts": posts,
    "memory": footprint.memory,
    "solver": footprint.solver,
    "long-game": footprint.long_game,
    "servers": footprint.servers,
    "disk": footprint.disk,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--players", type=int, nargs="+", default=[100])
    parser.add_argument("--seconds", type=int, default=10, help="for each measured rate")
    parser.add_argument("--boards", type=int, default=100_000, help="for the memory")
    parser.add_argument("--postgres", help="a server's URL, to measure the rates on PostgreSQL too")
    options = parser.parse_args()
    if not set(options.parts) <= PARTS.keys():
        parser.error(f"a part is one of {', '.join(PARTS)}")
    for part in options.parts or PARTS:
        asyncio.run(PARTS[part](options))


if __name__ == "__main__":
    main()
