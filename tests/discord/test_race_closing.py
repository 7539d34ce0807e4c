"""Who may close a race, when that makes it void, and what each player is told."""

import pytest

from tests.loopback.fake_discord import GUILD
from tests.support.races import THREE_STEPS, now_shown, places, play, start_race
from tests.support.service import ONE_FROM_LOSING

MANAGE_MESSAGES = 1 << 13
WIN = "1 2, 3 2, 4 2"


async def close(player, post):
    """Agree too, if asked."""
    seen = await player.tap("Close", post)
    return await player.tap("Yes, close", seen) if "Yes, close" in seen.labels else seen


@pytest.mark.parametrize(
    ("options", "mine", "theirs"),
    [
        ({"opponent": 2}, ["1 2"], []),
        ({"opponent": 2}, [WIN], None),
        ({"opponent": 2}, ["1 2"], ["resign"]),
        ({}, [WIN], ["1 2"]),
    ],
)
async def test_closing_before_all_have_finished_is_void(bot, ann, bob, options, mine, theirs):
    post = await start_race(bot, ann, THREE_STEPS, **options)
    await play(ann, post, *mine)
    if theirs is not None:
        await play(bob, post, *theirs)
    asked = await ann.tap("Close", post)
    assert asked.private and "void" in asked.text and "Join" in (await now_shown(bot, post)).labels
    await ann.tap("Yes, close", asked)
    closed = await now_shown(bot, post)
    assert "is void" in closed.text and closed.labels == ["Rematch"]
    assert not places(closed) and not closed.pictures
    assert [(await bot.service.races.record(player, GUILD)).tally for player in (1, 2)] == [(0, 0)] * 2


async def test_a_moderator_can_close_any_race_and_others_cant(bot, ann, bob):
    post = await start_race(bot, ann, THREE_STEPS)
    await play(bob, post, WIN)
    assert "Manage Messages" in (await bob.tap("Close", post)).text
    closed = await bot.player(3, permissions=MANAGE_MESSAGES).tap("Close", post)
    assert "A moderator closed" in closed.text and "The winner is **user2**" in closed.text


async def test_a_player_with_no_move_left_has_finished_until_they_undo(bot, ann, bob):
    post = await start_race(bot, ann, ONE_FROM_LOSING)
    stuck = await play(bob, post, "10 9")
    assert "Standings" in stuck.labels and "no move left at" in (await now_shown(bot, post)).text
    await bob.slash("undo")
    assert "void" in (await ann.tap("Close", post)).text
    await bob.move("10 9")
    assert "**user2** got furthest" in (await ann.tap("Close", post)).text


async def test_a_duel_ends_when_one_is_stuck_and_the_other_finishes(bot, ann, bob):
    post = await start_race(bot, ann, ONE_FROM_LOSING, opponent=2)
    await play(ann, post, "10 9")
    assert "both players had finished" in (await play(bob, post, "resign")).text


async def test_a_duel_gives_its_last_player_a_moment_to_undo(bot, ann, bob):
    post = await start_race(bot, ann, ONE_FROM_LOSING, opponent=2)
    await play(ann, post, "resign")
    stuck = await play(bob, post, "10 9")
    assert f"closes <t:{int(bot.clock().timestamp()) + 120}:R>" in stuck.text
    await bob.tap("Undo")
    bot.clock.advance(minutes=5)
    assert "Join" in (await now_shown(bot, post)).labels
    await bob.move("10 9")
    assert "Join" in (await now_shown(bot, post)).labels
    bot.clock.advance(minutes=2)
    assert "both players had finished" in (await now_shown(bot, post)).text


@pytest.mark.parametrize(
    ("closer", "why"), [(None, "its time was up"), (1, "The starter closed"), (4, "A moderator closed")]
)
async def test_every_racers_board_says_when_and_why_it_ended(bot, ann, bob, closer, why):
    post, idle = await start_race(bot, ann, THREE_STEPS, hours=1), bot.player(3)
    await play(bob, post, "1 2")
    await play(idle, post)
    if closer:
        await close(bot.player(closer, permissions=MANAGE_MESSAGES), post)
    else:
        bot.clock.advance(hours=1)
    when = f"<t:{int(bot.clock().timestamp())}:R>"
    boards = {player: player.last_board for player in (bob, idle)}
    for _ in ("at once", "once the games have been made final"):
        for player, board in boards.items():
            seen = await player.tap(board.moves[0], board)
            assert seen.board and why in seen.text and when in seen.text
            assert ("void" in seen.text, "Final place" in seen.text) == (bool(closer), not closer)
        bot.clock.advance(days=2)
        await bot.service.daily.expire()
    assert "has closed" in (await bob.move("3 2")).text


async def test_a_duel_that_ran_out_while_the_bot_was_down_says_its_time_was_up(bot, ann, bob):
    post = await start_race(bot, ann, THREE_STEPS, opponent=2)
    for player in (ann, bob):
        await play(player, post, "1 2")
    bot.clock.advance(days=3)
    await bot.service.daily.expire()
    assert "its time was up" in (await now_shown(bot, post)).text
