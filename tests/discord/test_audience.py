"""Where nobody else would see a post, or AutoMod stops one, the player is told so."""

import pytest

from tests.loopback.faults import EVERY_ROUTE
from tests.support.service import set_daily

ALONE = {
    "Nobody else can see this DM": {"guild_id": None},
    "Use External Apps": {"guild_id": 600, "user_installed": True, "external_apps": False},
}


@pytest.mark.parametrize("cause", ALONE)
async def test_a_post_for_others_is_refused_where_they_cant_see_it(bot, cause):
    ann = bot.player(1, **ALONE[cause])
    await set_daily(bot.service)
    await ann.slash("daily")
    won = await ann.move("1 2")
    for seen in (await ann.tap("Share", won), await ann.slash("race"), await ann.slash("together")):
        assert seen.private and cause in seen.text
    await ann.slash("new")
    assert not (await bot.stored(ann)).saved.exposed
    elsewhere = bot.player(1)
    assert not (await elsewhere.tap("Share", await elsewhere.slash("daily"))).private


async def test_a_board_that_automod_blocks_comes_in_private_with_its_move_played(ann, fake):
    await ann.slash("new", deal=1)
    for action, left in ((lambda: ann.tap("Deal"), 4), (lambda: ann.slash("deal"), 3)):
        await ann.slash("board")
        fake.inject(EVERY_ROUTE, 200000)
        seen = await action()
        assert seen.private and "AutoMod" in seen.text and f"deals left {left}" in seen.headline


async def test_a_share_that_automod_blocks_is_explained_and_can_be_tried_again(bot, ann, fake):
    await set_daily(bot.service)
    await ann.slash("daily")
    won = await ann.move("1 2")
    fake.inject(EVERY_ROUTE, 200000)
    refused = await ann.tap("Share", won)
    assert refused.private and "AutoMod" in refused.text and "went wrong" not in refused.text
    assert not (await ann.tap("Share", won)).private
