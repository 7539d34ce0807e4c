"""/table and its buttons, through the real Discord client, and games that chat and table play together."""

import pytest

from bot.core.board import Actor
from tests.loopback.fake_discord import GUILD, FakeDiscord
from tests.support import races
from tests.support.in_process import Bot
from tests.support.service import THREE_RUNS_LEFT
from tests.table.rig import COOKIE, trade


@pytest.fixture
async def bot(tmp_path):
    async with FakeDiscord() as fake, Bot(fake, tmp_path) as bot:
        yield bot
    assert not fake.errors


@pytest.fixture
def service(bot):
    return bot.service


async def table_from(rig, reply):
    assert reply.private and "#" not in reply.raw
    table = await rig.join(
        (await trade(rig.http, reply.button("Open the table")["url"])).cookies[COOKIE].value
    )
    await table.hear()
    return table


async def test_where_it_is_off_the_command_says_so_and_no_button_leads_there(bot):
    ada = await bot.seat(THREE_RUNS_LEFT)
    assert "Table" not in [*ada.last_board.labels, *(await ada.tap("Choose")).labels]
    assert not any("table" in label for label in (await ada.slash("settings")).labels)
    reply = await ada.slash("table")
    assert reply.private and "hasn't turned the live table on" in reply.text and not reply.buttons


async def test_a_move_in_either_shows_in_the_other_until_the_player_signs_out(bot, rig):
    ada = await bot.seat(THREE_RUNS_LEFT)
    table = await table_from(rig, await ada.slash("table"))
    await table.move(3, 6)
    assert "7: A♠" in (await ada.move("5 8 1")).board
    assert (await table.hear())["state"]["moves"] == 2
    await ada.tap("Sign out of the live table", await ada.slash("settings"))
    assert await table.hear() == 4401


async def test_the_button_under_a_board_opens_that_game(bot, rig):
    ada = await bot.seat(THREE_RUNS_LEFT)
    own = await ada.tap("Choose")
    await ada.slash("puzzle")
    assert "practice" in (await table_from(rig, await ada.tap("Table", own))).state["title"]


async def test_a_shared_game_shows_each_players_move_on_the_others_table_and_names_stay_text(bot, rig):
    ada, ben = bot.player(1), bot.player(2)
    bot.fake.names[2] = "<b>**Ben**"
    board = await ada.slash("together", game="klondike3")
    board = board if "Table" in board.labels else await ada.tap("Choose")
    hers, his = [await table_from(rig, await player.tap("Table", board)) for player in (ada, ben)]
    await his.order("deal")
    assert (await hers.hear())["state"]["piles"] == his.state["piles"]
    assert r"\<b\>\*\*Ben\*\*" in "".join(hers.state["lines"])


async def test_a_race_is_run_at_the_table_without_hints(bot, rig):
    await races.stock(bot.service)
    ada = bot.player(1)
    await ada.tap("Join", await ada.slash("race", game="spider1"))
    table = await rig.table(actor=Actor(1, GUILD))
    assert "race" in table.state["title"] and "refusal" in await table.order("hint")
    await table.move(0, size=3)
    assert table.state["status"] == "won" and len(table.state["lines"]) > 1
