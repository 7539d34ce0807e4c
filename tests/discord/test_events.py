"""An event runs by itself, from its announcement to its final table."""

import re
from datetime import UTC, datetime

import pytest

from bot.core.board import Actor
from bot.core.taps import read_tap
from patience.messages import ENGLISH
from tests.loopback.fake_discord import GUILD
from tests.support.races import THREE_STEPS, now_shown, pinged, places, play, stock

MANAGE_SERVER = 1 << 5
SATURDAY_AT_SIX = datetime(2026, 3, 14, 18, tzinfo=UTC)


async def event(bot, player, **options):
    """Its two deals differ only in the column of the ace, and the stock gives them out in no set order."""
    for column in (4, 5):
        await stock(bot.service, THREE_STEPS.replace("4: AS", f"{column}: AS"))
    return await player.slash("race", game="spider1", deals=2, **options)


async def play_deal(player, post, deal, *steps):
    return await play(player, await player.tap("Join", post), *steps, label=f"Deal {deal}")


def ace_home(player):
    return next(label for label in player.last_board.moves if re.fullmatch("A.?→2", label))


def public(bot):
    return [seen for seen in bot.messages() if not seen.private]


async def test_a_weekends_event_from_its_announcement_to_its_final_table(bot, fake, ann):
    post = await event(bot, ann, starts="saturday 18:00", title="Spring cup")
    assert "**Spring cup**" in post.text and f"Starts <t:{int(SATURDAY_AT_SIX.timestamp())}:F>" in post.text
    early = await ann.tap("Join", post)
    forged = await ann.forge(post, post.button("Join")["custom_id"] + ":1")
    assert all(
        "This race starts" in each.text and each.private and not each.board for each in (early, forged)
    )

    await now_shown(bot, post)
    bot.clock.set(SATURDAY_AT_SIX)
    assert "Starts" not in (await now_shown(bot, post)).text
    await bot.restart()
    await now_shown(bot, post)
    _, notice = public(bot)
    assert "It has started" in notice.text

    ann, bob, cleo = map(bot.player, (1, 2, 3))
    await play_deal(ann, notice, 2, "1 2, 3 2")
    second = await ann.tap(ace_home(ann))
    assert "event, deal 2" in second.text and "This deal earns 15 points." in second.text
    first = await play(ann, second, "1 2", label="Next deal")
    assert "event, deal 1" in first.text
    await play_deal(bob, post, 1, "1 2", "undo", "1 2, 3 2")
    await bob.tap(ace_home(bob))
    await play_deal(bob, post, 2, "1 2, 3 2")
    await play_deal(cleo, post, 2, "resign")
    assert not bot.public_boards() and "once the race closes" in (await ann.slash("replay")).text

    await bot.restart()
    bot.clock.advance(days=1)
    closed = await now_shown(bot, post)
    # Ann: 5 x 33% and 15 + 2. Bob: 10 + 1, and 5 x 66% + 1.
    assert re.findall("^`.*", closed.text, re.MULTILINE) == [
        "` 1` user1 · 18 points · 1 win",
        "` 2` user2 · 15 points · 1 win",
        "` 3` user3 · 0 points",
    ]
    await bot.restart()
    await now_shown(bot, post)
    _, notice, table = public(bot)
    assert table.text == closed.text and table.pictures and "Join" not in notice.labels and not pinged(fake)
    mine = await bot.player(2).tap("Standings", table)
    assert mine.private and "Deal 2 · got to 66% · 4 points" in mine.text
    assert (await bot.player(3).tap("Winner's replay", table)).pictures
    assert (await bot.service.races.record(1, GUILD)).tally == (1, 1)

    await bot.service.preferences.forget(1)
    await now_shown(bot, post)
    assert not [seen for seen in public(bot) if "Spring cup" in seen.text or "user1" in seen.text]
    assert places(public(bot)[2])[0] == ("1", "a former player")


