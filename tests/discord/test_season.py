"""The season, places, skips and past dailies, as players meet them."""

import re
from dataclasses import replace

import pytest

from bot.core.board import Actor
from bot.core.markup import plain
from patience.messages import ENGLISH
from tests.discord.test_stats import play, standings
from tests.support.service import ONE_FROM_LOSING, ranked, set_daily

SLOW_WIN = "1 3, 3 2"


async def daily(player, line="1 2"):
    await player.slash("daily")
    return await player.move(line)


async def next_day(bot):
    bot.clock.advance(days=1)
    await set_daily(bot.service)


async def test_a_server_that_plays_only_dailies_opens_on_its_season_with_a_podium(bot, fake, ann, bob):
    for players in ([ann, bob], [ann]):
        await next_day(bot)
        for player in players:
            await daily(player)
    ranks = await bob.slash("leaderboard")
    assert ranks.text.splitlines()[:3] == [
        "**Season · any game · This month**",
        "` 1` user1 · 30 points · 2 days won",
        "` 2` user2 · 15 points · 1 day won",
    ]
    assert fake.files[ranks.pictures[0]["id"]].startswith(b"\x89PNG")
    assert "Nobody" in (await bob.select(ranks, "Game", "Golf")).text
    await play(bot, 3, "wwww")
    assert (await bob.slash("leaderboard")).text.startswith("**Season")
    bot.clock.advance(days=31)
    assert (await bob.slash("leaderboard")).text.startswith("**Win rate · Spider, 1 suit**")


async def test_a_dailys_end_tells_the_place_the_streak_and_the_points(bot, ann, bob):
    await set_daily(bot.service)
    assert "Place 1 of 1 so far · streak 1 day · 15 season points" in (await daily(ann)).text
    assert "Place 2 of 2 so far · streak 1 day · 15 season points" in (await daily(bob, SLOW_WIN)).text
    assert "Place 1 of 2 so far · streak 1 day · 16 season points" in (await ann.slash("daily")).text


async def test_any_past_days_ranking_is_whole_and_names_each_outcome(bot, ann):
    await set_daily(bot.service)
    await daily(ann)
    await bot.player(2).slash("daily")
    await bot.service.assist.hint(Actor(2), agreed=True)
    await bot.player(2).move("1 2")
    await bot.player(3).slash("daily")
    await bot.service.play.resign(Actor(3), agreed=True)
    await daily(bot.player(4), "1 3 2")
    await bot.service.play.resign(Actor(4), agreed=True)
    bot.clock.advance(days=2)
    ranks = await ann.slash("leaderboard", date="11 Mar")
    outcomes = re.findall(r"` \d` user(\d) · ([^·\n]*[^·\s])", ranks.text)
    assert outcomes == [
        ("1", "clean win"),
        ("2", "won with a hint"),
        ("3", "0%"),
        ("4", "0%"),
    ]
    after = await ann.tap("Day after", ranks)
    assert "Daily of 2026-03-12" in after.text and not after.pictures
    assert standings(await ann.tap("Day before", after)) == standings(ranks)
    for options in ({"date": "2027-01-01"}, {"date": "soon"}, {"date": "yesterday", "board": "wins"}):
        assert (await ann.slash("leaderboard", **options)).private


async def test_a_streak_is_one_number_wherever_it_is_shown(bot, ann):
    for where in (200, 400, None):
        await next_day(bot)
        await bot.player(1, where).slash("daily")
        await bot.service.assist.hint(Actor(1), agreed=True)
        end = await ann.move("1 2")
    assert "streak 3 days" in end.text and "streak 3" in (await ann.tap("Share")).text
    for guild in (200, 400):
        assert "3 days (best 3)" in (await bot.player(1, guild).slash("stats")).text
        assert "3 days (best 3)" in (await bot.player(2, guild).slash("leaderboard", board="streak")).text


async def test_the_clean_rate_counts_no_undo_restart_or_hint(bot, ann):
    await play(bot, 1, "wh")
    for aid in ("undo", "restart"):
        await ranked(
            bot.service, Actor(1, 200), "game: spider1\n1: 3S 2S AS\n2: KS QS JS 10S 9S 8S 7S 6S 5S 4S"
        )
        await ann.move("1 3")
        await ann.slash(aid)
        await ann.move("1 2")
    assert "user1 · won 3 of 4" in (await ann.slash("leaderboard", board="rate")).text
    assert "user1 · won 1 of 4" in (await ann.slash("leaderboard", board="clean")).text


