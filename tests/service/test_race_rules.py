"""Random races and events, against the rules written a second time. Some players are hidden or forgotten."""

import random
from datetime import timedelta

import pytest

from bot.core.board import Actor
from bot.features.races.starts import Terms, Venue
from data.queries import exclusions, race_entries
from data.queries.exclusions import EVERY_DAY, Exclusion
from data.records import Deal
from patience.messages import ENGLISH
from patience.text.positions import read_position
from tests.support.races import THREE_STEPS

GUILD, PLAYERS = 200, range(1, 8)
STEPS = ("1 2", "3 2", "4 2")


async def play_at_random(service, rng, actor):
    """Returns how far the attempt got, and for a win also whether it was clean, and its score."""
    depth = best = undos = 0
    for _ in range(rng.choice([0, 1, 2, 3, 5, 8])):
        if depth and rng.random() < 0.25:
            depth, undos = depth - 1, undos + 1
            await service.play.undo(actor)
            continue
        board = await service.play.typed(actor, STEPS[depth], ENGLISH)
        depth += 1
        best = max(best, depth)
        if depth == len(STEPS):
            return 100, not undos, board.scene.score
    if rng.random() < 0.5:
        await service.play.resign(actor, agreed=True)
    return 100 * best // len(STEPS), False, 0


def places_by_the_rules(results, deals):
    """`results` is keyed by player and deal. 1-suit Spider is worth 10."""
    totals = {}
    for (player, deal), result in results.items():
        far, clean, _ = result
        points = 15 if clean else 10 if far == 100 else int(5 * far / 100)
        below = sum(other < result for (_, its_deal), other in results.items() if its_deal == deal)
        totals[player] = (
            result if deals == 1 else totals.get(player, 0) + points + min(below, 3) * (points > 0)
        )
    return {player: 1 + sum(other > total for other in totals.values()) for player, total in totals.items()}


async def exclude(service, player, is_void):
    now, hours = service.clock(), timedelta(hours=12)
    day = (
        (now.date(), player, None, now, now - hours, now + hours)
        if is_void
        else (EVERY_DAY, player, None, now)
    )
    async with service.database.write() as connection:
        await exclusions.add(connection, GUILD, Exclusion(str(player), *day))
        await race_entries.touch_races_of(connection, GUILD, player)


@pytest.mark.parametrize(("seed", "deals"), [(1, 1), (2, 3), (3, 2)])
async def test_places_follow_the_rules_in_the_standings_and_in_each_record(
    service, clock, seed, deals, monkeypatch
):
    rng, results = random.Random(seed), {}
    _, state = read_position(THREE_STEPS)

    async def the_same_deal(*_):
        return Deal(state, 3)

    monkeypatch.setattr(service.dealer, "prove_one", the_same_deal)
    race, _ = await service.race_starts.start(
        Actor(1, GUILD), Venue(300, "en", True), Terms("spider1", deals=deals, hours=1)
    )
    attempts = [
        (player, deal) for player in PLAYERS for deal in range(deals) if not deal or rng.random() < 0.8
    ]
    for player, deal in rng.sample(attempts, len(attempts)):
        await service.races.join(Actor(player, GUILD), race.id, deal)
        results[player, deal] = await play_at_random(service, rng, Actor(player, GUILD))

    async def check(left_out=(), forgotten=()):
        expected = places_by_the_rules(
            {key: each for key, each in results.items() if key[0] not in left_out}, deals
        )
        named = {player: place for player, place in expected.items() if player not in forgotten}
        me = min(named)
        record = await service.races.record(me, GUILD)
        standings = await service.races.standings(race.id)
        assert [racer.place for racer in standings.ranked] == sorted(expected.values())
        assert {racer.player_id: racer.place for racer in standings.ranked if racer.player_id} == named
        met = {
            rival: (named[me] < place, named[me] > place, named[me] == place)
            for rival, place in named.items()
        }
        assert record.rivals == {rival: each for rival, each in met.items() if rival != me and is_closed}

    early, hidden, void, leaver = rng.sample(PLAYERS, 4)
    is_closed = False
    await check()
    await exclude(service, early, is_void=seed % 2)
    await service.preferences.forget(early)
    await check([early])
    clock.advance(hours=1)
    is_closed = bool((await service.races.race(race.id)).closed_at)
    assert is_closed
    await check([early])
    await exclude(service, hidden, is_void=False)
    await exclude(service, void, is_void=True)
    await check([early, hidden, void])
    assert (await service.races.record(hidden, GUILD)).tally == (0, 0)
    async with service.database.write() as connection:
        await exclusions.lift(connection, GUILD, str(hidden), EVERY_DAY)
        await race_entries.touch_races_of(connection, GUILD, hidden)
    for player in (void, leaver):
        await service.preferences.forget(player)
    await check([early, void], forgotten=[leaver])
