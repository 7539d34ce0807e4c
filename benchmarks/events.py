"""How long an event of 1,000 players takes to rank and to close, and how long it holds up another's move.

    python -m benchmarks.events [--url postgres://...]

It is the worst case: seven deals, every player in the middle of all of them. The baseline is a race of
25 players on one deal. With --url, give an empty database.
"""

import argparse
import asyncio
import random
import tempfile
import time

from sqlalchemy import insert, select

from bot.core.board import Actor
from bot.core.chores import MovableClock
from bot.core.lobby import NewGame
from bot.discord.replies.painter import Painter
from bot.features.races.reply import race_post, with_podium
from bot.features.races.shared_reads import LONGEST_REST_SECONDS
from bot.features.races.starts import Terms, Venue
from bot.opening import open_service
from bot.settings import Settings
from data.queries import race_entries
from data.queries.race_entries import Entry, EntryStatus
from data.schema import games
from patience.messages import ENGLISH
from patience.state import DEAL

GUILD, BYSTANDER = 1, Actor(10**9)


async def crowded_race(service, players, deals):
    """The first player really plays. The others get copies of those games, each with a random result."""
    first, rng = Actor(1, GUILD), random.Random(1)
    terms = Terms("spider4", hours=1, deals=deals)
    race, _ = await service.race_starts.start(first, Venue(1, "en", True), terms)
    for deal in range(deals):
        await service.races.join(first, race.id, deal)
        saved = (await service.play.move(first, DEAL)).saved
        async with service.database.write() as connection:
            row = (await connection.execute(select(games).where(games.c.id == saved.id))).one()._asdict()
            copies = [
                row | {"id": saved.id + seat, "player_id": seat + 1, "how_far": rng.randrange(100)}
                for seat in range(1, players)
            ]
            await connection.execute(insert(games), copies)
            entries = [Entry(n, deal, n + 1, EntryStatus.PLAYING, saved.id + n) for n in range(1, players)]
            await race_entries.put(connection, race.id, entries)
    return race


async def timed(service, action):
    """The action's result and seconds, and the longest that a bystander's move took meanwhile."""
    began, running, longest = time.perf_counter(), asyncio.create_task(action), 0
    ended = []
    running.add_done_callback(lambda _: ended.append(time.perf_counter()))
    while not ended:
        for step in (service.play.undo, service.play.redo):
            asked = time.perf_counter()
            await step(BYSTANDER)
            longest = max(longest, time.perf_counter() - asked)
        await asyncio.sleep(0.02)
    return running.result(), ended[0] - began, longest


async def main(url):
    clock, painter = MovableClock(), Painter()
    async with open_service(Settings(database_url=url, solver_workers=0), clock) as service:
        await service.lobby.new(BYSTANDER, NewGame("spider4"))
        await service.play.move(BYSTANDER, DEAL)

        async def post(race):
            standings = await service.races.standings(race.id)
            reply = await race_post(service, standings, ENGLISH)
            await with_podium(service, painter, reply, standings, ENGLISH)
            return standings

        async def crowd(race):
            await asyncio.gather(*(service.races.standings(race.id) for _ in range(200)))

        print("players  deals  post ms  200 askers ms  close and table ms  x baseline  slowest other move ms")
        baseline = None
        for players, deals in ((2, 1), (25, 1), (1000, 3), (1000, 7)):
            race = await crowded_race(service, players, deals)
            _, live, _ = await timed(service, post(race))
            _, asking, held_up = await timed(service, crowd(race))
            await asyncio.sleep(LONGEST_REST_SECONDS)
            clock.hours_ahead += 1
            standings, closing, held_up_more = await timed(service, post(race))
            assert standings.race.closed_at and len(standings.ranked) == players
            if players > 2:  # the first round only loads the fonts and compiles the queries
                baseline = baseline or closing
                waits = f"{1000 * live:8.0f} {1000 * asking:14.0f} {1000 * closing:19.0f}"
                slowest = 1000 * max(held_up, held_up_more)
                print(f"{players:7} {deals:6} {waits} {closing / baseline:11.1f} {slowest:22.0f}")
    await painter.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(parser.parse_args().url or f"sqlite:///{folder}/events.db"))
