import asyncio
import math
from collections import Counter
from types import SimpleNamespace

from bot.core import limits
from bot.core.limits import MAX_UNDER_WAY
from bot.settings import Settings
from bot.workers.drawing import BoardDrawer
from patience.games import DEFAULT_DAILY, GAMES
from tests.faults.actions import board_on
from tests.faults.impatient import IMPATIENT
from tests.faults.stores import Sqlite
from tests.faults.witness import PATIENCE, Witness, cause_of, told
from tests.loopback.fake_discord import until
from tests.loopback.faults import EVERY_ROUTE
from tests.support.in_process import Bot


async def test_under_overload_all_are_acknowledged_while_they_wait_and_the_surplus_is_told_busy(fake, start):
    bot, fake.ack_deadline = await start(), math.inf
    player = await Witness.seated(fake)
    async with Sqlite(bot).locked():
        crowd = []
        for _ in range(MAX_UNDER_WAY + 100):
            crowd.append(await Witness(fake).slash("move", move="3 7"))
            await asyncio.sleep(0.002)
        assert "busy" in await told(await player.send(counts=False))
        await until(lambda: all(sent.callback for sent in crowd), PATIENCE)
    answers = Counter(["busy" in await told(sent) for sent in crowd])
    assert answers == {False: MAX_UNDER_WAY, True: 100}
    assert not fake.errors
    await player.carries_on()


async def test_a_rush_for_the_daily_makes_nobody_busy_and_draws_one_picture(fake, tmp_path, monkeypatch):
    fake.ack_deadline, drawn = math.inf, []
    monkeypatch.setattr(limits, "MAX_UNDER_WAY", 16)
    async with Bot(fake, tmp_path) as bot:
        player = await Witness.seated(fake)
        await bot.service.dealer.daily(bot.clock().date(), GAMES[DEFAULT_DAILY], PATIENCE)
        draw = BoardDrawer.draw
        monkeypatch.setattr(BoardDrawer, "draw", lambda *given: drawn.append(given[1]) or draw(*given))
        async with bot.service.database.write():  # so that all are under way at once
            crowd = []
            for size in range(1, 41):
                crowd.append(await Witness(fake).slash("daily"))
                await until(lambda size=size: bot.client.dispatcher.limits.under_way >= size)
            move = await player.send()
            await until(lambda: bot.client.dispatcher.limits.under_way > len(crowd))
        await player.sees(move)
        (board,) = {board_on((await sent.wait(PATIENCE)).shown[0]) for sent in crowd}
        assert board and [scene.game.key for scene in drawn].count(DEFAULT_DAILY) == 1
        await bot.client.dispatcher.drain(PATIENCE)


async def test_a_flooder_is_slowed_and_a_fast_player_is_not(fake, tmp_path, monkeypatch):
    """The limit's clock moves only when the test says so."""
    now, rate, fake.ack_deadline = 0.0, Settings().actions_per_second, math.inf
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now))
    async with Bot(fake, tmp_path) as bot:
        bot.client.dispatcher.limits = limits.Limits(rate, bot.clock)
        flooder, fast = await Witness.seated(fake), await Witness.seated(fake)
        now += 60
        flood = [await flooder.slash("board") for _ in range(150)]
        await asyncio.gather(*(sent.wait(PATIENCE) for sent in flood))
        for turn in range(25):
            now += 0.05
            await fast.moves(tap=turn % 2)
        refused = [sent for sent in flood if not board_on(sent.shown[0])]
        assert len(flood) - len(refused) in (39, 40)  # four seconds' worth, as the last is rounded
        assert all(["too fast" in await told(sent) for sent in refused])
        now += 60
        await flooder.carries_on()


async def test_an_upload_of_four_seconds_ends_in_a_board(fake, start):
    await start()
    player = await Witness.seated(fake)
    fake.ack_deadline = 3.99
    fake.inject(EVERY_ROUTE, delay=4, uploads=True, times=math.inf)
    await player.moves(tap=True)


async def test_a_request_that_hangs_is_given_up(fake, start):
    bot = await start(command=IMPATIENT)
    player = await Witness.seated(fake)
    fake.ack_deadline = math.inf
    fake.inject("callback", hang=True)
    assert "TimeoutError" in await cause_of(await player.send(), bot)
    await player.carries_on()
