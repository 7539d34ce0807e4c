"""The reminder by DM."""

import pytest

from bot.features.reminders.commands import send_what_is_due
from tests.support.player import Seen
from tests.support.service import ONE_FROM_WINNING, set_daily


async def win(bot, player):
    await set_daily(bot.service)
    await player.slash("daily")
    await player.move("1 2")


async def reminders(bot, **later):
    bot.clock.advance(**later)
    for _ in range(2):
        await send_what_is_due(bot.client, bot.service)
    return [Seen(message) for message in bot.fake.posts if "at risk" in message["content"]]


@pytest.fixture
async def asked(bot, ann):
    await win(bot, ann)
    page = await ann.tap("Reminder", await ann.slash("settings"))
    assert "off" in page.text
    return await ann.select(page, "Hour of the reminder", "Remind me at 18:00 UTC")


async def test_it_comes_once_at_its_hour_and_only_to_one_who_asked_and_whose_streak_is_at_risk(
    bot, asked, ann, bob
):
    await win(bot, bob)
    assert await reminders(bot, hours=7) == [] and await reminders(bot, hours=22) == []
    (sent,) = await reminders(bot, hours=1)
    assert "**1 day** is at risk" in sent.text and sent.labels == ["Play today's", "Stop reminders"]
    await bot.restart()
    assert (await ann.tap("Play today's", sent)).board
    await win(bot, ann)
    bot.clock.advance(hours=8)
    await win(bot, ann)
    assert len(await reminders(bot, hours=17)) == 1
    assert len(await reminders(bot, days=8)) == 1 and await bot.service.reminders.hour(1) == 18


async def test_its_button_stops_it(bot, asked, ann):
    (sent,) = await reminders(bot, hours=30)
    assert "No more reminders" in (await ann.tap("Stop reminders", sent)).text
    assert await bot.service.reminders.hour(1) is None


async def test_it_stops_when_it_is_ignored_for_a_week(bot, asked):
    await reminders(bot, hours=30)
    assert len(await reminders(bot, days=6)) == 1 and await bot.service.reminders.hour(1) == 18
    await reminders(bot, days=1)
    assert await bot.service.reminders.hour(1) is None


async def test_it_stops_when_dms_are_closed(bot, fake, asked, trouble):
    fake.closed_dms.add(1)
    assert await reminders(bot, hours=30) == []
    assert trouble.take() == [50007] and await bot.service.reminders.hour(1) is None


@pytest.mark.parametrize("route", ["open_dm", "post"])
async def test_a_passing_error_only_puts_it_off(bot, fake, asked, trouble, route):
    await bot.restart()
    fake.inject(route, 40003)
    assert len(await reminders(bot, hours=30)) == 1 and await bot.service.reminders.hour(1) == 18
    assert trouble.take() == ["a reminder waits for the next pass"]


async def test_closed_dms_are_found_out_when_it_is_turned_on(bot, fake, ann, trouble):
    fake.closed_dms.add(1)
    page = await ann.tap("Reminder", await ann.slash("settings"))
    refusal = await ann.select(page, "Hour of the reminder", "Remind me at 18:00 UTC")
    assert "can't send you a DM" in refusal.text and await bot.service.reminders.hour(1) is None
    assert trouble.take() == [50007]


async def test_it_keeps_the_players_hour_and_its_button_enters_yesterdays_game_and_servers(bot, asked, ann):
    await ann.slash("settings", timezone="Asia/Tokyo")
    bot.clock.advance(days=1)
    await set_daily(bot.service, ONE_FROM_WINNING.replace("spider1", "spider2"), "spider2")
    await bot.player(1, 400).slash("daily", game="spider2")
    await ann.move("1 2")
    assert await reminders(bot, hours=20) == []
    (sent,) = await reminders(bot, hours=1)  # 09:00 UTC
    assert (await ann.tap("Play today's", sent)).headline.startswith("Spider, 2 suits")
    await bot.player(1, None).slash("deal")
    for guild, ranked in ((200, False), (400, True)):
        assert ("user1" in (await bot.player(2, guild).slash("leaderboard", board="daily")).text) == ranked


async def test_forget_stops_it(bot, asked, ann):
    assert "Deck" in (await ann.tap("Back", asked)).menus
    await bot.service.preferences.forget(1)
    assert await bot.service.reminders.hour(1) is None
