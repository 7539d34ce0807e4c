"""The table's server, by its protocol."""

import asyncio
import base64
from dataclasses import replace

import pytest

from bot.core.limits import TooFast
from bot.core.lobby import NewGame
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.state import DEAL
from tests.support import service as shortcuts
from tests.support.playing import every_game
from tests.support.service import ONE_FROM_WINNING, THREE_RUNS_LEFT, running_service
from tests.table.rig import ADA, BEN, serving


@every_game
@pytest.mark.slow
async def test_a_move_is_played_and_stored_in_every_game(rig, game):
    await rig.service.lobby.new(ADA, NewGame(game.key, deal=1))
    table = await rig.table()
    move = game.moves(game.numbered(1).view)[0]
    await (table.order("deal") if move == DEAL else table.move(*move))
    after = game.apply(game.numbered(1), move).view
    assert (await rig.stored()).session.view == after
    assert table.state["piles"] == [[pile.hidden, list(pile.cards)] for pile in after.piles]


@pytest.mark.parametrize("service", ["sqlite", "postgres"], indirect=True)
async def test_a_win_shows_its_result_and_leads_to_a_new_game(rig):
    table = await rig.table(ONE_FROM_WINNING)
    await table.move(0, size=3)
    assert (table.state["status"], table.state["isOver"]) == ("won", True)
    assert "**You won** in 1 move" in table.state["lines"][0]
    await table.press("New game")
    assert (table.state["status"], table.state["moves"]) == ("playing", 0)


