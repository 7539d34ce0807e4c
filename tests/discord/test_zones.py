"""Time zones, of servers and of players."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.actions import NEXT_GAME_ACTIONS
from bot.core.board import Actor
from bot.core.taps import Action, Tap, read_tap
from bot.preview.standin.protocol import MANAGE_SERVER
from data.records import Origin
from tests.discord.test_posts import choose_channel, posts
from tests.support.service import set_daily

EAST, WEST = 200, 400


async def set_zone(bot, zone, guild=200):
    return await bot.player(9, guild, permissions=MANAGE_SERVER).slash("server", timezone=zone)


@pytest.fixture
async def both_sides(bot):
    """At noon UTC on 11 March it is 02:00 on the 12th in the one, and 01:00 on the 11th in the other."""
    await set_zone(bot, "Pacific/Kiritimati", EAST)
    await set_zone(bot, "Pacific/Pago_Pago", WEST)
    return bot.player(1, EAST), bot.player(1, WEST)


async def test_a_zone_is_suggested_read_in_any_case_or_by_its_city_and_otherwise_refused(bot, fake, ann):
    typing = await fake.slash("settings", {"timezone": "new y"}, focused="timezone")
    await typing.wait(10)
    assert [choice["value"] for choice in typing.callback["data"]["choices"]] == ["America/New_York"]
    for typed in ("europe/BERLIN", " Berlin"):
        assert "`Europe/Berlin`" in (await ann.slash("settings", timezone=typed)).text
    for typed in ("Mars/Olympus", "../etc/passwd", "localtime", "GMT+2", " "):
        assert "don't know that time zone" in (await set_zone(bot, typed)).text
    assert "`UTC`" in (await ann.slash("settings", timezone="auto")).text


async def test_a_dm_goes_by_the_players_zone_or_else_by_their_last_dailys_server(bot, both_sides):
    in_a_dm = bot.player(1, None)
    assert "daily 2026-03-11" in (await in_a_dm.slash("daily")).text
    await both_sides[0].slash("daily")
    assert "daily 2026-03-12" in (await in_a_dm.slash("daily")).text
    await in_a_dm.slash("settings", timezone="Europe/Berlin")
    assert "daily 2026-03-11" in (await in_a_dm.slash("daily")).text


async def test_a_player_on_both_sides_has_one_attempt_at_a_date_and_it_counts_in_each(bot, both_sides):
    east, west = both_sides
    await set_daily(bot.service)
    assert "daily 2026-03-11" in (await west.slash("daily")).text
    await west.move("1 2")
    assert "daily 2026-03-12" in (await east.slash("daily")).text
    dealt = await east.slash("deal")
    bot.clock.advance(hours=23)
    assert (await west.slash("daily")).board == dealt.board
    for player, date, ranked in (
        (east, "11 Mar", False),
        (west, "11 Mar", True),
        (east, "12 Mar", True),
        (west, "12 Mar", True),
    ):
        assert ("user1" in (await player.slash("leaderboard", date=date)).text) == ranked


async def test_a_date_that_is_past_in_the_east_cant_be_scouted_for_the_west(bot, both_sides):
    east, west = both_sides
    await set_daily(bot.service)
    assert "played late" in (await east.slash("daily", date="yesterday")).text
    await east.move("1 3")
    assert "had your attempt" in (await west.slash("daily")).text
    await east.slash("resign")
    assert "still playing" in (await east.slash("daily", date="yesterday")).text
    await east.tap("Delete everything", await east.slash("forget"))
    assert "had your attempt" in (await west.slash("daily")).text


async def test_the_puzzle_of_the_day_is_the_zones_and_crossing_over_gives_no_fresh_try(both_sides):
    east, west = both_sides
    assert "puzzle of 2026-03-12" in (await east.slash("puzzle", kind="daily")).text
    await east.tap("Solution")
    assert "puzzle of 2026-03-11" in (await west.slash("puzzle", kind="daily")).text
    assert "**Solution:**" in (await east.slash("puzzle", kind="daily")).text


@pytest.mark.parametrize(
    ("zone", "eve", "hour", "expected"),
    [
        ("Europe/Berlin", (3, 28), 9, [9, 9, 9]),
        ("Europe/Berlin", (3, 28), 2, [2, 3, 2]),  # that hour is skipped
        ("Europe/Berlin", (10, 24), 2, [2, 2, 2]),  # and here it comes twice
        ("America/Santiago", (9, 5), 0, [0, 1, 0]),  # a day without a midnight
        ("Pacific/Kiritimati", (3, 31), 0, [0, 0, 0]),
        ("Pacific/Pago_Pago", (3, 31), 23, [23, 23, 23]),
    ],
)
@pytest.mark.slow
async def test_the_post_comes_once_a_day_at_its_local_hour(bot, zone, eve, hour, expected):
    start, sent = datetime(2026, *eve, tzinfo=ZoneInfo(zone)), []
    bot.clock.set(start.astimezone(UTC))
    admin = bot.player(9, permissions=MANAGE_SERVER)
    await admin.select(await set_zone(bot, zone), "Hour of the daily post", f"Post at {hour:02}:00 {zone}")
    await choose_channel(admin)
    while (local := bot.clock().astimezone(ZoneInfo(zone))) < start + timedelta(days=3):
        for post in (await posts(bot))[len(sent) :]:
            midnight = (local + timedelta(days=1)).replace(hour=0, minute=0, microsecond=0, fold=0)
            assert str(local.date()) in post.text and f"<t:{midnight.timestamp():.0f}:R>" in post.text
            sent.append(local.hour)
        bot.clock.advance(hours=1)
    assert sent == expected


async def test_a_change_of_zone_moves_an_open_days_end_and_reopens_no_closed_one(bot, ann, bob):
    await set_daily(bot.service)
    await ann.slash("daily")
    await set_zone(bot, "America/New_York")
    bot.clock.advance(hours=14)
    await ann.move("1 2")
    bot.clock.advance(hours=3)
    await set_zone(bot, "Pacific/Honolulu")
    assert "daily 2026-03-11" in (await bob.slash("daily")).text
    await bob.move("1 2")
    ranks = (await bob.slash("leaderboard", board="daily")).text
    assert "user1 · clean win" in ranks and "user2" not in ranks


async def test_a_button_for_a_date_goes_by_the_servers_day_on_every_front_end(bot, both_sides):
    await set_daily(bot.service)
    tap = Tap(Action.DAILY, 1).with_arguments("spider1", bot.clock().date().toordinal())
    for guild, origin in ((EAST, Origin.LATE), (WEST, Origin.DAILY)):
        board = await NEXT_GAME_ACTIONS[Action.DAILY](bot.service, Actor(guild, guild), read_tap(str(tap)))
        assert (board.saved.origin, board.saved.day) == (origin, bot.clock().date())
