"""A typed command goes to the game that the player last saw, and to no other."""

import pytest

from bot.core.board import Actor, Ref
from tests.loopback.fake_discord import GUILD
from tests.support.races import stock
from tests.support.service import ONE_FROM_WINNING, practise, ranked, set_daily

TYPED = [
    {"name": "move", "move": "8 1"},
    *({"name": n} for n in ("deal", "hint", "undo", "restart", "resign")),
]


async def own_game(bot, player):
    await player.slash("new", game="spider4", deal=1)
    await player.slash("deal")
    return await bot.stored(player)


async def solve_a_puzzle(bot, player):
    await player.slash("puzzle")
    saved = (await bot.stored(player)).saved
    return await player.move(", ".join(map(saved.game.move_text, saved.puzzle.solution)))


async def end_another_game(bot, ann, bob, kind):
    if kind == "puzzle":
        await solve_a_puzzle(bot, ann)
    elif kind == "lesson":
        await ann.slash("learn")
        await ann.slash("resign")
    elif kind == "shared":
        await stock(bot.service)
        for player in (bob, ann):
            await player.slash("together", game="spider1")
        await bob.move("1 2")
    else:
        await set_daily(bot.service)
        await ann.slash("daily")
        await ann.move("1 3" if kind == "expired daily" else "1 2")
        bot.clock.advance(days=3)


@pytest.mark.parametrize("kind", ["puzzle", "lesson", "shared", "daily", "expired daily"])
async def test_after_another_game_a_command_only_brings_the_players_own_back(bot, ann, bob, kind):
    own = await own_game(bot, ann)
    await end_another_game(bot, ann, bob, kind)
    ended = await bot.service.preferences.get(ann.id)
    for command in TYPED:
        await bot.service.preferences.change(ann.id, lambda _: ended)
        seen = await ann.slash(**command)
        assert seen.headline.startswith("Spider, 4 suits · playing") and "nothing was played" in seen.text
        assert (await bot.stored(ann)).ref == own.ref
    assert "deals left 3" in (await ann.slash("deal")).headline


async def test_a_tap_on_another_board_makes_it_the_one_that_commands_go_to(bot, ann, bob):
    await set_daily(bot.service)
    daily = await ann.slash("daily")
    attempt = (await bot.stored(ann)).saved.id
    await ann.tap("Deal", await bob.slash("together", game="spider4"))
    assert "wants to resign" in (await ann.slash("resign")).text
    assert not (await bot.service.play.board(Actor(ann.id), Ref(attempt))).saved.ending
    await ann.tap("Choose", daily)
    assert "You won" in (await ann.move("1 2")).text


@pytest.mark.parametrize("kind", ["daily", "race"])
async def test_resigning_the_one_attempt_asks_first_and_names_the_game(bot, ann, kind):
    await (ann.slash("daily") if kind == "daily" else ann.tap("Join", await ann.slash("race")))
    asked = await ann.slash("resign")
    assert f"**Resign Spider, 1 suit · {kind}" in asked.text and not (await bot.stored(ann)).saved.ending
    assert "You resigned" in (await ann.tap("Yes, resign")).text


@pytest.mark.parametrize("renewal", ["practice", "another game", "a DM", "another server", "the same game"])
async def test_only_a_result_in_the_rate_that_a_skip_could_lift_renews_the_free_one(bot, ann, renewal):
    me = Actor(ann.id, GUILD)
    for _ in range(3):  # the first game is no skip, the second is the free one, and the third counts
        await ann.slash("new", game="spider1")
    assert "free skip is used" in ann.last_board.text
    if renewal == "practice":
        await practise(bot.service, me, ONE_FROM_WINNING)
    elif renewal == "another game":
        await ranked(bot.service, me, "game: golf\n1: 8D\nwaste: 7H", "golf")
    else:
        guild = {"a DM": None, "another server": GUILD + 1}.get(renewal, GUILD)
        await ranked(bot.service, Actor(ann.id, guild), ONE_FROM_WINNING)
    assert "You won" in (await ann.move("1" if renewal == "another game" else "1 2")).text
    assert ("free skip is used" in (await ann.slash("new", game="spider1")).text) == (
        renewal != "the same game"
    )


async def test_the_skip_warning_is_on_the_board_that_comes_back_after_a_puzzle(bot, ann):
    for _ in range(3):
        await ann.slash("new", game="spider1")
    for command in ("board", "resign"):
        await solve_a_puzzle(bot, ann)
        assert "free skip is used" in (await ann.slash(command)).text
