"""A tap does what it looks like, and whatever costs a result asks first."""

from dataclasses import replace

import pytest

from tests.support.service import ONE_FROM_WINNING
from tests.support.tables import spider_table

KINGS = ["KS", "KS", "KH", "KH"]


def column(seen, number):
    return seen.board.splitlines()[number].partition(": ")[2]


async def test_a_move_that_only_breaks_a_run_is_behind_choose_and_grey(ann):
    await ann.slash("new", game="spider4", deal=3)
    before = await ann.move("4 3")
    assert column(before, 3).endswith("Q♦ J♦") and not [label for label in before.moves if "J♦→" in label]
    await ann.tap("Choose")
    asked = await ann.tap("3")
    split = next(label for label in asked.moves if "J♦→" in label)
    assert split not in asked.green and column(await ann.tap(split), 3).endswith("Q♦")


async def test_green_is_what_gets_somewhere_and_then_it_is_deal(bot):
    ann = await bot.seat(spider_table("(QS) 2S", "QS 3H", "AS 6H", "QH 7H", "AH 9S", "QS 10H", *KINGS))
    assert {"2♠→2", "6♥→4"} <= set(ann.last_board.green) and "9♠→6" not in ann.last_board.green
    ann = await bot.seat(spider_table("AH 9S", "AS 10H", *KINGS, *KINGS), 2)
    assert (ann.last_board.moves, ann.last_board.green) == (["9♠→2"], [])
    ann = await bot.seat(spider_table("10H 9S", "AS 10H", *KINGS, *KINGS), 3)
    assert (ann.last_board.moves, ann.last_board.green) == (["9♠→2"], ["Deal"])


async def test_a_split_doesnt_crowd_out_the_run_that_turns_a_card(bot):
    ann = await bot.seat(spider_table("(AS) 5S 4S 3S", "5H", "", "AS 9H", "10S", "10S", *KINGS))
    assert "5♠→3" in ann.last_board.green and "4♠→2" not in ann.last_board.moves
    assert column(await ann.tap("5♠→3"), 1) == "A♠"


async def test_a_pile_is_carried_and_two_ends_are_swapped_in_one_tap_and_one_undo(bot):
    ann = await bot.seat(spider_table("8H 7S", "8S 7H", "", "AS", "AS", "AH", *KINGS))
    start = ann.last_board
    swapped = await ann.tap("7♠→2, 7♥→1")
    assert [column(swapped, n) for n in (1, 2, 3)] == ["8♥ 7♥", "8♠ 7♠", "empty"]
    assert "score 497 · moves 3" in swapped.headline
    assert (await ann.tap("Undo")).board.splitlines()[1:] == start.board.splitlines()[1:]
    ann = await bot.seat(spider_table("AS 8H 7S", "9H", "", "AS", "AH", "AH", *KINGS), 2)
    assert column(await ann.tap("8♥→2"), 2) == "9♥ 8♥ 7♠"


@pytest.mark.parametrize("typed", [False, True])
async def test_a_deal_that_is_refused_offers_to_fill_the_spaces(bot, typed):
    ann = await bot.seat(spider_table("AS 8H", "AS 3H", "", "", "AH", "AH", *KINGS))
    offer = await (ann.slash("deal") if typed else ann.tap("Deal"))
    assert offer.private and "8♥ from column 1 to column 3" in offer.text and "Cancel" in offer.labels
    await ann.tap("Fill and deal", offer)
    assert "score 498 · moves 2 · deals left 0" in ann.last_board.headline
    assert "moves 0 · deals left 1" in (await ann.tap("Undo")).headline


@pytest.mark.parametrize("key", ["fortythieves", "pyramid", "golf", "klondike3"])
async def test_one_button_deals_until_something_plays(bot, ann, bob, key):
    longest = 0
    for player in (ann, bob):
        await bot.service.preferences.change(player.id, lambda p: replace(p, text_only=True))
        await player.slash("new", game=key, deal=4)
    for _ in range(10):
        if "Keep dealing" not in ann.last_board.enabled:
            for player in (ann, bob):
                await player.slash("deal")
            continue
        seen, deals = await ann.tap("Keep dealing"), 0
        while bob.last_board.board != seen.board:
            assert "Keep dealing" in bob.last_board.enabled
            await bob.slash("deal")
            deals += 1
        assert f"Dealt {deals} time" in seen.text
        longest = max(longest, deals)
    assert longest > 1


@pytest.mark.parametrize("start", ["daily", "new"])
@pytest.mark.parametrize("typed", [False, True])
async def test_the_first_hint_of_a_ranked_game_asks(bot, ann, start, typed):
    await ann.slash(start)
    asked = await (ann.slash("hint") if typed else ann.tap("Hint"))
    assert "counts as played" in asked.text and asked.rows[-2][:2] == ["Cancel", "Yes, hint"]
    await ann.tap("Cancel")
    assert not (await bot.stored(ann)).saved.session.hints
    await ann.tap("Hint")
    assert "Hint: " in (await ann.tap("Yes, hint")).text
    assert "Yes, hint" not in (await ann.tap("Hint")).labels


async def test_so_does_a_finish_that_counts_as_one(bot, ann):
    await ann.slash("new", game="freecell")
    assert (await ann.slash("finish")).rows[-2][:2] == ["Cancel", "Yes, finish"]
    assert not (await bot.stored(ann)).saved.session.started


@pytest.mark.parametrize("typed", [False, True])
async def test_a_hint_that_finds_nothing_comes_with_the_ways_out(bot, monkeypatch, typed):
    ann = await bot.seat(spider_table("KH 7S", "8S", "8S", "9S", "KS 2H", "3H", *KINGS))
    await ann.move("5 6")
    monkeypatch.setattr("bot.core.assist.suggest", lambda *_: [])
    for _ in range(2):
        seen = await (ann.slash("hint") if typed else ann.tap("Hint"))
        assert "no move that leads anywhere" in seen.text and {"Undo", "Restart", "Resign"} < {*seen.enabled}


async def test_a_new_game_over_one_that_is_all_but_won_offers_to_finish_it(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.move("1 3 2")
    await ann.tap("Finish", await ann.slash("new"))
    (board,) = bot.public_boards()
    assert " · won · " in board.headline


async def test_a_game_resigned_before_it_starts_isnt_shown_as_lost(ann):
    await ann.slash("new", deal=1)
    seen = await ann.slash("resign")
    assert "doesn't count" in seen.text and "lost" not in seen.text + seen.board


async def test_in_freecell_a_build_is_green_and_filling_a_cell_isnt(bot):
    ann = await bot.seat("game: freecell\n1: KS JH QH\n2: QS KC\n3: JS JC QD KH\n4: JD QC KD")
    assert "Q♥→2" in ann.last_board.green and not [label for label in ann.last_board.green if "→A" in label]
    assert column(await ann.tap("Q♥→2"), 2) == "Q♠ K♣ Q♥"


async def test_scorpion_names_the_king_that_would_fill_a_space(bot):
    ann = await bot.seat("game: scorpion\n1: AS KS QS JS 10S 9S 8S\n2: 7S 6S 5S 4S 3S 2S")
    await ann.tap("Choose")
    assert "K♠→6" in (await ann.tap("1")).enabled
