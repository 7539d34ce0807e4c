"""The real service on a real database, and short ways to bring a game to an end."""

import json
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import delete, update

from bot.core.lobby import NewGame
from bot.opening import open_service
from bot.settings import Settings
from data import codec
from data.queries import deals
from data.records import Deal
from data.schema import dailies, games
from patience.games import GAMES
from patience.text.positions import read_position
from tests.support.postgres import postgres_url

CASES = Path(__file__).parents[1] / "cases"
WINS = json.loads((CASES / "wins.json").read_text())

# `1 2` wins; `1 3 2` is a move that doesn't.
ONE_FROM_WINNING = """game: spider1
1: 3S 2S AS
2: KS QS JS 10S 9S 8S 7S 6S 5S 4S
"""
# `10 9` is the only move, and leaves none.
ONE_FROM_LOSING = """game: spider1
1: (QS QS 10S 10S) KS
2: (8S 8S 6S 6S) KS
3: (4S 4S) JS
4: (AS AS) JS
5: 9S
6: 9S
7: 7S
8: 7S
9: (2S 3S 5S) 3S
10: (5S) 2S
"""
THREE_RUNS_LEFT = """game: spider1
1: KS QS JS 10S 9S 8S 7S
2: KS QS JS 10S 9S 8S 7S
3: KS QS JS 10S 9S 8S 7S
4: 6S 5S 4S 3S 2S AS
5: 6S 5S 4S 3S 2S AS
6: 6S 5S 4S 3S 2S AS
"""


def position(text):
    return read_position(text)[1]


@asynccontextmanager
async def running_service(engine, folder, clock, workers=0, **settings):
    settings["solver_workers"] = workers
    if engine == "sqlite":
        async with open_service(
            Settings(database_url=f"sqlite:///{folder}/s.db", **settings), clock
        ) as service:
            yield service
    else:
        async with (
            postgres_url() as url,
            open_service(Settings(database_url=url, **settings), clock) as service,
        ):
            yield service


async def practise(service, actor, text):
    game, state = read_position(text)
    return await service.lobby.new(actor, NewGame(game.key, position=state, without_asking=True))


async def stack_the_deck(service, board, text):
    """Give an unstarted random game known cards, as though the shuffle had."""
    stored = codec.encode_state(position(text))
    async with service.database.write() as connection:
        await connection.execute(
            update(games).where(games.c.id == board.saved.id).values(start=stored, position=stored)
        )


async def ranked(service, actor, text, key="spider1"):
    await stack_the_deck(service, await service.lobby.new(actor, NewGame(key, without_asking=True)), text)


async def stock(service, text, key="spider1"):
    async with service.database.write() as connection:
        await deals.add_to_stock(connection, GAMES[key], Deal(position(text), 1))


async def set_daily(service, text=ONE_FROM_WINNING, key="spider1"):
    day = service.clock().date()
    async with service.database.write() as connection:
        await connection.execute(delete(dailies).where(dailies.c.day == day, dailies.c.game_key == key))
        await deals.put_daily(connection, day, GAMES[key], Deal(position(text), 1))
