"""A database in trouble costs no game: a move is shown and stored, or refused with a reference."""

import asyncio
import time

import pytest

from tests.faults.impatient import IMPATIENT
from tests.faults.stores import Postgres, Sqlite, silenceable
from tests.faults.witness import Witness, cause_of, told
from tests.support.postgres import postgres_url
from tests.support.process import BotProcess


@pytest.fixture(params=["sqlite", "postgres"])
async def store(request, start):
    if request.param == "sqlite":
        yield Sqlite(await start(command=IMPATIENT))
    else:
        async with postgres_url() as url:
            yield Postgres(await start(command=IMPATIENT, DATABASE_URL=url))


async def test_a_full_locked_or_lost_database_refuses_moves_until_it_is_back(fake, store):
    typist, tapper = await Witness.seated(fake), await Witness.seated(fake)
    for trouble in (store.full, store.locked, store.lost):
        async with trouble() as cause:
            assert cause in await cause_of(await typist.send(counts=False), store.bot)
            assert cause in await cause_of(await tapper.send(tap=True, counts=False), store.bot)
        await tapper.moves(tap=True)
        await typist.carries_on()
    await store.bot.restart()
    await typist.carries_on()
    await tapper.carries_on()
    assert not fake.errors


async def test_an_unreadable_game_is_set_aside_and_harms_no_other(fake, store):
    neighbour = await Witness.seated(fake)
    for damage in (
        "UPDATE games SET position = 'rubbish' WHERE player_id = (SELECT max(id) FROM players)",
        "UPDATE games SET start = 'a' || start WHERE player_id = (SELECT max(id) FROM players)",
        "UPDATE games SET format = 99 WHERE player_id = (SELECT max(id) FROM players)",
        "UPDATE games SET game_key = 'gone' WHERE player_id = (SELECT max(id) FROM players)",
        "UPDATE games SET marks = '99.99;' WHERE player_id = (SELECT max(id) FROM players)",
        "UPDATE games SET coaching = '?' WHERE player_id = (SELECT max(id) FROM players)",
    ):
        victim = await Witness.seated(fake)
        await store.execute(damage)
        for sent in (await victim.send(), await victim.slash("board")):
            assert "UnreadableGame" in await cause_of(sent, store.bot)
            assert "/new" in await told(sent)
        victim.game = Witness(fake).game
        await victim.sees(await victim.slash("new", game="spider2", deal=2))
        await neighbour.moves()


async def test_moves_made_during_a_long_write_are_acknowledged_and_all_stored(fake, start):
    bot = await start()
    players = [await Witness.seated(fake) for _ in range(10)]
    async with Sqlite(bot).locked():
        sent = [await player.send(tap=player.id % 2) for player in players]
        await asyncio.sleep(fake.ack_deadline)
        assert all(one.callback and not one.shown for one in sent)
    for player, one in zip(players, sent, strict=True):
        await player.sees(one)
    await bot.restart()
    await asyncio.gather(*(player.carries_on() for player in players))


async def test_a_postgres_restart_between_moves_goes_unnoticed(fake, start, postgres):
    bot = await start(DATABASE_URL=postgres)
    player = await Witness.seated(fake)
    for step in (player.moves, player.carries_on):
        await Postgres(bot).cut_connections()
        await step()


async def test_a_postgres_that_falls_silent_is_given_up_on_and_found_again(fake, start, postgres):
    async with silenceable(postgres) as (url, flowing):
        bot = await start(command=IMPATIENT, DATABASE_URL=url)
        mover, looker = await Witness.seated(fake), await Witness.seated(fake)
        flowing.clear()
        for sent in [await mover.send(counts=False), await looker.slash("board")]:
            assert "TimeoutError" in await cause_of(sent, bot)
        flowing.set()
        await mover.carries_on()


async def test_sigterm_ends_the_bot_in_time_even_with_the_database_locked(fake, start):
    bot = await start(BotProcess)
    player = await Witness.seated(fake)
    async with Sqlite(bot).locked():
        sent = await player.send(counts=False)
        await asyncio.sleep(0.2)
        began = time.monotonic()
        assert await bot.terminate() == 0
        assert sent.callback and time.monotonic() - began < 10
