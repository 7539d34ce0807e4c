"""Tapping a board, on the real client."""

import asyncio
import gc

import discord
import pytest

from bot.core.board import Actor
from tests.loopback.fake_discord import GUILD
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, ranked
from tests.support.tables import MIXED_PILE, spider_table

TWO_TARGETS = spider_table("KH 7S", "8S", "8S", "8H", *["KS"] * 3, *["KH"] * 3)
A_RUN_AND_A_SPACE = spider_table("KH 9S 8S 7S", "", "10S", *["KS"] * 4, *["KH"] * 3)


def column(seen, number):
    return seen.board.splitlines()[number].partition(": ")[2]


async def test_a_tap_edits_its_own_message_and_replaces_the_picture(bot, ann):
    first = await ann.slash("new", deal=1)
    assert first.rows[3:] == [["Choose"], ["Deal", "Undo", "Redo", "Hint"]]
    after = await ann.tap("7♥→1")
    assert (after.id, column(after, 1)) == (first.id, "5 hidden, 8♥ 7♥")
    assert len(after.pictures) == 1 and after.pictures != first.pictures
    assert "score 498 · moves 0" in (await ann.tap("Undo")).headline
    assert "score 497 · moves 1" in (await ann.tap("Redo")).headline
    assert "deals left 4" in (await ann.tap("Deal")).headline
    assert len(bot.messages()) == 1


async def test_each_target_has_a_button_and_choose_marks_them_in_the_picture(bot, fake):
    ann = await bot.seat(TWO_TARGETS)
    before = ann.last_board
    assert before.moves == ["7♠→2", "7♠→3", "7♠→4"] and before.green == ["7♠→2", "7♠→3"]
    piles = await ann.tap("Choose")
    assert piles.enabled == ["1", "Cancel", "Deal", "Hint"]
    assert piles.pictures == before.pictures and not fake.requests[-1].uploads
    asked = await ann.tap("1")
    assert asked.moves == before.moves and "7♠→2/3/4" in asked.headline
    cancelled = await ann.tap("Cancel")
    assert (cancelled.text, cancelled.rows, cancelled.board) == (before.text, before.rows, before.board)
    assert column(await ann.tap("7♠→4"), 4) == "8♥ 7♠"


async def test_two_cards_of_one_name_are_told_apart_by_their_columns(bot):
    ann = await bot.seat(spider_table("KH 7S", "8S", "KS 7S", "KH 2H", "3H", *["KS"] * 3, *["KH"] * 2))
    assert ann.last_board.moves == ["1:7♠→2", "3:7♠→2", "2♥→5"]
    assert column(await ann.tap("3:7♠→2"), 3) == "K♠"


async def test_choose_splits_a_run_onto_an_empty_column(bot):
    ann = await bot.seat(A_RUN_AND_A_SPACE)
    assert "Fill column 2 before you deal" in (await ann.tap("Deal")).text and ann.replies[0].private
    await ann.tap("Choose")
    assert (await ann.tap("1")).moves == ["9♠→3", "9♠→2", "8♠→2", "7♠→2"]
    split = await ann.tap("8♠→2")
    assert (column(split, 1), column(split, 2)) == ("K♥ 9♠", "8♠ 7♠")
    assert "deals left 0" in (await ann.tap("Deal")).headline
    assert "Deal" not in ann.last_board.enabled


async def test_a_typed_count_splits_a_run(bot):
    ann = await bot.seat(A_RUN_AND_A_SPACE)
    assert column(await ann.move("1 2 2"), 2) == "8♠ 7♠"


async def test_a_long_list_of_moves_has_pages(bot):
    ann = await bot.seat(spider_table("KS QS JS 10S 9S 8S 7S 6S", "KH"))
    await ann.tap("Choose")
    await ann.tap("1")
    pages = 0
    while "6♠→10" not in (labels := ann.last_board.labels):
        assert (pages := pages + 1) < 9, labels
        await ann.tap("More…")
    assert pages > 3
    assert column(await ann.tap("6♠→10"), 10) == "6♠"


