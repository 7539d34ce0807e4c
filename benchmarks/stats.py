"""How /stats and /leaderboard scale with the database, and whether they hold up moves.

    python -m benchmarks.stats [--url postgres://...]

One database grows to 100,000 finished games and then to 1,000,000. The small server has 1,000 of them
at both sizes; the large one, added with the rest, has 100,000. With --url, give an empty database.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from datetime import timedelta
from functools import partial

from sqlalchemy import insert, text

from bot.core.board import Actor
from bot.core.clock import utc_now
from bot.core.lobby import NewGame
from bot.features.rankings.service import Period, Ranking
from bot.opening import open_service
from bot.settings import Settings
from data import codec
from data.database import insert_for
from data.schema import dailies, daily_entries, games
from patience.games import GAMES

SMALL, LARGE = 1, 2
PLAYERS = {SMALL: 20, LARGE: 1000}
KEYS = ("spider4", "spider2", "spider1")
POSITION = codec.encode_state(GAMES["spider4"].numbered(1))
# Rows as large as a real game of 120 moves leaves.
FINISHED = {
    **dict.fromkeys(("deals", "cost", "restarts", "actions", "depth", "length", "revision", "moves"), 120),
    "format": codec.FORMAT,
    "start": POSITION,
    "position": POSITION,
    "marks": ";",
    "coaching": ";;0",
    "line": ";".join(["3 7 1"] * 120),
    "private": False,
    "ending": "resigned",
}


async def fill(database, first_id, guilds, rng, attempts):
    """A year of games, a third of them dailies, with each server's scattered through the table."""
    now = utc_now()
    rng.shuffle(guilds)
    for start in range(0, len(guilds), 10_000):
        rows, entries = [], []
        for n, guild in enumerate(guilds[start : start + 10_000], start):
            ended = now - timedelta(days=365 * (1 - n / len(guilds)))
            player, key = guild * 10_000 + rng.randrange(PLAYERS.get(guild, 20)), rng.choice(KEYS)
            row = {"id": first_id + n, "player_id": player, "game_key": key, "guild_id": guild, "day": None}
            row |= {
                "origin": "random",
                "result": rng.choice(("won", "lost", "lost")),
                "score": rng.randrange(1200),
            }
            row |= {
                "created_at": ended,
                "ended_at": ended,
                "undos": rng.randrange(3),
                "hints": int(rng.random() < 0.2),
            }
            if rng.random() < 1 / 3 and (attempt := hash((player, key, ended.date()))) not in attempts:
                attempts.add(attempt)
                row |= {"origin": "daily", "day": ended.date(), "guild_id": None}
                entry = {"guild_id": guild, "day": ended.date(), "game_id": row["id"], "game_key": key}
                entries.append(entry | {"player_id": player, "merit": row["score"] % 100, "points": 1})
            rows.append(FINISHED | row)
        async with database.write() as connection:
            await connection.execute(insert(games), rows)
            await connection.execute(insert(daily_entries), entries)
            deals = [
                {"day": row["day"], "game_key": row["game_key"], "position": POSITION} for row in entries
            ]
            await connection.execute(insert_for(connection, dailies).on_conflict_do_nothing(), deals)
    if not database.path:
        async with database.write() as connection:
            await connection.execute(text("ANALYZE"))  # as autovacuum would have


def queries(service, guild):
    ranks = partial(service.rankings.leaderboard, guild, period=Period.ALL_TIME, key="spider4")
    boards = {f"/leaderboard {ranking}": partial(ranks, ranking) for ranking in Ranking}
    boards["/leaderboard season, any game"] = partial(ranks, Ranking.SEASON, key=None)
    boards["/leaderboard, no options"] = partial(ranks, None, key=None)
    return {"/stats": partial(service.stats.record, guild * 10_000, guild), **boards}


async def milliseconds(action):
    began = time.perf_counter()
    await action()
    return 1000 * (time.perf_counter() - began)


async def medians(service, guild, repeats):
    return {
        name: statistics.median([await milliseconds(query) for _ in range(repeats)])
        for name, query in queries(service, guild).items()
    }


async def move_times(service):
    me = Actor(5, LARGE)
    await service.lobby.new(me, NewGame("spider4", 1, without_asking=True))
    times = []
    for _ in range(300):
        times.append(await milliseconds(partial(service.play.typed, me, "8 1")))
        await service.play.undo(me)
    return f"median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms"


async def keep_asking(service):
    while True:
        await medians(service, LARGE, 1)


async def main(url):
    rng, attempts = random.Random(1), set()
    async with open_service(Settings(database_url=url, solver_workers=0)) as service:
        await fill(service.database, 0, [SMALL] * 1000 + [3 + n % 99 for n in range(99_000)], rng, attempts)
        before = await medians(service, SMALL, 51)
        rest = [LARGE] * 100_000 + [200 + n % 800 for n in range(800_000)]
        await fill(service.database, 100_000, rest, rng, attempts)
        after, large = await medians(service, SMALL, 51), await medians(service, LARGE, 7)
        print("| Median ms | 1,000 of 100,000 | 1,000 of 1,000,000 | Ratio | 100,000 of 1,000,000 |")
        for name, was in before.items():
            print(
                f"| `{name}` | {was:.1f} | {after[name]:.1f} | {after[name] / was:.2f} | {large[name]:.0f} |"
            )
        print("A move, alone:", await move_times(service))
        asking = asyncio.create_task(keep_asking(service))
        print("A move, beside the large server's queries:", await move_times(service))
        asking.cancel()
        await asyncio.gather(asking, return_exceptions=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--url", help="an empty database; a temporary SQLite file if left out")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(parser.parse_args().url or f"sqlite:///{folder}/stats.db"))
