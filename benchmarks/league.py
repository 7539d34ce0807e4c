"""How long a large server's rankings take, and whether asking for them holds up other players.

    python -m benchmarks.league [--players 10000] [--url postgres://...]

Every player has played the daily on each of the last 30 days. The rankings are timed through the service.
Then the real bot answers ten /leaderboard a second from one player, while others play and ask for theirs.
With --url, give an empty database.
"""

import argparse
import asyncio
import gc
import itertools
import statistics
import tempfile
from datetime import timedelta
from functools import partial

from sqlalchemy import BigInteger, case, cast, func, insert, literal, select, text, true

from benchmarks.crowd import Tally
from benchmarks.harness import running
from benchmarks.stats import FINISHED, milliseconds
from bot.core.clock import utc_now
from bot.features.rankings.service import Period, Ranking
from bot.opening import open_service
from bot.settings import Settings
from data import codec, schema
from data.days import DAY, end_of
from data.queries.entries import Outcome
from patience.games import GAMES

GUILD, FIRST_PLAYER, DAYS, KEY = 1000, 10**6, 30, "spider1"
SECONDS = 10
DEAL = codec.encode_state(GAMES[KEY].numbered(1))


async def add(connection, table, **values):
    """A row for each player."""
    columns = [
        value if hasattr(value, "label") else literal(value, table.c[name].type)
        for name, value in values.items()
    ]
    await connection.execute(
        insert(table).from_select(list(values), select(*columns).select_from(schema.players).where(true()))
    )


async def fill(database, players, today):
    """Two attempts in five are won, and the others get anywhere from 0 to 99%."""
    player, settings = schema.players.c.id, dict.fromkeys(("private", "text_only", "welcomed"), False)
    async with database.write() as connection:
        rows = [{"id": FIRST_PLAYER + n, "name": f"player {n}", **settings} for n in range(players)]
        await connection.execute(insert(schema.players), rows)
        await add(
            connection, schema.streaks, player_id=player, last_day=today, length=player % DAYS + 1, best=DAYS
        )
        for ago in range(DAYS):
            day, luck = today - ago * DAY, player * (7919 + 104_729 * ago) % 9973
            game, won = player + cast((DAYS - ago) * 10**7, BigInteger), luck % 5 < 2
            far, times = (
                case((won, 100), else_=luck % 100),
                dict.fromkeys(("created_at", "ended_at"), end_of(day - DAY)),
            )
            shared = {"player_id": player, "day": day, "game_key": KEY}
            await connection.execute(insert(schema.dailies).values(day=day, game_key=KEY, position=DEAL))
            figures = {
                "result": case((won, "won"), else_="lost"),
                "how_far": far,
                "score": 900,
                "undos": 0,
                "hints": 0,
            }
            await add(
                connection, schema.games, id=game, origin="daily", **shared, **FINISHED, **times, **figures
            )
            merit = case((won, cast(Outcome.CLEAN.merit, BigInteger) + 900 + luck % 300), else_=far)
            result = {"merit": merit, "points": case((won, 15), else_=far // 20), "closes_at": end_of(day)}
            await add(connection, schema.daily_entries, guild_id=GUILD, game_id=game, **shared, **result)
        if not database.path:
            await connection.execute(text("ANALYZE"))  # as autovacuum would have
        assert (
            await connection.scalar(select(func.count()).select_from(schema.daily_entries)) == players * DAYS
        )


async def time_rankings(url, players):
    now = utc_now()
    clock = [now - timedelta(days=1)]
    async with open_service(Settings(database_url=url, solver_workers=0), lambda: clock[0]) as service:
        await fill(service.database, players, now.date())
        gc.freeze()  # as the running bot does
        gc.set_threshold(10_000)
        ask = partial(service.rankings.leaderboard, GUILD)
        print("| Ranking | Median ms | Slowest of 7 |")
        took = await milliseconds(partial(ask, Ranking.SEASON, Period.ALL_TIME, None))
        print(f"| The season, with no totals yet | {took:.0f} | |")
        clock[0] = now
        print(f"| The season, first in a day | {await milliseconds(partial(ask, None, None, None)):.0f} | |")
        for ranking, period in (
            *((Ranking.SEASON, period) for period in (Period.MONTH, Period.WEEK, Period.ALL_TIME)),
            *((ranking, None) for ranking in (Ranking.DAILY, Ranking.STREAK, Ranking.CHAMPIONS)),
        ):
            times = [await milliseconds(partial(ask, ranking, period, None)) for _ in range(7)]
            print(
                f"| {ranking} {period or ''} | {statistics.median(times):.0f} | {max(times):.0f} |",
                flush=True,
            )


async def keep_asking(crowd, players, per_second):
    tally, boards = Tally(), itertools.cycle(("season", "daily", "streak"))

    async def ask(number):
        await asyncio.sleep(number / per_second)
        who = {"user_id": players[number % len(players)], "guild_id": GUILD}
        await tally.count(await crowd.fake.slash("leaderboard", {"board": next(boards)}, **who))

    await asyncio.gather(*map(ask, range(SECONDS * per_second)))
    return tally


async def time_others(url):
    async with running(DATABASE_URL=url, SOLVER_WORKERS=0) as (crowd, _):
        await crowd.gather(20, lead_in=3)
        print("| Others' answers | Median ms | Slowest | Missed |")
        for beside, per_second in (("alone", 0), ("beside ten /leaderboard a second", 10)):
            askers = range(FIRST_PLAYER + 1, FIRST_PLAYER + 11)
            loads = (
                crowd.at_rate(10, SECONDS),
                keep_asking(crowd, askers, 1),
                keep_asking(crowd, [FIRST_PLAYER], per_second),
            )
            for name, tally in zip(("moves", "rankings"), await asyncio.gather(*loads), strict=False):
                waits = f"{tally.milliseconds(50):.0f} | {1000 * max(tally.waits):.0f}"
                print(f"| {name}, {beside} | {waits} | {tally.missed + tally.busy} |")


async def main(url, players):
    await time_rankings(url, players)
    await time_others(url)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--url", help="an empty database; a temporary SQLite file if left out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(options.url or f"sqlite:///{folder}/league.db", options.players))