async def test_a_supermove_by_buttons_is_scored_as_its_moves_and_undone_at_once(bot):
    ann = await bot.seat(MIXED_PILE)
    start = ann.last_board
    carried = await ann.tap("9♠→2")
    assert column(carried, 2) == "10♠ 9♠ 8♥ 7♠" and "score 495 · moves 5" in carried.headline
    undone = await ann.tap("Undo")
    assert undone.board.splitlines()[1:] == start.board.splitlines()[1:]
    assert "score 490 · moves 0" in undone.headline


async def test_a_typed_supermove_is_refused_until_it_is_confirmed(bot):
    ann = await bot.seat(MIXED_PILE)
    start = ann.last_board
    offer = await ann.move("1 2")
    assert offer.private and "can't move together" in offer.text
    assert (await ann.tap("Cancel", offer)).labels == []
    assert (await ann.slash("board")).board == start.board
    offer = await ann.move("1 2")
    await ann.tap("Play the 5 moves", offer)
    (board,) = bot.public_boards()
    assert column(board, 2) == "10♠ 9♠ 8♥ 7♠" and "score 495 · moves 5" in board.headline
    await ann.slash("undo")
    assert "played nothing" in (await ann.tap("Play the 5 moves", offer)).text
    assert "moves 0" in (await ann.slash("board")).headline


async def test_the_only_green_button_plays_the_hint(ann):
    await ann.slash("new", deal=1)
    hinted = await ann.tap("Hint")
    ((card, target),) = (label.split(":")[-1].split("→") for label in hinted.green if "→" in label)
    assert f"{card} from column " in hinted.text and f" to column {target} " in hinted.text
    played = await ann.tap(hinted.green[0])
    assert column(played, int(target)) == f"{column(hinted, int(target))} {card}"


async def test_a_hint_stays_in_words_until_it_is_played(ann):
    await ann.slash("new", deal=1)
    move = (await ann.tap("Hint")).text.splitlines()[1].partition(" (")[0]
    for seen in (await ann.tap("Cancel", await ann.tap("Choose")), await ann.slash("board")):
        assert f"\n{move} (" in seen.text
    assert "Hint" not in (await ann.tap("Deal")).text


async def test_freecell_offers_its_first_free_cell_and_has_no_deal_button(ann):
    first = await ann.slash("new", game="freecell", deal=1)
    assert first.rows[-1] == ["Undo", "Redo", "Hint"]
    assert "\na: 8♣" in (await ann.tap("8♣→A")).board
    await ann.tap("Choose")
    assert (await ann.tap("1")).moves == ["6♠→B", "6♠→C", "6♠→D"]


async def test_pyramid_has_a_button_for_each_pair(ann):
    first = await ann.slash("new", game="pyramid", deal=1)
    (pair,) = {"9♣→4♠", "4♠→9♣"} & set(first.moves)
    assert "7: 4♣ 3♣ -- K♣ -- A♦ 8♦" in (await ann.tap(pair)).board


async def test_a_rules_button_that_was_sent_still_works_for_anyone(ann, bob):
    board = await ann.slash("new", game="golf", deal=1)
    rules = await bob.forge(board, "s1:help:0:0:0:golf")
    assert rules.private and rules.id != board.id and rules.text.startswith("**Golf**")


async def test_a_double_tap_plays_once(ann):
    board = await ann.slash("new", deal=1)
    for label, expected in (("Deal", "deals left 4"), ("Undo", "score 499")):
        taps = [await ann.press(label, board), await ann.press(label, board)]
        answers = [await ann.hear(tap) for tap in taps]
        assert [expected in seen.headline for seen in answers] == [True, True]
        assert ["played nothing" in seen.text for seen in answers] == [False, True]
        board = answers[1]


async def test_any_tap_on_an_old_board_plays_nothing_and_brings_it_up_to_date(bot, ann):
    old = await ann.slash("new", deal=1)
    await bot.restart()
    now = await ann.move("8 1")
    for label in old.enabled:
        seen = await ann.tap(label, old)
        assert (seen.id, seen.board, seen.rows) == (old.id, now.board, now.rows)


