"""A race's post stays up to date, within Discord's limits, wherever it is."""

import asyncio
import math

import pytest

from bot.core.board import Actor
from bot.discord.replies import responder
from bot.features.races.starts import Venue
from patience.messages import ENGLISH
from tests.loopback.fake_discord import GUILD
from tests.support.races import THREE_STEPS, now_shown, play, start_race, stock
from tests.support.service import ONE_FROM_WINNING, ranked


def edits(fake):
    return len(fake.requests_to("edit") + fake.requests_to("edit_post"))


@pytest.fixture
async def post(bot, ann):
    await stock(bot.service)
    return await ann.slash("race")


async def racing(bot, post, *players):
    for player in players:
        await bot.service.races.join(
            Actor(player, GUILD), int(post.button("Join")["custom_id"].split(":")[3])
        )
        await bot.service.play.typed(Actor(player), "1 3", ENGLISH)


async def test_the_moves_of_25_players_are_one_edit_and_no_change_is_none(bot, fake, post):
    await now_shown(bot, post)
    await racing(bot, post, *range(10**18, 10**18 + 25))
    shown = await now_shown(bot, post)
    assert shown.message["content"].count("playing") == 20 and edits(fake) == 1
    assert "And 5 more players." in shown.text
    await now_shown(bot, post)
    assert edits(fake) == 1


async def test_the_races_of_one_channel_take_turns(bot, fake, ann):
    posts = [await ann.slash("race", hours=hours) for hours in (1, 2, 3)]
    for count in range(1, 4):
        for post in posts:
            await bot.player(count).tap("Join", post)
        await bot.client.race_posts.catch_up()
        assert edits(fake) == count
    assert all("playing" in fake.messages[post.id]["content"] for post in posts)


@pytest.mark.parametrize("guild", [GUILD + 7, None])
async def test_where_the_bot_is_no_member_standings_takes_over_from_the_token(bot, fake, guild, monkeypatch):
    await stock(bot.service, THREE_STEPS)
    post = await bot.player(1, guild, user_installed=True, group=not guild).slash("race", hours=1)
    bob = bot.player(2, guild, user_installed=True, group=not guild)
    assert not post.private and "**Standings** brings" in post.text
    assert (await bob.tap("Join", post)).private
    assert "at 0%" in (await now_shown(bot, post)).text
    monkeypatch.setattr(responder, "TOKEN_SECONDS", 0)
    await bob.tap("Standings", post)
    await bob.move("1 2")
    assert "at 0%" in (await now_shown(bot, post)).text
    assert "at 33%" in (await bob.tap("Standings", post)).text
    bot.clock.advance(hours=1)
    assert "Join" in (await now_shown(bot, post)).labels and not await bot.service.races.watched()
    closed = await bob.tap("Standings", post)
    assert closed.id == post.id and closed.pictures and not fake.requests_to("edit_post")


async def test_a_token_that_discord_no_longer_takes_gives_way_to_the_channel(bot, fake, post, trouble):
    await racing(bot, post, 2)
    fake.token_lifetime = 0
    await now_shown(bot, post)
    assert "playing" in (await now_shown(bot, post)).text and trouble.take() == [50027]


async def test_a_deleted_post_is_tried_once_and_its_race_still_closes(bot, fake, post, trouble):
    fake.store.delete(fake.messages[post.id])
    for player in (2, 3, 4):
        await racing(bot, post, player)
        await bot.client.race_posts.catch_up()
    bot.clock.advance(days=1)
    await bot.client.race_posts.catch_up()
    assert trouble.take() == [10008] and (await bot.service.races.record(2, GUILD)).tally.played == 1


async def test_an_edit_on_its_way_doesnt_overwrite_the_podium(bot, fake, post, ann):
    await racing(bot, post, 2)
    await bot.service.play.typed(Actor(2), "3 2", ENGLISH)
    fake.latency = 0.05
    await asyncio.gather(bot.client.race_posts.catch_up(), ann.tap("Close", post))
    assert "Rematch" in (await now_shown(bot, post)).labels


async def test_a_challenge_that_was_stored_but_never_posted_is_posted_by_the_next_tap(bot, ann):
    await ranked(bot.service, Actor(1, GUILD), ONE_FROM_WINNING)
    won = await ann.move("1 2")
    await bot.service.race_starts.challenge(
        Actor(1, GUILD), Venue(300, "en", True), (await bot.stored(ann)).saved.id
    )
    assert [(await ann.tap("Challenge", won)).private for _ in range(2)] == [False, True]


async def test_a_restart_edits_only_the_posts_that_have_changed(bot, fake, ann):
    posts = [await start_race(bot, ann, hours=hours) for hours in (1, 2, 3)]
    for post in posts:
        await racing(bot, post, 2)
    await ann.tap("Standings", posts[0])
    await now_shown(bot, posts[1])
    before = edits(fake)
    await bot.restart()
    assert "playing" in (await now_shown(bot, posts[2])).text
    await bot.restart()
    await bot.client.race_posts.catch_up()
    assert edits(fake) == before + 1


@pytest.mark.parametrize("error", [50001, 50013, 403, 400])
async def test_a_refused_edit_at_the_close_is_tried_again_even_after_a_restart(bot, fake, post, error):
    await racing(bot, post, 2)
    await bot.restart()
    fake.inject("edit_post", error)
    bot.clock.advance(days=1)
    assert "Join" in (await now_shown(bot, post)).labels
    await bot.restart()
    assert "Rematch" in (await now_shown(bot, post)).labels and not await bot.service.races.watched()


async def test_edits_that_stay_refused_grow_rare_and_end_and_a_tap_still_closes_the_post(bot, fake, post):
    await bot.restart()
    refusing = fake.inject("edit_post", 50001, times=math.inf)
    bot.clock.advance(days=1)
    for _ in range(30):
        await bot.client.race_posts.catch_up()
        bot.clock.advance(seconds=4)
    assert refusing.hits == 4
    bot.clock.advance(days=31)
    await bot.client.race_posts.catch_up()
    assert not await bot.service.races.watched()
    assert "Rematch" in (await bot.player(2).tap("Standings", post)).labels


async def test_a_post_that_stays_refused_holds_up_no_other_in_its_channel(bot, fake, ann):
    stuck, other = [await start_race(bot, ann, hours=hours) for hours in (1, 2)]
    await bot.restart()
    fake.inject("edit_post", 50001, times=2)
    await racing(bot, stuck, 2)
    for _ in range(2):
        await bot.client.race_posts.catch_up()
    await play(bot.player(3), other)
    assert "user3" in (await now_shown(bot, other)).text


async def test_a_race_whose_post_is_blocked_is_withdrawn(bot, fake, ann):
    fake.inject("callback", 200000)
    assert (await start_race(bot, ann, title="a word that the server blocks")).private
    assert not await bot.service.races.watched()