@pytest.mark.parametrize(("action", "undoing"), [("hide", "show"), ("void", "restore")])
async def test_moderating_a_winner_takes_them_off_the_post_and_the_final_table(
    bot, ann, bob, action, undoing
):
    post, admin = await event(bot, ann, hours=1), bot.player(9, permissions=MANAGE_SERVER)
    await play_deal(ann, post, 1, "1 2")
    await play_deal(bob, post, 1, "1 2, 3 2")
    bot.clock.advance(hours=1)
    await now_shown(bot, post)
    for step, ranked in ((action, ["user1"]), (undoing, ["user2", "user1"])):
        await admin.slash("moderate", action=step, player=2)
        await now_shown(bot, post)
        assert [[name for _, name in places(seen)] for seen in public(bot)] == [ranked] * 2
        assert all(f"The winner is **{ranked[0]}**" in seen.text for seen in public(bot))


async def test_its_start_is_read_in_the_servers_zone_and_the_players_language(bot):
    await bot.player(9, permissions=MANAGE_SERVER).slash("server", timezone="Asia/Tokyo")
    post = await bot.player(1, locale="de").slash("race", starts="Samstag um 18 Uhr")
    assert f"<t:{int(SATURDAY_AT_SIX.timestamp()) - 9 * 3600}:F>" in post.text


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"starts": "in 31 days"}, "at most 30 days"),
        ({"starts": "today 9:00"}, "has passed"),
        ({"starts": "when you like"}, "can't read"),
        ({"deals": 2, "by": "time"}, "ranked by points"),
    ],
)
async def test_terms_that_cant_be_met_start_nothing(bot, ann, options, why):
    refused = await ann.slash("race", **options)
    assert refused.private and why in refused.text and not await bot.service.races.watched()


async def test_a_title_stays_text(fake, ann):
    post = await ann.slash("race", title="@everyone <@2> **{x}** [a](https://b.c) /forget\n# \u202ebig")
    title = post.raw.splitlines()[0].removeprefix("🏁 **").removesuffix("**")
    assert re.sub(r"\\(.)", r"\1", title) == "＠everyone <＠2> **{x}** [a](https://b.c) /forget # big"
    assert not re.search(r"(?<!\\)[*<\[(/#:]", title) and not pinged(fake)


async def test_it_is_void_if_closed_while_someone_has_a_deal_left_and_then_posts_nothing(bot, ann):
    post = await event(bot, ann)
    await play_deal(ann, post, 1, "resign")
    await ann.tap("Yes, close", await ann.tap("Close", post))
    assert "void" in (await now_shown(bot, post)).text and len(public(bot)) == 1


async def test_one_that_is_called_off_never_starts(bot, ann):
    post = await event(bot, ann, starts="tomorrow")
    await ann.tap("Close", post)
    bot.clock.advance(hours=13)
    assert "The starter closed" in (await now_shown(bot, post)).text and len(public(bot)) == 1


async def test_a_duel_of_several_deals_ends_when_both_have_played_them_all(bot, ann, bob):
    post = await event(bot, ann, opponent=2)
    assert "two other players" in (await bot.player(3).tap("Join", post)).text
    for player, deal in ((ann, 2), (bob, 1), (ann, 1)):
        assert "closes" in (await play_deal(player, post, deal, "1 2", "resign")).text
    assert "both players had finished" in (await play_deal(bob, post, 2, "resign")).text


async def test_a_refused_notice_is_sent_once_and_the_post_goes_on(bot, fake, ann):
    post, refusing = await event(bot, ann, starts="in 1 hour"), fake.inject("post", 50013, times=9)
    bot.clock.advance(hours=1)
    await now_shown(bot, post)
    await play_deal(ann, post, 1)
    assert "user1" in (await now_shown(bot, post)).text and refusing.hits == 1


async def test_everyone_in_a_large_field_finds_their_place_in_private(bot, ann):
    post = await event(bot, ann)
    for player in range(2, 44):
        await bot.service.races.join(Actor(player, GUILD), read_tap(post.button("Join")["custom_id"]).game)
    await bot.service.play.typed(Actor(43), "1 2", ENGLISH)
    await play_deal(ann, post, 1)
    assert "And 23 more players." in (await ann.tap("Standings", post)).text
    page, listed = ann.replies[-1], []
    while "Next" in page.enabled:
        listed, page = listed + places(page), await ann.tap("Next", page)
    assert page.private and "Place so far: **2** of 43" in page.text
    assert len(set(listed + places(page))) == 43
