"""How long a player waits for the solver, with the real bot process and one worker on loopback.

python -m benchmarks.waits [--rounds 5] [PART ...]

The parts are reviews, replays, compiled and cold; with none named, all run.
"""

import argparse
import asyncio
import sqlite3
import tempfile
import time
from contextlib import asynccontextmanager, closing
from statistics import median

from tests.loopback.fake_discord import FakeDiscord, until
from tests.support.player import Player, Seen
from tests.support.process import BotProcess
from tests.support.service import WINS

REVIEWS, REPLAYS = 4, 8
GIVE_UP_SECONDS = 30
"""For a deal behind reviews."""


@asynccontextmanager
async def running(**settings):
    settings |= {"SOLVER_WORKERS": 1}
    with tempfile.TemporaryDirectory() as folder:
        async with FakeDiscord(ack_deadline=30) as fake, BotProcess(fake, folder, **settings) as bot:
            yield bot


def sql(bot, statement):
    with closing(sqlite3.connect(bot.database, timeout=20, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


async def seconds_to_picture(bot, player, command, patience, **options):
    """From one command to its picture. None if the player is told to try again, or gets none in time."""

    def answers():
        return [seen for seen in map(Seen, sent.shown) if seen.pictures or "again" in seen.text]

    began, sent = time.monotonic(), await Player(bot.fake, player).send(command, **options)
    while not answers() and time.monotonic() - began < patience:
        await asyncio.sleep(0.02)
    return time.monotonic() - began if any(seen.pictures for seen in answers()) else None


async def lose(bot, number):
    """A 4-suit game with every card dealt and no move made, whose review has to search hard."""
    player = Player(bot.fake, number)
    await player.slash("new", deal=number)
    for _ in range(5):
        await player.slash("deal")
    if not (asked := await player.slash("resign")).board:
        await player.tap(asked.labels[0], asked)
    return player


async def reviews(rounds):
    for command, options in (("daily", {}), ("new", {"winnable": True})):
        waits = [await _behind_reviews(command, options) for _ in range(rounds)]
        show(f"/{' '.join([command, *options])} behind {REVIEWS} reviews", waits)


async def _behind_reviews(command, options):
    """On a fresh bot, which has a daily secret of its own. No deal is ready, so one has to be proven."""
    async with running() as bot:
        await until(lambda: sql(bot, "SELECT 1 FROM dailies"), 200)
        for player in [await lose(bot, number) for number in range(1, REVIEWS + 1)]:
            await player.send("review")
        await asyncio.sleep(0.5)
        sql(bot, "DELETE FROM dailies")
        sql(bot, "DELETE FROM proven_deals")
        return await seconds_to_picture(bot, 100, command, GIVE_UP_SECONDS, **options)


async def replays(rounds):
    async with running() as bot:
        greedy, other, win = Player(bot.fake, 1), Player(bot.fake, 2), WINS[0]
        await greedy.slash("new", game=win["game"], deal=win["deal"])
        for move in win["moves"]:
            await (greedy.slash("deal") if move == "deal" else greedy.move(move))
        await other.slash("new")
        await other.slash("deal")
        if not (asked := await other.slash("resign")).board:
            await other.tap(asked.labels[0], asked)
        waits = []
        for _ in range(rounds):
            sent = [await greedy.send("replay") for _ in range(REPLAYS)]
            waits.append(await seconds_to_picture(bot, 2, "stats", GIVE_UP_SECONDS))
            await asyncio.gather(*(interaction.wait(120) for interaction in sent))
    show(f"/stats behind {REPLAYS} replays", waits)


async def compiled(rounds):
    waits = []
    for _ in range(rounds):
        began = time.monotonic()
        async with running() as bot:
            player = Player(bot.fake)
            await player.slash("new", deal=1)
            while "simple hint" in (await player.slash("hint")).text:
                pass
            waits.append(time.monotonic() - began)
    show("a start to the coach's first hint", waits)


async def cold(_):
    with tempfile.TemporaryDirectory() as cache:
        async with running(NUMBA_CACHE_DIR=cache) as bot:
            show("/daily with nothing compiled", [await seconds_to_picture(bot, 1, "daily", 600)])


def show(what, waits):
    came = [seconds for seconds in waits if seconds is not None]
    times = f"median {median(came):5.1f} s, longest {max(came):5.1f} s" if came else ""
    print(f"{what:36} {len(came)} of {len(waits)} came  {times}", flush=True)


async def main():
    parts = {part.__name__: part for part in (reviews, replays, compiled, cold)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in options.parts or parts:
        await parts[name](options.rounds)


if __name__ == "__main__":
    asyncio.run(main())
