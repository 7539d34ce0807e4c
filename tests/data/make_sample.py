"""python -m tests.data.make_sample: play games through the service, and keep the database as a sample.

Run it after each change to the newest migration. It replaces that format's sample, unless it is released.
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import insert, select

from bot.core.board import Actor, Ref
from bot.core.lobby import NewGame
from bot.features.daily_post.service import Posts
from bot.features.races.starts import Terms, Venue
from bot.features.rankings.service import Period, Ranking
from bot.workers import jobs
from data import schema
from data.days import DAY
from data.queries import games
from data.queries.puzzles import add as add_puzzles
from data.queries.reminders import Reminder
from patience.games import GAMES
from patience.puzzles import shipped
from patience.state import DEAL, Status
from patience.text.positions import write_position
from tests.data.stores import FORMATS, SAMPLES, service_on
from tests.support.clock import Clock
from tests.support.playing import winning_line

RELEASED = ("0001", "0002", "0003")
SAMPLE = SAMPLES / f"format-{FORMATS.newest}.sqlite"
GUILD = 810_000_000_000_000_001
PLAYERS = 710_000_000_000_000_000
DAILY = GAMES["golf"]
dice = random.Random(1)


async def wander(service, actor, steps):
    """Random moves, after none of which the game is over."""
    session = (await service.play.board(actor)).saved.session
    for _ in range(steps):
        game, state = session.game, session.here.state
        safe = [m for m in game.moves(state.view) if game.status(game.apply(state, m).view) is Status.PLAYING]
        if safe:
            session = (await service.play.move(actor, dice.choice(safe))).saved.session


async def free_play(service, actor, game):
    """A win, a resignation, and a game in progress that can go back and forward."""
    start, line = winning_line(game)
    await service.lobby.new(actor, NewGame(game.key, position=start))
    for move in line:
        await service.play.move(actor, move)
    await service.lobby.new(actor, NewGame(game.key))
    await wander(service, actor, 3)
    await service.play.resign(actor, agreed=True)
    await service.lobby.new(actor, NewGame(game.key))
    await wander(service, actor, 6)
    await service.play.undo(actor, 2)


async def second_try(service):
    """Dealing at once is a mistake, which gives the review a moment."""
    actor = Actor(PLAYERS + 105, GUILD)
    await service.lobby.new(actor, NewGame("spider1", position=GAMES["spider1"].numbered(1)))
    await service.play.move(actor, DEAL)
    await service.play.resign(actor, agreed=True)
    past = await service.history.for_review(actor)
    await service.grading.review(actor, past)
    await service.grading.try_again(actor, past.board.saved.id, 1)
    await wander(service, actor, 3)
    await service.play.undo(actor)


async def dailies(service, clock):
    winner, slow, gone = (Actor(PLAYERS + number, GUILD) for number in (101, 102, 103))
    for _ in range(2):
        clock.advance(days=1)
        saved = (await service.daily.open(winner, DAILY.key, None)).saved
        for move in (await service.pool.run(partial(jobs.solve, DAILY.key, saved.start), 60)).moves:
            await service.play.move(winner, move)
    spider = (await service.daily.open(winner, "spider1", None)).saved
    for move in (await service.pool.run(partial(jobs.solve, "spider1", spider.start), 60)).moves:
        await service.play.move(winner, move)
    for actor in (slow, gone):
        await service.daily.open(actor, DAILY.key)
        await wander(service, actor, 4)
    await service.play.undo(slow)
    await service.assist.hint(slow, agreed=True)
    await service.preferences.forget(gone.player)
    await service.preferences.change(slow.player, partial(replace, deck="high-contrast", private=True))
    async with service.daily.sharing(saved, GUILD + 2):
        await service.reminders.ask_for(Reminder(winner.player, 18, "de"))
    for _ in range(3):
        await service.lobby.new(slow, NewGame(DAILY.key))
    await wander(service, slow, 4)
    await service.play.undo(slow)
    await service.past_dailies.open(winner, saved.day - DAY, DAILY.key)
    await wander(service, winner, 4)
    await service.play.undo(winner)
    await service.dealer.stock_one(DAILY)
    await service.lobby.new(winner, NewGame(DAILY.key, winnable=True))
    await wander(service, winner, 4)
    await service.play.undo(winner)
    await service.dealer.stock_one(DAILY)
    await service.together.open(winner, GUILD + 2, DAILY.key)
    await wander(service, winner, 4)
    await service.play.undo(winner)
    await service.together.open(slow, GUILD + 2)
    await service.play.resign(slow, agreed=True)
    await service.dealer.stock_one(DAILY)
    duel, _ = await service.race_starts.start(
        winner, Venue(GUILD + 2, "de", True), Terms(DAILY.key, slow.player)
    )
    for actor in (winner, slow):
        await service.races.join(actor, duel.id)
        await wander(service, actor, 3)
        await service.play.resign(actor, agreed=True)
    await service.races.standings(duel.id)
    await service.dealer.stock_one(DAILY)
    post = partial(replace, post_channel=GUILD + 1, post_keys=(DAILY.key,), public_channels=(GUILD + 2,))
    await Posts(service.core).claim(await service.servers.change(GUILD, post), clock().date())
    await service.rankings.leaderboard(GUILD, Ranking.SEASON, Period.ALL_TIME, None)


async def puzzles(service):
    solver = Actor(PLAYERS + 104, GUILD)
    async with service.database.write() as connection:
        await add_puzzles(connection, shipped()[:18])
    await service.puzzles.open(solver, daily=True)
    await wander(service, solver, 2)
    await service.play.undo(solver)
    await service.puzzles.open(solver)
    await wander(service, solver, 2)
    await service.play.undo(solver)


async def rows_that_need_discord_or_a_browser(service):
    now, player = service.clock(), {"guild_id": GUILD, "player_id": PLAYERS + 1}
    rows = {
        schema.table_sessions: {"secret_hash": "0" * 64, "is_link": False, "locale": "de", "expires_at": now},
        schema.exclusions: {"mark": "0" * 64, "day": now.date(), "moderator": PLAYERS + 2, "made_at": now},
        schema.departures: {"checked_at": now},
        schema.role_holders: {"role_id": GUILD + 3},
    }
    async with service.database.write() as connection:
        for table, row in rows.items():
            await connection.execute(insert(table), player | row)


async def describe(service):
    """Each game as this release reads it, in terms that don't depend on how it is stored."""
    async with service.database.read() as connection:
        owners = await connection.execute(select(schema.games.c.id, schema.games.c.player_id).order_by("id"))
    return [await _describe_game(service, Actor(player), game_id) for game_id, player in owners]


