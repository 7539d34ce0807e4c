"""What must happen once in a race, when several players do it at the same moment."""

import asyncio
from functools import partial

import pytest

from bot.core.board import Actor
from bot.features.races import service as race_service
from bot.features.races import shared_reads
from bot.features.races.starts import Terms, Venue, rematch_of
from bot.workers import jobs
from data.queries.race_entries import EntryStatus
from data.records import Ending
from patience.advice import Verdict
from patience.errors import Refusal
from patience.messages import ENGLISH
from tests.data.stores import dump
from tests.support.races import THREE_STEPS, stock

VENUE = Venue(300, "en", True)
ANN, BOB = Actor(700_001, 200), Actor(700_002, 200)


@pytest.fixture
async def race(service):
    await stock(service, THREE_STEPS)
    return (await service.race_starts.start(ANN, VENUE, Terms("spider1"))).race


async def at_once(*actions):
    results = await asyncio.gather(*actions, return_exceptions=True)
    assert not [each for each in results if isinstance(each, Exception) and not isinstance(each, Refusal)]
    return [each for each in results if not isinstance(each, Exception)]


async def test_a_rush_fills_its_seats_once_each(service, race, monkeypatch):
    monkeypatch.setattr(race_service, "MOST_PLAYERS", 12)
    boards = await at_once(*(service.races.join(Actor(1 + n // 2), race.id) for n in range(30)))
    entries = (await service.races.standings(race.id)).entries
    assert len(entries) == len({entry.player_id for entry in entries}) == 12
    assert {board.saved.id for board in boards} == {entry.game_id for entry in entries}


async def test_a_win_at_the_moment_of_closing_counts_or_is_refused_and_it_closes_once(service, race):
    racers = [Actor(n) for n in range(1, 9)]
    for racer in racers:
        await service.races.join(racer, race.id)
    moves = [service.play.typed(racer, "1 2, 3 2, 4 2", ENGLISH) for racer in racers]
    closings = [service.races.close(ANN, race.id, even_if_void=True) for _ in range(3)]
    done = await at_once(*moves[:4], *closings, *moves[4:])
    standings = await service.races.standings(race.id)
    shown_a_win = {each.player.id for each in done if hasattr(each, "saved")}
    assert {entry.player_id for entry in standings.entries if entry.won} == shown_a_win
    assert standings.race.changes == len(racers) + 1
    assert standings.race.void == (len(shown_a_win) < len(racers))


async def test_players_who_ask_for_a_rematch_at_once_get_one(service, race):
    terms = rematch_of(await service.races.close(ANN, race.id), BOB.player)
    starts = (service.race_starts.start(Actor(n, 200), VENUE, terms) for n in range(1, 5))
    assert [is_new for _, is_new in await asyncio.gather(*starts)].count(True) == 1


async def test_a_rush_of_races_stops_at_the_limit(service):
    starts = (service.race_starts.start(ANN, VENUE, Terms("golf", BOB.player, hours=n)) for n in range(1, 9))
    started = await at_once(*starts)
    assert len(started) == 3 and [race.pinged for race, _ in started].count(True) == 1


async def test_askers_share_a_large_races_standings_but_never_get_stale_ones(service, race, monkeypatch):
    monkeypatch.setattr(shared_reads, "MANY_ATTEMPTS", 0)
    await service.races.join(ANN, race.id)
    together = await asyncio.gather(*(service.races.standings(race.id) for _ in range(20)))
    assert len(set(map(id, together))) <= 2
    await service.play.typed(ANN, "1 2", ENGLISH)
    assert (await service.races.standings(race.id)).ranked[0].best.how_far == 33


async def test_games_that_expired_before_the_race_was_closed_keep_their_places(service, race, clock):
    for racer in (ANN, BOB):
        await service.races.join(racer, race.id)
    await service.play.typed(BOB, "1 2", ENGLISH)
    clock.advance(days=2)
    await service.daily.expire()
    standings = await service.races.standings(race.id)
    results = [(racer.best.status, racer.best.how_far) for racer in standings.ranked]
    assert results == [(EntryStatus.UNFINISHED, 33), (EntryStatus.UNFINISHED, 0)]
    assert standings.race.closed_at == race.closes_at
    assert (await service.play.board(BOB)).saved.ending is Ending.EXPIRED
    assert [(await service.races.record(each.player, 200, "spider1")).tally for each in (BOB, ANN)] == [
        (1, 1),
        (0, 1),
    ]


async def test_forgetting_leaves_no_id_or_title_and_no_hash_once_it_closes(service, race, clock):
    await service.races.join(ANN, race.id)
    await service.play.typed(ANN, "1 2", ENGLISH)
    await service.race_starts.start(BOB, VENUE, Terms("golf", ANN.player))
    await service.race_starts.start(ANN, VENUE, Terms("golf", deals=2, title=f"Cup of {ANN.player}"))
    await service.preferences.forget(ANN.player)
    assert str(ANN.player) not in repr(await dump(service.database.url.render_as_string(hide_password=False)))
    clock.advance(days=1)
    (entry,) = (await service.races.standings(race.id)).entries
    assert (entry.place, entry.moves, entry.mark) == (1, 1, None)


@pytest.mark.slow
async def test_with_none_in_stock_a_deal_is_proven_for_it(solving):
    waits = []

    async def say_so():
        waits.append(True)

    race, _ = await solving.race_starts.start(ANN, VENUE, Terms("golf"), say_so)
    saved = (await solving.races.join(ANN, race.id)).saved
    assert waits and saved.par
    assert (await solving.pool.run(partial(jobs.solve, "golf", saved.start), 60)).verdict is Verdict.WON
