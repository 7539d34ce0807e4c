"""/together: a channel's one board."""

import asyncio
from dataclasses import replace

import pytest

from bot.discord.replies import responder
from bot.preview.standin.protocol import MANAGE_MESSAGES
from data.queries import deals
from data.records import Deal
from patience.games import GAMES
from tests.support.service import position

TWO_RUNS = """game: spider2
1: 3S 2S AS
2: KS QS JS 10S 9S 8S 7S 6S 5S 4S
3: 2H AH
4: KH QH JH 10H 9H 8H 7H 6H 5H 4H 3H
"""
SHUFFLES = "3 5, 5 6"


@pytest.fixture
async def board(bot, ann):
    async with bot.service.database.write() as connection:
        await deals.add_to_stock(connection, GAMES["spider2"], Deal(position(TWO_RUNS), 2))
    return await ann.slash("together", game="spider2")


@pytest.fixture
def cleo(bot):
    return bot.player(3)


async def join(*players):
    for player in players:
        await player.slash("together")


async def test_anyone_plays_the_one_board_and_a_win_credits_everyone(bot, board, ann, bob, cleo):
    assert not board.private and "Anyone here may play" in board.text
    after = await bob.tap("3♠→2", board)
    assert after.id == board.id and "Last moves: user2" in after.text
    await join(cleo)
    assert "Last moves: user3 ← user2" in (await cleo.move("3 5")).text
    assert len(bot.public_boards()) == 1
    won = await cleo.move("5 4")
    assert "user3 67% (1 run) · user2 33% (1 run)" in won.text
    for name in ("stats", "leaderboard"):
        text = (await cleo.slash(name)).text
        assert "Shared games here: won 1 of 1" in text and "user3" not in text
    assert (await bob.tap("Replay", won)).pictures
    again = await bob.tap("Play again", won)
    assert " · playing · " in again.headline and (await ann.slash("together")).board == again.board


async def test_of_two_taps_at_once_only_the_first_is_played(bot, board, bob, cleo):
    taps = [await bob.press("3♠→2", board), await cleo.press("2♥→4", board)]
    await asyncio.gather(bob.hear(taps[0]), cleo.hear(taps[1]))
    (shown,) = bot.public_boards()
    assert "moves 1" in shown.headline and "played nothing" in shown.text


async def test_players_who_start_at_once_get_one_game(ann, bob):
    sent = [await player.send("together", game=key) for player, key in ((ann, "golf"), (bob, "pyramid"))]
    first, second = await ann.hear(sent[0]), await bob.hear(sent[1])
    assert first.board == second.board


async def test_typed_commands_go_to_it_until_resume_and_from_elsewhere_in_private(bot, board, bob):
    own = await bob.slash("new", deal=1)
    await join(bob)
    away = await bot.player(2, 400).move("3 5")
    assert away.private and "moves 1" in away.headline
    assert [seen for seen in bot.public_boards() if "together" in seen.text]
    assert (await bob.slash("resume")).board == own.board


async def test_a_players_settings_dont_change_the_board(bot, board, bob):
    await bot.service.preferences.change(2, lambda p: replace(p, text_only=True, private=True))
    again = await bob.slash("together")
    assert again.pictures and not again.private and again.rows == board.rows
    assert (await bob.tap("3♠→2")).pictures and (await bot.service.preferences.get(2)).text_only


@pytest.mark.parametrize(("command", "done"), [("restart", "moves 0"), ("resign", " · lost · ")])
async def test_one_person_cant_give_it_up_but_two_can(bot, board, ann, bob, cleo, command, done):
    await ann.move(SHUFFLES)
    await join(bob, cleo)
    for _ in range(2):
        asked = await bob.slash(command)
        assert done not in asked.headline and f"user2 wants to {command}" in asked.text
    bot.clock.advance(minutes=16)
    asked = await cleo.slash(command)
    assert done not in asked.headline
    agreed = await bob.tap("Agree", asked)
    assert done in agreed.headline and "Decided by user3 and user2." in agreed.text


@pytest.mark.parametrize(("who", "permissions", "hours"), [(1, 0, 0), (2, MANAGE_MESSAGES, 0), (2, 0, 24)])
async def test_its_starter_a_moderator_or_after_a_day_anyone_may_resign(
    bot, board, ann, who, permissions, hours
):
    await ann.move(SHUFFLES)
    bot.clock.advance(hours=hours)
    player = bot.player(who, permissions=permissions)
    await join(player)
    assert " · lost · " in (await player.slash("resign")).headline


async def test_undo_takes_one_step_whoever_made_it_and_cant_stand_in_for_a_restart(board, ann, bob):
    await ann.move("3 5, " + ", ".join(["5 6, 6 5"] * 6))
    await join(bob)
    assert "moves 12" in (await bob.slash("undo", steps=99)).headline
    for _ in range(9):
        await bob.slash("undo")
    await bob.move("5 7")
    await bob.slash("undo")
    assert "at most 10 steps" in (await bob.slash("undo")).text
    assert "moves 2" in (await ann.slash("undo")).headline


async def test_it_outlives_its_starters_forget_and_a_restart(bot, board, ann, bob):
    moved = await ann.move("1 2")
    await bot.service.preferences.forget(1)
    await bot.restart()
    won = await bob.tap("2♥→4", moved)
    assert "a former player 50%" in won.text and "user1" not in won.text


async def test_it_keeps_to_the_servers_channels_and_works_without_a_server(bot, ann):
    await bot.service.servers.change(200, lambda server: replace(server, public_channels=(301,)))
    refusal = await ann.slash("together")
    assert refusal.private and not refusal.board
    assert not (await bot.player(1, None, user_installed=True, group=True).slash("together")).private


@pytest.mark.parametrize("command", ["together", "board", "hint"])
async def test_a_slow_answer_still_leaves_the_channel_its_board(bot, board, ann, monkeypatch, command):
    monkeypatch.setattr(responder, "DEFER_AFTER_SECONDS", 0)
    await ann.slash(command)
    (shown,) = bot.public_boards()
    assert shown.id != board.id


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ({"name": "finish"}, " · won · "),
        ({"name": "move", "move": "1 2, 3 4"}, " · won · "),
        ({"name": "move", "move": "3 5, " + ", ".join(["5 6, 6 5"] * 5)}, "moves 11"),
    ],
)
async def test_ending_it_or_outrunning_undo_takes_a_second_player(bot, board, bob, cleo, command, result):
    await join(bob)
    for _ in range(2):
        asked = await bob.slash(**command)
        assert asked.board == board.board and "user2 wants" in asked.text
    assert (await bob.tap("Agree", asked)).board == board.board
    agreed = await cleo.tap("Agree", asked)
    assert result in agreed.headline and "Decided by user2 and user3." in agreed.text
    assert ("Decided by" in (await cleo.slash("board")).text) == ("won" in result)


async def test_short_lists_dont_add_up_to_more_than_undo_reaches(board, bob):
    await join(bob)
    assert "moves 7" in (await bob.move("3 5, " + ", ".join(["5 6, 6 5"] * 3))).headline
    assert "moves 7" in (await bob.move("5 6, 6 5, 5 6, 6 5")).headline
    assert "moves 8" in (await bob.move("5 6")).headline
