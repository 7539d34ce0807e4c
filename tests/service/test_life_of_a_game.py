import asyncio

import pytest
from sqlalchemy import func, select, update

from bot.core.board import Actor, SupermoveOffer
from bot.core.lobby import GameInTheWay, NewGame
from data.errors import UnreadableGame
from data.records import Ending
from data.schema import games, steps
from patience.errors import Refusal
from patience.messages import ENGLISH
from patience.session import MAX_ACTIONS
from patience.state import DEAL, Status
from render.scene import Deck
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, WINS, practise, ranked

ME, ELSEWHERE = Actor(1, 100), Actor(1, 200)
MIXED_PILE = """game: spider2
1: KS QS JS 10S 9S 8H 7H
2: KH QH JH 10H
3: 9H 8S 7S 6S 5S 4S 3S 2S AS
4: 6H 5H 4H 3H 2H AH
"""


async def tally(service, actor=ME):
    record = await service.stats.record(actor.player, actor.guild, "spider1")
    return tuple(record.games[0].tally)


async def rows(service, table):
    async with service.database.read() as connection:
        return await connection.scalar(select(func.count()).select_from(table))


@pytest.mark.parametrize(("win", "score"), list(zip(WINS, (1206, 1175, 1128), strict=True)))
async def test_a_whole_game_is_won_and_kept_as_one_row(service, win, score):
    await service.lobby.new(ME, NewGame(win["game"], win["deal"]))
    for start in range(0, len(win["moves"]), 40):
        board = await service.play.typed(ME, ", ".join(win["moves"][start : start + 40]), ENGLISH)
    assert (board.scene.status, board.scene.score) == (Status.WON, score)
    past = await service.history.past_game(ME)
    assert [board.saved.game.move_text(move) for move in past.moves] == win["moves"]
    assert await rows(service, steps) == 0


async def test_the_current_game_is_the_same_everywhere_and_counts_where_it_began(service):
    await ranked(service, ME, ONE_FROM_WINNING)
    assert (await service.play.typed(ELSEWHERE, "1 2", ENGLISH)).scene.status is Status.WON
    assert (await tally(service), await tally(service, ELSEWHERE)) == ((1, 1), (0, 0))
    assert await tally(service, Actor(1)) == (1, 1)


@pytest.mark.parametrize("start", ["move", "deal", "hint", "move and undo"])
async def test_replacing_a_started_game_asks_first_and_is_a_loss(service, start):
    await service.lobby.new(ME, NewGame())  # a first game would be free to leave
    await service.lobby.new(ME, NewGame("spider1"))
    if start == "deal":
        await service.play.move(ME, DEAL)
    elif start == "hint":
        await service.assist.hint(ME, agreed=True)
    else:
        await ranked(service, ME, ONE_FROM_WINNING)
        await service.play.typed(ME, "1 3 2", ENGLISH)
        if start == "move and undo":
            await service.play.undo(ME)
    asked = await service.lobby.new(ME, NewGame())
    assert isinstance(asked, GameInTheWay)
    assert await tally(service) == (0, 0)
    await service.lobby.new(ME, NewGame(replaces=asked.game))
    with pytest.raises(Refusal, match="already been replaced"):
        await service.lobby.new(ME, NewGame(replaces=asked.game))
    assert await tally(service) == (0, 1)


async def test_an_unstarted_game_leaves_no_trace(service):
    await service.lobby.new(ME, NewGame("spider1"))
    assert (await service.lobby.new(ME, NewGame())).saved.game.key == "spider1"
    await service.play.resign(ME)
    assert await rows(service, games) == 0
    with pytest.raises(Refusal, match="no game in progress"):
        await service.play.board(ME)


async def test_a_loss_stands_while_reopened_and_is_rewritten_once(service):
    await ranked(service, ME, ONE_FROM_LOSING)
    assert (await service.play.typed(ME, "10 9", ENGLISH)).scene.status is Status.LOST
    assert await tally(service) == (0, 1)
    assert (await service.play.undo(ME)).scene.status is Status.PLAYING
    assert await tally(service) == (0, 1)
    await service.play.redo(ME)
    await service.lobby.new(ME, NewGame())
    assert await tally(service) == (0, 1)
    assert (await service.history.past_game(ME)).board.saved.ending is Ending.STUCK


@pytest.mark.parametrize("end", ["won", "resigned"])
async def test_a_final_game_takes_no_action(service, end):
    await ranked(service, ME, ONE_FROM_WINNING)
    await service.play.typed(ME, "1 3 2", ENGLISH)
    await (service.play.typed(ME, "3 1, 1 2", ENGLISH) if end == "won" else service.play.resign(ME))
    play, assist = service.play, service.assist
    for action in (play.undo, play.redo, play.restart, play.resign, assist.hint, assist.finish):
        with pytest.raises(Refusal, match="over"):
            await action(ME)
    assert await tally(service) == (end == "won", 1)


