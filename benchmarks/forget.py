"""Whether a /forget of 11,000 games holds up other players' moves, or the event loop.

python -m benchmarks.forget [--url postgres://...] [--others 15000 100000]

Twenty players move without a pause, before and during it. With --url, give an empty database.
"""

import argparse
import asyncio
import itertools
import tempfile
import time

from sqlalchemy import func, insert, select

from benchmarks.stats import FINISHED
from bot.core.board import Actor
from bot.core.lobby import NewGame
from bot.opening import open_service
from bot.settings import Settings
from data.eraser import Eraser
from data.schema import daily_entries, games, reviews
from patience.state import DEAL

LEAVER, THEIR_GAMES, MOVERS = 7 * 10**17, 11_000, 20
_ids = itertools.count(1)


async def fill(service, owners):
    """A finished game for each of `owners`, with a review and a place in a server's ranking."""
    now = service.clock()
    same = FINISHED | {"game_key": "spider4", "origin": "random", "result": "lost", "guild_id": 1}
    same |= {"created_at": now, "ended_at": now, "score": 400, "undos": 0, "hints": 0}
    rows = [same | {"id": next(_ids), "player_id": owner} for owner in owners]
    async with service.database.write() as connection:
        await connection.execute(insert(games), rows)
        await connection.execute(insert(reviews), [{"game_id": row["id"]} for row in rows])
        entries = [{"guild_id": 1, "day": now.date(), "game_id": row["id"]} for row in rows]
        await connection.execute(insert(daily_entries), entries)


async def slowest_beside(service, work):
    """The seconds that `work` takes, and meanwhile the slowest move and the event loop's longest stop."""
    began, task = time.perf_counter(), asyncio.ensure_future(work)

    async def slowest(*actions):
        longest = 0
        while not task.done():
            for action in actions:
                start = time.perf_counter()
                await action()
                longest = max(longest, time.perf_counter() - start)
        return longest

    def mover(actor):
        return slowest(lambda: service.play.move(actor, DEAL), lambda: service.play.undo(actor))

    movers = (mover(Actor(number)) for number in range(1, MOVERS + 1))
    stop, *moves = await asyncio.gather(slowest(lambda: asyncio.sleep(0.001)), *movers)
    await task
    return time.perf_counter() - began, max(moves), stop


async def main(url, sizes):
    async with open_service(Settings(database_url=url, solver_workers=0)) as service:
        for number in range(1, MOVERS + 1):
            await service.lobby.new(Actor(number), NewGame("spider4", 1))
        print("| Others' games | Beside | Seconds | Slowest move, ms | Longest stop of the loop, ms |")
        for before, others in itertools.pairwise([0, *sizes]):
            await fill(service, [LEAVER + 1 + n % 1000 for n in range(others - before)])
            await fill(service, [LEAVER] * THEIR_GAMES)
            for name, work in (
                ("nothing", lambda: asyncio.sleep(3)),
                ("/forget", lambda: service.preferences.forget(LEAVER)),
                ("the daily rewrite, if due", lambda: Eraser(service.database).catch_up(service.clock())),
            ):
                seconds, move, stop = await slowest_beside(service, work())
                print(f"| {others:,} | {name} | {seconds:.1f} | {1000 * move:.0f} | {1000 * stop:.0f} |")
            async with service.database.read() as connection:
                assert await connection.scalar(select(func.count()).select_from(games)) == others + MOVERS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--url", help="an empty database; a temporary SQLite file if left out")
    parser.add_argument("--others", type=int, nargs="+", default=[15_000, 100_000], help="others' games")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(options.url or f"sqlite:///{folder}/forget.db", options.others))