async def test_orders_sent_during_one_round_trip_are_played_in_order(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    await table.send("move", **table.naming(3, 6, 2), isShown=True)
    await table.send("move", source=6, at=1, card=13, target=7, isShown=True)
    await table.send("undo", isShown=True)
    await table.order("redo", isShown=True)
    assert [cards for _, cards in table.state["piles"][6:8]] == [[14], [13]]
    assert (table.state["revision"], table.state["depth"]) == (4, 2)


async def test_nothing_that_was_built_on_a_refused_move_is_played(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    await table.send("move", **table.naming(3, 0), isShown=True)
    await table.send("move", **table.naming(4, 6), isShown=True)
    assert "can't go on 7♠" in (await table.hear())["refusal"]
    assert await table.hear() == {"answers": 2}
    assert (await rig.stored()).revision == 0
    assert "refusal" not in await table.order("move", **table.naming(4, 6), isShown=True, line=1)


async def test_a_refused_tap_that_was_never_drawn_stops_nothing(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    await table.send("move", **table.naming(0, None, 7))
    await table.order("move", **table.naming(4, 6), isShown=True)
    assert "nowhere to go" in table.heard[-2]
    assert table.state["moves"] == 1


async def test_an_order_that_is_sent_again_on_a_new_connection_is_not_played_twice(rig):
    await rig.service.lobby.new(ADA, NewGame("spider1", deal=1))
    old, new = await rig.table(), await rig.table()
    position = {name: old.state[name] for name in ("game", "revision")}
    answers = await asyncio.gather(*(table.order("deal", **position) for table in (old, new)))
    assert sorted("refusal" in answer for answer in answers) == [False, True]
    assert "refusal" in await (await rig.table()).order("deal", **position)
    assert (await rig.stored()).session.here.deals == 1


async def test_an_order_made_before_a_move_in_chat_is_not_played_after_it(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    stale = {"revision": 0, **table.naming(3, 6)}
    await rig.service.play.typed(ADA, "5 8 1", ENGLISH)
    assert (await table.hear())["state"]["moves"] == 1
    assert "changed elsewhere" in (await table.order("move", **stale))["refusal"]
    assert (await rig.stored()).revision == 1


async def test_a_card_that_went_home_by_itself_is_no_refusal(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    king = table.naming(0, None, 7)
    await table.move(3, 0, 6)
    assert "refusal" not in await table.order("move", **king)
    assert (await rig.stored()).revision == 1


async def test_a_supermove_is_one_step(rig):
    table = await rig.table(
        "game: spider2\n1: 6S 5H\n2: 7S\n3: AS 2S 3S 4S 5S 8S 9S 10S JS QS KS\n"
        "4: AH 2H 3H 4H 6H 7H 8H 9H 10H JH QH KH"
    )
    assert "3 moves" in (await table.move(0, None, 2))["note"]
    assert (table.state["depth"], table.state["moves"], len(table.state["piles"][1][1])) == (1, 3, 3)


async def test_a_hint_in_a_ranked_game_and_a_new_game_and_resigning_ask_first(rig):
    await shortcuts.ranked(rig.service, ADA, THREE_RUNS_LEFT)
    table = await rig.table()
    asked = (await table.order("hint"))["question"]
    assert (await rig.stored()).session.hints == 0
    await table.order(**asked["yes"]["order"])
    assert table.state["hint"] and table.state["lines"][0].startswith("Hint:")
    assert "Resign" in (await table.order("resign"))["question"]["text"]
    asked = (await table.order("new", key="golf"))["question"]
    assert "a game going" in asked["text"] and (await rig.stored()).game.key == "spider1"
    await table.order(**asked["yes"]["order"])
    assert table.setup["key"] == (await rig.stored()).game.key == "golf"


async def test_the_daily_counts_in_the_links_server_and_resume_goes_back(rig):
    await shortcuts.set_daily(rig.service)
    table = await rig.table(THREE_RUNS_LEFT)
    own = table.state["game"]
    await table.order("daily")
    await table.move(0, size=3)
    assert (await rig.service.daily.share(ADA, int(table.state["game"]))).place.above == 0
    await asyncio.sleep(0.1)
    await table.order("resume")
    assert table.state["game"] == own and "".join(table.heard).count(own) == 2


async def test_a_player_with_no_game_gets_one_from_the_page_or_from_chat(rig):
    table = await rig.table()
    assert table.state is None
    assert "refusal" in await table.order("deal")
    await rig.service.lobby.new(ADA, NewGame("golf"))
    assert (await table.hear())["setup"]["key"] == "golf"
    await table.order("new", key="pyramid")
    assert table.state["title"] == GAMES["pyramid"].title


async def test_a_lesson_and_a_puzzle_have_their_own_words_and_buttons(rig):
    await rig.service.lessons.open(ADA, "spider1")
    table = await rig.table()
    assert "lesson 1" in table.state["title"] and table.state["lines"]
    while not table.state["offers"]:
        await table.order("hint")
        await table.move(*table.state["hint"])
    await table.order(**table.state["offers"][0]["order"])
    assert "lesson 2" in table.state["title"]
    await rig.service.puzzles.open(ADA, False)
    await table.hear()
    assert not table.state["canHint"]
    await table.press("Solution")
    for _ in range(10):
        if not table.state["isOver"]:
            await table.order(**next(offer["order"] for offer in table.state["offers"] if offer["isMain"]))
    assert table.state["status"] == "won"


async def test_the_table_follows_a_change_of_deck_and_language(rig):
    table = await rig.table(THREE_RUNS_LEFT, locale="de")
    assert table.setup["places"][2]["title"] == "Spalte 3"
    await rig.service.preferences.change(
        ADA.player, lambda p: replace(p, deck="high-contrast", language="fr")
    )
    assert (await table.hear())["greeting"]["language"] == "fr"
    assert (table.state["deck"], table.setup["places"][2]["title"]) == ("high-contrast", "colonne 3")


async def test_a_game_that_expires_says_so(rig, clock):
    await shortcuts.set_daily(rig.service)
    await rig.service.daily.open(ADA)
    table = await rig.table()
    clock.advance(days=3)
    assert "expired" in (await table.hear())["state"]["lines"][0]


async def test_a_step_of_several_moves_comes_with_the_positions_on_its_way(rig):
    table = await rig.table(THREE_RUNS_LEFT)
    await table.move(3, 0, 6)
    news = await table.press("Finish")
    assert news["state"]["status"] == "won"
    assert [sum(bool(cards) for _, cards in piles[:10]) for piles in news["via"]] == [2]


@pytest.mark.slow
async def test_the_end_of_a_game_of_spider_shows_its_review(tmp_path, clock):
    async with running_service("sqlite", tmp_path, clock, workers=1) as service, serving(service) as rig:
        table = await rig.table(ONE_FROM_WINNING)
        await table.move(0, size=3)
        review = (await table.hear(seconds=230))["review"]
    assert "0 mistakes" in review["lines"][-1] and review["chartText"]
    assert base64.b64decode(review["chart"].partition(",")[2]).startswith(b"\x89PNG")


async def test_chat_and_table_share_one_allowance(service):
    async with serving(service, actions_per_second=0.2) as rig:
        table = await rig.table(THREE_RUNS_LEFT)
        with pytest.raises(TooFast):
            async with rig.limits.admit(ADA.player):
                pass
        assert "too fast" in (await table.move(3, 6))["refusal"]
        assert (await rig.table(THREE_RUNS_LEFT, BEN)).state


async def test_a_fault_is_answered_in_words_and_the_table_goes_on(rig, monkeypatch):
    table = await rig.table(THREE_RUNS_LEFT)
    with monkeypatch.context() as patch:
        patch.setattr(rig.service.play, "move", None)
        assert "Your game is safe" in (await table.move(3, 6))["refusal"]
    assert (await table.move(3, 6))["state"]["moves"] == 1
