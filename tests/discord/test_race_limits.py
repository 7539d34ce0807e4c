"""One player can't fill a channel with races, or ping another again and again."""

import pytest

from tests.loopback.fake_discord import GUILD
from tests.support.races import now_shown, pinged

MANAGE_SERVER = 1 << 5


@pytest.mark.parametrize(("permissions", "most"), [(0, 3), (MANAGE_SERVER, 20)])
async def test_a_player_has_few_races_open_in_a_server(bot, permissions, most):
    player = bot.player(1, permissions=permissions)
    posts = [await player.slash("race", hours=hours) for hours in range(1, most + 2)]
    assert [post.private for post in posts] == [False] * most + [True]
    assert (await bot.player(1, channel_id=301, permissions=permissions).slash("race")).private
    assert not (await bot.player(1, GUILD + 1).slash("race")).private
    bot.clock.advance(hours=1)
    assert not (await player.slash("race")).private


async def test_the_refusal_offers_to_close_one_and_a_rematch_counts_too(bot, ann):
    first, *_, refused = [await ann.slash("race", title=title) for title in "abcd"]
    await ann.select(refused, "Close a race", "1. a")
    closed = await now_shown(bot, first)
    assert not (await ann.slash("race", title="d")).private
    assert "3 races open" in (await ann.tap("Rematch", closed)).text


async def test_the_same_command_again_is_answered_in_private_for_a_minute(bot, fake, ann):
    post, *again = [await ann.slash("race", opponent=2) for _ in range(5)]
    assert not post.private and pinged(fake) == [2]
    assert all(each.private and each.button("Join") == post.button("Join") for each in again)
    bot.clock.advance(minutes=1)
    assert not (await ann.slash("race", opponent=2)).private


async def test_an_opponent_is_pinged_once_an_hour_whatever_the_starter_does(bot, fake, ann):
    async def duel(player, opponent=2):
        post = await player.slash("race", opponent=opponent)
        await player.tap("Yes, close", await player.tap("Close", post))
        return post

    await ann.tap("Rematch", await now_shown(bot, await duel(ann)))
    await duel(bot.player(1, GUILD + 1))
    await duel(bot.player(3))
    await bot.restart()
    await bot.service.preferences.forget(1)
    bot.clock.advance(minutes=59)
    await duel(bot.player(1))
    assert pinged(fake) == [2, 2]
    bot.clock.advance(minutes=1)
    await duel(bot.player(1))
    assert pinged(fake) == [2, 2, 2]


async def test_a_player_who_turned_duels_off_gets_none_and_can_still_race(fake, ann, bob):
    await bob.tap("Duels: on", await bob.slash("settings"))
    refused = await ann.slash("race", opponent=2)
    assert refused.private and "turned duels off" in refused.text and not pinged(fake)
    assert (await bob.tap("Join", await ann.slash("race"))).board
