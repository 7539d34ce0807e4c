"""A save loads to the same game, and no save overwrites another."""

import asyncio
import random

import pytest

from bot.core.board import Actor, Ref
from bot.core.lobby import NewGame
from data.errors import SaveConflict
from data.queries import games
from patience.errors import Refusal
from patience.games import GAMES
from patience.session import Session
from patience.state import DEAL, Status
from tests.data.stores import dump, empty, on_both_engines, service_on

pytestmark = on_both_engines

PLAYER = Actor(2**63 - 1, 2**62)
ACTIONS = {"move": 12, "undo": 3, "redo": 3, "restart": 1}


def facts(session):
    counters = ("length", "score", "cost", "undos", "restarts", "actions", "marks", "status")
    return session.here._replace(played=()), *(getattr(session, name) for name in counters)


async def act(service, actor, model, dice):
    """Do one random thing both to the stored game and to one that stays in memory. Return what it was."""
    (action,) = dice.choices(list(ACTIONS), ACTIONS.values())
    moves = model.game.moves(model.view) if model.status is Status.PLAYING else []
    if action == "move" and not moves:
        action = "undo"
    arguments = (
        [] if action == "restart" else [dice.choice(moves) if action == "move" else dice.randint(1, 4)]
    )
    try:
        getattr(model, "play" if action == "move" else action)(*arguments)
    except Refusal:
        with pytest.raises(Refusal):
            await getattr(service.play, action)(actor, *arguments)
        return "refused"
    await getattr(service.play, action)(actor, *arguments)
    return action


@pytest.mark.slow
async def test_every_game_loads_as_it_was_saved_through_undo_redo_restart_and_reopening(engine, tmp_path):
    dice, done = random.Random(6), {key: set() for key in GAMES}
    models = {key: Session.begin(game, game.shuffled(key.encode())) for key, game in GAMES.items()}
    async with empty(engine, tmp_path) as url:
        for sitting in range(3):
            async with service_on(url) as service:
                for player, (key, model) in enumerate(models.items(), 1):
                    actor = Actor(player)
                    if not sitting:
                        await service.lobby.new(actor, NewGame(key, position=model.here.state))
                    for _ in range(20):
                        done[key].add(await act(service, actor, model, dice))
                        assert facts((await service.play.board(actor)).saved.session) == facts(model)
    assert all(kinds >= {"move", "undo", "redo"} for kinds in done.values())
    assert sum("restart" in kinds for kinds in done.values()) > len(GAMES) / 2


async def test_a_save_from_an_old_revision_is_refused_and_leaves_no_step_behind(engine, tmp_path):
    async with empty(engine, tmp_path) as url, service_on(url) as service:
        await service.lobby.new(PLAYER, NewGame("spider1", deal=1))
        stale = (await service.play.board(PLAYER)).saved
        await service.play.move(PLAYER, DEAL)
        before = await dump(url)
        step = stale.session.play(next(move for move in stale.game.moves(stale.session.view) if move != DEAL))
        with pytest.raises(SaveConflict):
            async with service.database.write(PLAYER.player) as connection:
                await games.save(connection, stale, [step])
        assert await dump(url) == before


async def test_one_revision_tapped_through_two_pools_at_once_plays_once(engine, tmp_path):
    async with empty(engine, tmp_path) as url, service_on(url) as one, service_on(url) as other:
        ref = (await one.lobby.new(PLAYER, NewGame("spider1", deal=1))).ref
        taps = (service.play.move(PLAYER, DEAL, ref) for service in (one, other) * 4)
        answers = await asyncio.gather(*taps, return_exceptions=True)
        assert sum(answer.outdated for answer in answers) == 7
        assert (await other.play.board(PLAYER)).ref == Ref(ref.game, ref.revision + 1)


async def test_moves_made_during_a_long_write_by_another_connection_all_persist(engine, tmp_path):
    actors = [Actor(player) for player in range(1, 21)]
    async with empty(engine, tmp_path) as url:
        async with service_on(url) as service, service_on(url) as other:
            for actor in actors:
                await service.lobby.new(actor, NewGame("spider1", deal=1))
            async with other.database.write() as connection:
                await connection.exec_driver_sql("UPDATE games SET hints = 7")
                moves = [asyncio.create_task(service.play.move(actor, DEAL)) for actor in actors * 2]
                assert not (await asyncio.wait(moves, timeout=0.4))[0]
                assert (await service.play.board(actors[0])).saved.session.hints == 0
            await asyncio.gather(*moves)
        assert [(game.deals, game.hints) for game in (await dump(url))["games"]] == [(2, 7)] * 20