async def test_one_skip_between_finished_games_is_free_and_the_board_warns_of_the_next(bot, ann):
    warning = "counts as a game played"
    await play(bot, 1, "w")
    assert [warning in (await ann.slash("new")).text for _ in range(3)] == [False, True, True]
    assert warning in (await ann.slash("board")).text and warning in (await ann.slash("resign")).text
    for board, record in (("rate", "1 of 3"), ("clean", "1 of 3"), ("wins", "1 of 1")):
        assert f"user1 · won {record}" in (await ann.slash("leaderboard", board=board)).text
    assert "2 skips counted as played" in (await ann.slash("leaderboard", board="rate")).text
    record = (await ann.slash("stats")).text
    assert "won 1 of 1" in record and "3 deals skipped" in record
    await play(bot, 1, "w")
    assert warning not in (await ann.slash("new")).text
    assert "doesn't count" in (await ann.slash("resign")).text


async def test_a_past_daily_is_that_days_deal_and_counts_in_no_ranking_or_streak(bot, ann, bob):
    await set_daily(bot.service)
    first = await bob.slash("daily")
    await next_day(bot)
    bot.clock.advance(hours=-1)
    late = await ann.slash("daily", date="yesterday")
    assert late.private and late.board == first.board and "daily 2026-03-11, played late" in late.text
    moved = await ann.move("1 3")
    assert moved.private and (await ann.slash("daily", date="2026-03-11")).board == moved.board
    bot.clock.advance(days=1)
    assert not (await ann.move("3 2")).private
    record = await ann.slash("stats")
    assert (
        "**Daily streak**: 0 days (best 0)" in record.text
        and "11 Mar won late" in record.pictures[0]["description"]
    )
    for options in ({"board": "season"}, {"board": "streak"}, {"date": "2026-03-11"}):
        assert "user1" not in (await ann.slash("leaderboard", **options)).text
    again = await ann.select(record, "Play a past daily…", "Wed 11 Mar")
    assert again.board == first.board


async def test_yesterdays_open_attempt_comes_before_a_late_game_that_could_scout_it(bot, ann):
    await set_daily(bot.service)
    attempt = await daily(ann, "1 3")
    await next_day(bot)
    assert (await ann.slash("daily", date="yesterday")).board == attempt.board
    assert "streak 1 day" in (await ann.move("3 2")).text


async def test_a_date_that_cant_be_played_says_why_and_one_of_two_days_offers_both(bot, ann):
    await set_daily(bot.service)
    bot.clock.advance(days=30)
    for date, cause in (
        ("2026-03-10", "first daily"),
        ("2026-05-01", "hasn't come"),
        ("31 Feb", "can't read"),
    ):
        refusal = await ann.slash("daily", date=date)
        assert refusal.private and cause in refusal.text
    both = await ann.slash("daily", date="3.4.2026")
    assert both.private and both.labels == ["04 Mar 2026", "03 Apr 2026"]
    assert "daily 2026-04-03" in (await ann.tap("03 Apr 2026", both)).text
    assert "played late" not in (await ann.slash("daily", date="today")).text


async def test_a_month_with_every_day_won_is_marked(bot, ann):
    bot.clock.set(bot.clock().replace(month=1, day=31))
    for day in range(1, 29):
        await next_day(bot)
        if day != 9:
            await bot.service.daily.open(Actor(1, 200))
            await bot.service.play.typed(Actor(1), "1 2", ENGLISH)
    assert "Every day won" not in (await ann.slash("stats")).text
    await ann.slash("daily", date="9 feb")
    await ann.move("1 2")
    assert "**Every day won**: February 2026" in (await ann.slash("stats")).text


async def test_a_share_keeps_to_the_servers_channels_and_posts_once_across_a_restart(bot, ann):
    await set_daily(bot.service, ONE_FROM_LOSING)
    await daily(ann, "10 9")
    await bot.service.play.resign(Actor(1), agreed=True)
    over = await ann.slash("daily")
    await bot.service.servers.change(200, lambda server: replace(server, public_channels=(301,)))
    assert (await ann.tap("Share", over)).private
    await bot.service.servers.change(200, lambda server: replace(server, public_channels=(300,)))
    assert "\n✨🧱\n" in (await ann.tap("Share", over)).text
    await bot.restart()
    assert "already" in (await ann.tap("Share", over)).text


@pytest.mark.parametrize(
    "name", ["علی\u200cرضا", "👩\u200d👩\u200d👧", "क्\u200dष", "🏴\U000e0067\U000e0062\U000e007f"]
)
def test_a_name_keeps_what_is_part_of_its_writing(name):
    assert plain(f"\u202e\u200d{name}\u2066\n") == name
    assert plain("\u200d\u200c") == ""
