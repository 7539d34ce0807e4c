"""A database of each released format opens whole, and its games go on."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from bot.core.board import Actor, Ref
from bot.core.lobby import NewGame
from data.schema import metadata
from patience.games import GAMES
from patience.session import replay
from patience.state import Status
from patience.text.positions import write_position
from tests.data.forgetting import forget
from tests.data.make_sample import DAILY, SAMPLE, describe
from tests.data.stores import FORMATS, SAMPLES, dump, filled, on_both_engines, opened, service_on
from tests.support.clock import Clock

REMAKE = "fill any new table in tests/data/make_sample.py, and run python -m tests.data.make_sample"


def record_of(sample):
    return json.loads(sample.with_suffix(".json").read_text())


def test_the_newest_sample_has_every_table_and_every_game_going_won_and_lost():
    record = record_of(SAMPLE)
    assert all(record["rows"].values()) and record["rows"].keys() == metadata.tables.keys(), REMAKE
    with closing(sqlite3.connect(f"{SAMPLE.as_uri()}?immutable=1", uri=True)) as sample:
        for name, table in metadata.tables.items():
            columns = {
                column for (column,) in sample.execute("SELECT name FROM pragma_table_info(?)", [name])
            }
            assert columns == set(table.c.keys()), REMAKE
    kinds = {(game["key"], game["ending"]) for game in record["games"]}
    assert kinds == {(key, ending) for key in GAMES for ending in (None, "won", "resigned")}
    assert {game["origin"] for game in record["games"]} == {
        "random",
        "winnable",
        "daily",
        "practice",
        "late",
        "shared",
        "race",
        "second_try",
        "puzzle",
        "daily_puzzle",
    }


async def test_forgetting_every_player_of_the_newest_sample_leaves_no_id_in_any_table(tmp_path):
    async with filled("sqlite", tmp_path, sample=SAMPLE) as url, opened(url) as database:
        ids = [player.id for player in (await dump(url))["players"]]
        await forget(database, *ids)
        left = repr(await dump(url))
    assert ids and not [each for each in ids if str(each) in left]


@on_both_engines
@pytest.mark.parametrize("number", FORMATS.known)
async def test_a_sample_opens_whole_and_plays_on(engine, number, tmp_path):
    sample = SAMPLES / f"format-{number}.sqlite"
    record = record_of(sample)
    clock = Clock(datetime.fromisoformat(record["now"]))
    async with filled(engine, tmp_path, sample=sample) as url, service_on(url, clock) as service:
        assert {name: len(rows) for name, rows in (await dump(url)).items()}.items() >= record["rows"].items()
        assert await describe(service) == record["games"]
        for game in record["games"]:
            check = look_back if game["ending"] else play_on
            await check(service, Actor(game["player_id"], is_moderator=True), game)
        assert (await service.lobby.new(Actor(1), NewGame(DAILY.key, winnable=True))).saved.par
        assert (await service.daily.open(Actor(1), DAILY.key)).saved.par


async def look_back(service, actor, recorded):
    past = await service.history.past_game(actor, recorded["id"])
    game = past.board.saved.game
    end = replay(game, past.board.saved.start, past.moves)[-1]
    assert write_position(game, end) == recorded["position"]
    assert (game.status(end.view) is Status.WON) == (recorded["ending"] == "won")


async def play_on(service, actor, recorded):
    ref, game = Ref(recorded["id"]), GAMES[recorded["key"]]
    here = (await service.play.board(actor, ref)).saved.session.here
    assert (
        (await service.play.redo(actor, 99, ref)).saved.session.here.depth == recorded["length"] > here.depth
    )
    while (first := (await service.play.undo(actor, 99, ref)).saved.session.here).depth:
        assert recorded["origin"] == "shared"  # which goes back a step at a time
    assert write_position(game, first.state) == recorded["start"]
    assert (await service.play.redo(actor, here.depth, ref)).saved.session.here.state == here.state
    move = game.moves(here.state.view)[0]
    assert (await service.play.move(actor, move, ref)).saved.session.here.state == game.apply(
        here.state, move
    )
