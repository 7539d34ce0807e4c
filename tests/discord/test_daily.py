"""The daily challenge: one deal, one attempt, and nothing spoilt."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.player import Player
from tests.support.process import BotProcess
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, set_daily

LAST_SECOND = datetime(2026, 3, 11, 23, 59, 59, tzinfo=UTC)
MIDNIGHT = int(LAST_SECOND.timestamp()) + 1


async def test_two_servers_and_a_dm_get_one_private_deal_and_one_attempt(bot):
    boards = [await bot.player(n, guild).slash("daily") for n, guild in enumerate((200, 400, None), 1)]
    assert len({seen.board for seen in boards}) == 1 and all(seen.private for seen in boards)
    assert f"Spider, 1 suit · daily 2026-03-11 · next daily <t:{MIDNIGHT}:R>" in boards[0].text
    await bot.player(1).slash("deal")
    await bot.player(1).slash("restart")
    assert "score 499" in (await bot.player(1, None).slash("daily")).headline
    await bot.player(1, 400).resign()
    assert " · lost · " in (await bot.player(1).slash("daily")).headline


async def test_a_daily_is_ranked_in_each_server_where_it_was_opened_or_shared_that_day(bot):
    await set_daily(bot.service)
    for guild in (200, 400):
        await bot.player(1, guild).slash("daily")
    await bot.player(1, None).move("1 2")
    await bot.player(1, 600).slash("daily")
    await bot.player(1).tap("Share", await bot.player(1, 800).slash("board"))
    too_late = await bot.player(1, 1000).slash("board")
    bot.clock.advance(days=1)
    await bot.player(1).tap("Share", too_late)
    for guild, ranked in ((200, True), (400, True), (600, True), (800, True), (1000, False)):
        ranks = await bot.player(2, guild).slash("leaderboard", date="yesterday")
        assert ("user1 · clean win · score 1299" in ranks.text) == ranked


async def test_a_dailys_boards_are_private_whatever_asks_for_them(bot, ann):
    await ann.slash("daily")
    for name in ("deal", "undo", "redo", "hint", "board", "restart"):
        await ann.slash(name)
    await ann.move("deal, 1 1")
    for label in ("Choose", "Cancel", "Hint", "Undo"):
        await ann.tap(label)
    await ann.resign()
    await ann.tap("Replay")
    for name in ("board", "daily", "replay", "review"):
        await ann.slash(name)
    assert len(bot.messages()) > 5 and all(seen.private for seen in bot.messages())


async def test_an_old_public_board_during_a_daily_goes_on_with_its_own_game(bot, ann):
    old = await ann.slash("new", deal=1)
    daily = await ann.slash("daily")
    for label in ("7♥→1", "Deal"):  # the second is out of date
        seen = await ann.tap(label, old)
        assert seen.id == old.id and seen.headline.startswith("Spider, 4 suits · playing · score 499")
    assert (await ann.slash("daily")).board == daily.board
    resumed = await ann.slash("resume")
    assert resumed.board == seen.board and [seen.id for seen in bot.public_boards()] == [resumed.id]


async def test_buttons_that_leave_a_daily_answer_with_a_new_public_message(bot, ann):
    own = await ann.slash("new", deal=1)
    await ann.slash("daily")
    over = await ann.resign()
    back = await ann.tap("My own game", over)
    assert back.board == own.board and not back.private and back.id != over.id
    assert not (await ann.tap("New game", over)).private


async def test_share_posts_a_result_with_no_card_and_a_play_button(bot, ann, bob):
    await set_daily(bot.service)
    await ann.slash("daily")
    await ann.move("1 3 2")
    await ann.tap("Undo")
    await ann.tap("Hint")
    await ann.tap("Yes, hint")
    await ann.move("1 2")
    shared = await ann.tap("Share")
    assert not shared.private and not shared.pictures
    assert shared.text.splitlines() == [
        "<@1> · **Spider, 1 suit · daily 2026-03-11**",
        "won · score 1297 · 1 move · 1 undo · 1 hint · streak 1",
        "🔥🏆",
        "🟩" * 8 + " 100%",
        "-# 🔥 a leap · 🏆 won",
    ]
    theirs = await bob.tap("Play today's", shared)
    assert theirs.private and theirs.id != shared.id and " · playing · " in theirs.headline


async def test_share_posts_once_however_often_it_is_tapped(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily")
    won = await ann.move("1 2")
    assert not (await ann.tap("Share", won)).private
    again = await ann.tap("Share", won)
    assert again.private and "already" in again.text


async def test_what_a_hint_costs_is_said_once_with_a_ranked_games_first_hint(bot, ann):
    cost = "a win with a hint counts as played"
    await ann.slash("new", deal=1)
    assert cost not in (await ann.tap("Hint")).text
    await ann.resign()
    for command in ("help", "leaderboard", "daily", "new"):
        assert cost not in (await ann.slash(command)).text
    assert cost in (await ann.tap("Hint")).text
    await ann.tap("Yes, hint")
    assert cost not in (await ann.tap("Hint")).text


async def test_a_stuck_daily_says_how_to_end_it_and_can_then_be_shared(bot, ann):
    await set_daily(bot.service, ONE_FROM_LOSING)
    await ann.slash("daily")
    assert "Resign" in (await ann.tap("2♠→9")).enabled
    await ann.tap("Resign")
    assert "It got 5% of the way" in (await ann.tap("Yes, resign")).text
    shared = await ann.tap("Share")
    assert "\nlost · " in shared.text and "⬛" * 8 + " 5%" in shared.text
    assert not re.search("[♠♥♦♣]", repr(shared.message))


async def test_a_win_after_midnight_keeps_the_streak_but_joins_no_ranking(bot, ann):
    bot.clock.set(LAST_SECOND)
    await set_daily(bot.service)
    await ann.slash("daily")
    await ann.tap("Hint")
    await ann.tap("Yes, hint")
    bot.clock.advance(seconds=2)
    today = await ann.slash("daily")
    assert "daily 2026-03-12" in today.text
    yesterday = await ann.tap("Finish yesterday's")
    assert yesterday.private and f"ranking closed, expires <t:{MIDNIGHT + 86400}:R>" in yesterday.text
    await ann.move("1 2")
    shared = await ann.tap("Share")
    assert "daily 2026-03-11" in shared.text and "streak 1" in shared.text
    assert "Nobody is on this board" in (await ann.slash("leaderboard", board="daily")).text
    assert (await ann.slash("daily")).board == today.board


async def test_an_attempt_expires_at_the_end_of_the_next_day(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily")
    await ann.tap("Hint")
    board = await ann.tap("Yes, hint")
    bot.clock.advance(hours=36)
    seen = await ann.tap("3♠→2", board)
    assert "This daily has expired" in seen.text and " · lost · " in seen.headline
    assert "has expired" in (await ann.move("1 2")).text
    assert "Dailies: won 0 of 1" in (await ann.slash("stats")).text


async def test_a_replay_is_private_until_nobody_can_be_playing_that_daily(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily")
    await ann.move("1 2")
    privacy = []
    for hours in (0, 23, 1):
        bot.clock.advance(hours=hours)
        privacy.append((await ann.slash("replay")).private)
    assert privacy == [True, True, False]


async def test_forget_asks_first_then_deletes_everything_but_gives_no_second_attempt(bot, ann, bob):
    await set_daily(bot.service, ONE_FROM_WINNING)
    for player in (ann, bob):
        await player.slash("daily")
        await player.move("1 2")
    await ann.select(await ann.slash("settings"), "Board", "Board: text only")
    board = await ann.slash("new", deal=1)
    await ann.tap("Keep my data", await ann.slash("forget"))
    assert "Dailies: won 1 of 1" in (await ann.slash("stats")).text
    question = await ann.slash("forget")
    assert question.private and "are deleted" in (await ann.tap("Delete everything", question)).text
    assert "No finished game" in (await ann.slash("stats")).text
    ranks = (await bob.slash("leaderboard", board="daily")).text
    assert "` 1` user2" in ranks and "user1" not in ranks and "<@1>" not in ranks
    assert "That game is gone" in (await ann.tap("7♥→1", board)).text
    assert "had your attempt" in (await ann.slash("daily")).text
    bot.clock.advance(days=1)
    assert (await ann.slash("daily")).pictures


@pytest.mark.slow
async def test_hosts_a_day_apart_give_the_same_daily(fake, tmp_path):
    """At any moment, one of these zones has another date than UTC."""
    boards = {}
    for zone in ("EAST-14", "WEST+12"):
        async with BotProcess(fake, tmp_path / zone, TZ=zone, DAILY_SEED="the same secret"):
            before = datetime.now(UTC).date()
            seen = await Player(fake).slash("daily")
            day = re.search(r"daily (\S+)", seen.text)[1]
            assert day in (str(before), str(datetime.now(UTC).date()))
            assert boards.setdefault(day, seen.board) == seen.board