async def _describe_game(service, actor, game_id):
    saved = (await service.play.board(actor, Ref(game_id))).saved
    game, session = saved.game, saved.session
    async with service.database.read() as connection:
        line = await games.final_line(connection, saved)
    return {
        **{name: getattr(saved, name) for name in ("id", "player_id", "guild_id", "origin", "par", "ending")},
        **{name: getattr(session, name) for name in ("score", "undos", "hints", "length")},
        "key": game.key,
        "times": [str(saved.day), str(saved.created_at), str(saved.ended_at)],
        "start": write_position(game, saved.start),
        "position": write_position(game, session.here.state),
        "line": ",".join(map(game.move_text, line)),
    }


async def make(path):
    clock = Clock()
    async with service_on(f"sqlite:///{path}", clock, workers=1) as service:
        for number, game in enumerate(GAMES.values(), 1):
            await free_play(service, Actor(PLAYERS + number, GUILD), game)
            clock.advance(minutes=7)
        await second_try(service)
        await dailies(service, clock)
        await puzzles(service)
        await rows_that_need_discord_or_a_browser(service)
        described = await describe(service)
    SAMPLE.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("VACUUM INTO ?", (str(SAMPLE),))
        counts = {
            name: len(connection.execute(str(select(table))).fetchall())
            for name, table in schema.metadata.tables.items()
        }
    record = {"now": clock().isoformat(), "rows": counts, "games": described}
    SAMPLE.with_suffix(".json").write_text(json.dumps(record, indent=1) + "\n")
    if empty := [name for name, count in counts.items() if not count]:
        print(f"Wrote {SAMPLE.name}. The tests also want rows in: {', '.join(empty)}.")


if __name__ == "__main__":
    if FORMATS.newest in RELEASED:
        sys.exit(f"Format {FORMATS.newest} is released. A new sample needs a new format.")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(make(Path(folder) / "sample.db"))