async def test_an_old_board_only_ever_shows_its_own_game(bot, ann):
    await ann.slash("new", deal=1)
    old = await ann.move("8 1")
    await bot.restart()
    await ann.tap("Start new game", await ann.slash("new", game="golf"))
    seen = await ann.tap("Undo", old)
    assert seen.id == old.id and seen.headline.startswith("Spider, 4 suits · lost")
    assert "replaced" in seen.text and "Undo" not in seen.labels


async def test_a_button_of_a_game_that_was_dropped_points_to_the_current_one(bot, ann):
    old = await ann.slash("new", deal=1)
    await bot.restart()
    await ann.slash("new", game="golf")
    seen = await ann.tap("7♥→1", old)
    assert seen.private and "/board" in seen.text


async def test_a_bystander_changes_nothing_and_is_offered_a_game(bot, ann, bob):
    board = await ann.slash("new", deal=1)
    for label in board.enabled:
        offer = await bob.tap(label, board)
        assert offer.private and offer.labels == ["New game", "Today's daily"]
    assert [seen.message for seen in bot.public_boards()] == [board.message]
    assert (await bob.tap("New game", offer)).text.startswith("<@2> · Spider, 4 suits")
    assert "daily" in (await bob.tap("Today's daily", offer)).text
    assert (await ann.slash("board")).board == board.board


async def test_buttons_work_after_a_restart_and_a_week_later_even_in_mid_choice(bot, fake):
    ann = await bot.seat(TWO_TARGETS)
    await ann.tap("Choose")
    asked = await ann.tap("1")
    bot.clock.advance(days=7)
    fake.interactions.clear()  # their tokens have long expired
    await bot.restart()
    played = await ann.tap("7♠→3", asked)
    assert played.id == asked.id and column(played, 3) == "8♠ 7♠"


async def test_no_view_is_kept_and_no_reply_kills_another_players_buttons(bot, ann, bob):
    board = await ann.slash("new", deal=1)
    await bob.slash("new", deal=1)
    for label in ("Choose", "8", "Cancel", "7♥→1"):
        await bob.tap(label)
    await bob.tap("Keep playing", await bob.slash("new"))
    await bob.slash("settings")
    await bob.slash("resign")
    assert "moves 1" in (await ann.tap("7♥→1", board)).headline
    await asyncio.sleep(0)
    gc.collect()
    assert not [thing for thing in gc.get_objects() if type(thing) is discord.ui.View]


async def test_a_won_game_offers_a_new_one_once_however_often_it_is_tapped(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    won = await ann.tap("3♠→2")
    assert "Record of" in (await ann.tap("Stats", won)).text
    first, second = await ann.tap("New game", won), await ann.tap("New game", won)
    assert first.board == second.board and first.headline.startswith("Spider, 1 suit · playing")
    assert [seen.id for seen in bot.public_boards()] == [won.id, second.id]


async def test_a_lost_game_keeps_its_keypad_and_undo_reopens_it(bot):
    ann = await bot.seat(ONE_FROM_LOSING)
    lost = await ann.tap("2♠→9")
    assert "No move is left" in lost.text and " · lost · " in lost.headline
    assert lost.enabled == ["Same deal again", "Review", "Restart", "New game", "Undo"]
    assert " · playing · " in (await ann.tap("Undo")).headline
    await ann.tap("2♠→9")
    assert "Back at the first position" in (await ann.tap("Restart")).text


@pytest.mark.parametrize("ending", ["stuck", "resigned"])
async def test_a_loss_offers_the_same_deal_again_as_practice(bot, ann, ending):
    await ranked(bot.service, Actor(ann.id, GUILD), ONE_FROM_LOSING)
    first, lost = await ann.slash("board"), await ann.move("10 9")
    again = await ann.tap("Same deal again", lost if ending == "stuck" else await ann.slash("resign"))
    assert again.board == first.board and "practice" in again.text
    assert [game.tally for game in (await bot.service.stats.record(ann.id, GUILD)).games] == [(0, 1)]


async def test_commands_in_a_reply_are_links_unless_they_are_code(ann, fake):
    refused = await ann.slash("board")
    assert f"</new:{fake.commands['new']['id']}>" in refused.raw and " /" not in refused.raw
    assert "`/move 3 7`" in (await ann.tap("Moves", await ann.slash("help"))).raw