async def test_undo_redo_and_restart_cost_what_the_rules_say(service):
    await service.lobby.new(ME, NewGame("spider4", 1))
    await service.play.typed(ME, "8 1, 4 7, deal", ENGLISH)
    assert (await service.play.undo(ME, 2)).scene.score == 500 - 2 - 2
    assert (await service.play.redo(ME, 99)).scene.score == 496 - 1
    board = await service.play.restart(ME)
    assert (board.scene.score, board.scene.moves) == (495 - 3, 0)
    await service.play.typed(ME, "4 7", ENGLISH)
    with pytest.raises(Refusal, match="nothing to redo"):
        await service.play.redo(ME)


async def test_steps_before_an_illegal_one_stay_played_but_unparsable_text_plays_nothing(service):
    await service.lobby.new(ME, NewGame("spider4", 1))
    with pytest.raises(Refusal, match="can't read"):
        await service.play.typed(ME, "8 1, banana", ENGLISH)
    with pytest.raises(Refusal, match="can't go on"):
        await service.play.typed(ME, "1 2, 4 7", ENGLISH)
    assert (await service.play.board(ME)).saved.revision == 0
    board = await service.play.typed(ME, "4 7, 1 2, deal", ENGLISH)
    assert (board.scene.moves, board.saved.session.here.deals) == (1, 0)
    assert "8♥ can't go on J♣" in str(board.refusal)


async def test_a_supermove_needs_its_confirmation_and_is_one_undo(service):
    before = await practise(service, ME, MIXED_PILE)
    with pytest.raises(SupermoveOffer) as offered:
        await service.play.typed(ME, "1 2", ENGLISH)
    board = await service.play.supermove(ME, offered.value.move, offered.value.ref)
    assert (board.scene.moves, before.scene.score - board.scene.score) == (3, 3)
    assert (await service.play.supermove(ME, offered.value.move, offered.value.ref)).outdated
    undone = await service.play.undo(ME)
    assert (undone.scene.view, before.scene.score - undone.scene.score) == (before.scene.view, 6)


async def test_of_many_taps_on_one_revision_exactly_one_plays(service):
    ref = (await service.lobby.new(ME, NewGame("spider4", 1))).ref
    outcomes = await asyncio.gather(
        *(service.play.move(ME, DEAL, ref) for _ in range(12)), return_exceptions=True
    )
    assert sum(outcome.outdated for outcome in outcomes) == 11
    assert (await service.play.board(ME)).saved.session.here.deals == 1


async def test_a_button_reaches_no_other_players_game(service):
    ref = (await service.lobby.new(ME, NewGame())).ref
    await service.lobby.new(Actor(2), NewGame())
    with pytest.raises(Refusal, match="gone"):
        await service.play.move(Actor(2), DEAL, ref)


async def test_a_game_at_the_limit_of_actions_can_still_be_resigned(service):
    await service.lobby.new(ME, NewGame("spider4", 1))
    async with service.database.write() as connection:
        await connection.execute(update(games).values(actions=MAX_ACTIONS - 1))
    assert "10,000" in str((await service.play.typed(ME, "8 1, 4 7", ENGLISH)).refusal)
    assert (await service.play.resign(ME)).saved.ending is Ending.RESIGNED


async def test_an_unreadable_game_is_replaced_at_no_cost(service):
    await ranked(service, ME, ONE_FROM_WINNING)
    await service.play.typed(ME, "1 3 2", ENGLISH)
    async with service.database.write() as connection:
        await connection.execute(update(games).values(position="nonsense"))
    with pytest.raises(UnreadableGame):
        await service.play.board(ME)
    await service.lobby.new(ME, NewGame())
    assert await tally(service) == (0, 0)


async def test_asking_again_gives_the_next_best_hint_and_playing_clears_it(service):
    await service.lobby.new(ME, NewGame("spider4", 1))
    first, second = await service.assist.hint(ME, agreed=True), await service.assist.hint(ME, agreed=True)
    assert first.hint != second.hint
    assert second.note.startswith("Next best")
    assert (await service.play.board(ME)).hint == second.hint
    assert (await service.play.move(ME, second.hint)).hint is None


@pytest.mark.parametrize(("key", "deck"), [("spider4", Deck.FOUR_COLOUR), ("spider2", Deck.CLASSIC)])
async def test_the_default_deck_suits_the_game(service, key, deck):
    assert (await service.lobby.new(ME, NewGame(key))).deck is deck
