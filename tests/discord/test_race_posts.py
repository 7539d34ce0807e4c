"""A race's post stays up to date, within Discord's limits, wherever it is."""

import asyncio

import pytest

from bot.core.board import Actor
from bot.discord.replies import responder
from bot.features.races.starts import Venue
from patience.messages import ENGLISH
from tests.loopback.fake_discord import GUILD
from tests.support.races import now_shown, stock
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
    assert shown.message["content"].count("playing") == 25 and edits(fake) == 1
    await now_shown(bot, post)
    assert edits(fake) == 1 and "full" in (await bot.player(26).tap("Join", post)).text


async def test_the_races_of_one_channel_take_turns(bot, fake, ann):
    posts = [await ann.slash("race") for _ in range(3)]
    for count in range(1, 4):
        for post in posts:
            await bot.player(count).tap("Join", post)
        await bot.client.race_posts.catch_up()
        assert edits(fake) == count
    assert all("playing" in fake.messages[post.id]["content"] for post in posts)


@pytest.mark.parametrize("guild", [GUILD + 7, None])
async def test_where_the_bot_is_no_member_standings_takes_over_from_the_token(bot, fake, guild, monkeypatch):
    await stock(bot.service)
    post = await bot.player(1, guild, user_installed=True).slash("race", hours=1)
    bob = bot.player(2, guild, user_installed=True)
    assert not post.private and "**Standings** brings" in post.text
    assert (await bob.tap("Join", post)).private
    assert "0 moves" in (await now_shown(bot, post)).text
    monkeypatch.setattr(responder, "TOKEN_SECONDS", 0)
    await bob.tap("Standings", post)
    await bob.move("1 3")
    assert "0 moves" in (await now_shown(bot, post)).text
    assert "1 move" in (await bob.tap("Standings", post)).text
    bot.clock.advance(hours=1)
    assert "Join" in (await now_shown(bot, post)).labels and not await bot.service.races.watched()
    closed = await bob.tap("Standings", post)
    assert closed.id == post.id and closed.pictures and not fake.requests_to("edit_post")


async def test_a_token_that_discord_no_longer_takes_gives_way_to_the_channel(bot, fake, post, trouble):
    await racing(bot, post, 2)
    fake.token_lifetime = 0
    await now_shown(bot, post)
    assert "1 move" in (await now_shown(bot, post)).text and trouble.take() == [50027]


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
    bot.clock.advance(minutes=2)
    assert [(await ann.tap("Challenge", won)).private for _ in range(2)] == [False, True]
